"""What the client is shown of a call."""
