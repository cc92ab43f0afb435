"""Turning a platform's history into envelopes, without undoing what was decided about it."""
