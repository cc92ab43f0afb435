"""`earguard policy check`."""

from pathlib import Path
from typing import Annotated

import typer

from earguard.cli.commands.init import DEFAULT_FILE
from earguard.cli.output import fail, say


def check(file: Annotated[Path, typer.Argument(help="The policy to check.")] = DEFAULT_FILE) -> None:
    """Check a policy file. Each mistake gets its line, key and likely fix."""
    from earguard.policy_file import PolicyError, load_policy

    try:
        policy = load_policy(file)
    except PolicyError as error:
        fail(str(error))
    say(f"{file} is valid (version {policy.version}).")
    for name, rule in policy.tools.items():
        say(f"  {name}: {rule.effect}")
    if not policy.tools:
        say("It lists no tools, so the model is offered none.")
