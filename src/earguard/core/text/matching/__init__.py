"""Finding word lists and shapes, in characters and in rows of words."""
