"""Callers' feedback on turns: taking it in, posting it to its owner, and making tests of it."""
