"""`earguard init`."""

from pathlib import Path
from typing import Annotated

import typer

from earguard.cli.output import fail, say

DEFAULT_FILE = Path("earguard.yaml")
_STARTER = Path(__file__).with_name("starter.yaml")


def init(
    file: Annotated[Path, typer.Argument(help="Where to write it; - prints it.")] = DEFAULT_FILE,
    stdout: Annotated[bool, typer.Option("--stdout", help="Print it instead of writing a file.")] = False,
) -> None:
    """Write a commented starter policy. An existing file is never overwritten."""
    starter = _STARTER.read_bytes()
    if stdout or file == Path("-"):
        typer.echo(starter, nl=False)
        return
    try:
        with file.open("xb") as target:
            target.write(starter)
    except FileExistsError:
        fail(f"{file} already exists, and was left as it is. Name another file, or use --stdout.")
    except OSError as error:
        fail(f"{file} can't be written: {error.strerror}")
    say(f"Wrote {file}. List your tools in it, check it with `earguard policy check`,")
    say("and pass it to `earguard serve` with --policy.")
