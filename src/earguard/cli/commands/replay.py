"""`earguard replay`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from earguard.cli.files import policy_from
from earguard.cli.output import fail, say_json


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def replay(
    files: Annotated[
        list[Path],
        typer.Argument(help="OpenAI messages, or Vapi's or Retell's calls, as JSON or JSON Lines."),
    ],
    policy: Annotated[Path | None, typer.Option(help="The policy to try. Default: no tools allowed.")] = None,
    format: Annotated[Format, typer.Option(help="What to print.")] = Format.TABLE,
    json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
) -> None:
    """Play recorded calls through the guard, and show what it would have changed and how to mend that.

    No model, judge or tool is called. Exits with 1 if any call couldn't be read or replayed.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from earguard.replay import Call, Problem, read_calls, report
    from earguard.replay import replay as play

    rules, console = policy_from(policy), Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        found = [each for file in progress.track(files, description="Reading") for each in read_calls(file)]
        calls = [each for each in found if isinstance(each, Call)]
        played = list(progress.track(play(calls, rules), len(calls), description="Replaying"))
    problems = [each for each in found if isinstance(each, Problem)]
    problems += [Problem(call.place, call.error) for call in played if call.error]
    if json or format is Format.JSON:
        say_json(report.as_json(played, problems))
    elif played:
        report.print_table(played)
    if problems:
        fail("\n".join(map(str, problems)))
