"""The one reader of spoken and written numbers."""
