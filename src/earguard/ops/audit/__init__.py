"""The audit database: one row a turn, with the policies and feedback that belong to it."""
