"""Values that are dictated over several turns."""
