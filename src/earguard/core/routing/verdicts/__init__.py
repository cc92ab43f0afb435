"""How sure it is that a text is an attack."""
