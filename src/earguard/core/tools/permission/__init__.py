"""Whether a call may be made, and whether the caller asked for it and gave its values."""
