"""Values in JSON and tables, where the key or the column says what each one is."""
