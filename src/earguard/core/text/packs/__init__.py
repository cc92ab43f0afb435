"""Language packs: loading them, reading with several at once, and choosing the one to answer in."""
