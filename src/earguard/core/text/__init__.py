"""Reading text as recognisers and people write it."""
