"""Requests to read or rewrite a text, and asking the caller when in doubt."""
