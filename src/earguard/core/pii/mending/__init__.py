"""Finding a number in spite of what a speech recogniser made of it."""
