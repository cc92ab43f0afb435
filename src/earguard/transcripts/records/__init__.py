"""JSON and tables: files in which a key or a column says what each value is."""
