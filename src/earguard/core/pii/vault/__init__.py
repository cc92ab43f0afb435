"""The values that a session has hidden, and the tokens that stand for them."""
