"""What follows when a caller speaks of self-harm or an emergency, or asks for a person."""
