"""Language packs: loading them, and reading with several at once."""
