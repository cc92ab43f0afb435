"""`python -m earguard`."""

from earguard.cli import app

app(prog_name="earguard")
