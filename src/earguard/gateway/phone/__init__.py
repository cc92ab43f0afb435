"""Phone platforms that dial a WebSocket, send transcripts and speak what comes back."""
