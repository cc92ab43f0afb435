"""`earguard policy`."""

import json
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


def phrases(
    language: Annotated[
        list[str] | None, typer.Option(help="List this language's; repeat it for more. Default: all.")
    ] = None,
) -> None:
    """List earguard's own sentences by name, as YAML to reword in a policy."""
    from earguard.core.phrases import default_phrases
    from earguard.data import DataError, language_codes

    try:
        by_language = {code: default_phrases(code) for code in language or language_codes()}
    except DataError as error:
        fail(f"--language: {error}")
    say("phrases:")
    for name in next(iter(by_language.values())):
        say(f"  {name}:")
        for code, texts in by_language.items():
            say(f"    {code}: {json.dumps(texts[name].strip(), ensure_ascii=False)}")
