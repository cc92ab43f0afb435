"""What a session remembers between events."""
