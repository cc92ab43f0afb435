"""The life of a turn: `step` takes a session and an event, and gives the new session and its effects."""
