"""Finished values that the caller corrects, in the same breath or after a read-back."""
