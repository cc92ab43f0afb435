"""Deciding what one number is, as it was heard."""
