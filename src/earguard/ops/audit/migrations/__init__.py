"""Alembic revisions of the audit database, applied whenever it is opened."""
