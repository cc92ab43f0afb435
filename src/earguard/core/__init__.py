"""Every decision earguard makes. Nothing here touches a socket, a file, a clock or an event loop."""
