"""Telling a request from a quotation from an attack. `route` chooses a turn's task; start there."""
