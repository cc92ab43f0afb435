"""Messages for the terminal. They quote files and arguments, so they are never read as markup."""

from typing import NoReturn

import typer

from earguard.terminal_text import printable, printable_json


def say(message: str) -> None:
    typer.echo(printable(message))


def say_json(encoded: bytes) -> None:
    typer.echo(printable_json(encoded).encode())


def fail(message: str) -> NoReturn:
    """Report a mistake that the user can mend, and exit."""
    typer.echo(printable(message), err=True)
    raise typer.Exit(1)
