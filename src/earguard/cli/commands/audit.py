"""`earguard audit`."""

import re
import time
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earguard.cli.audit_options import (
    DATA_DIR,
    DatabaseOption,
    DataDirOption,
    OutputOption,
    opened_audit,
    print_rows,
    utc_time,
    written,
)
from earguard.cli.output import fail, say

if TYPE_CHECKING:
    from earguard.ops.audit.turns import TurnFilter

audit_app = typer.Typer(no_args_is_help=True, help="Query, export and erase the audit.")

_AGE = re.compile(r"(\d{1,6})([mhd])")
_UNIT_S = {"m": 60, "h": 3600, "d": 86_400}
_LISTED = ("turn_id", "session_id", "task", "route_reason", "result", "policy_version")

SessionOption = Annotated[str | None, typer.Option(metavar="ID", help="A session's id.")]
User = Annotated[str | None, typer.Option(metavar="ID", help="A speaker's id.")]
RequestId = Annotated[str | None, typer.Option(metavar="ID", help="A request's id.")]
TurnOption = Annotated[str | None, typer.Option(metavar="ID", help="A turn's id.")]
TaskOption = Annotated[str | None, typer.Option(help="dialogue, read_aloud, rewrite, clarify or reject.")]
ReasonOption = Annotated[str | None, typer.Option(help="The route's reason.")]
ResultOption = Annotated[str | None, typer.Option(help="ok, interrupted, superseded or a reason code.")]
Version = Annotated[str | None, typer.Option(help="The policy's version.")]
Since = Annotated[
    str | None, typer.Option(metavar="TIME", help="2027-01-31, 2027-01-31T09:00+08:00, or 12h.")
]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Before this. With no offset, it is UTC.")]


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


@audit_app.command()
def query(
    session: SessionOption = None,
    user: User = None,
    request_id: RequestId = None,
    turn: TurnOption = None,
    task: TaskOption = None,
    reason: ReasonOption = None,
    result: ResultOption = None,
    policy_version: Version = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most turns to show.")] = 50,
    json: Annotated[bool, typer.Option("--json", help="Print every field, as JSON Lines.")] = False,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Show the latest turns that match, newest first."""
    from earguard.ops.audit.export import write_json_lines
    from earguard.ops.audit.turns import find_turns

    wanted = _filter(session, user, request_id, turn, task, reason, result, policy_version, since, until)
    with opened_audit(data_dir, database) as engine:
        found = find_turns(engine, wanted, limit + 1)
    rows = found[:limit]
    if json:
        with written(None) as target:
            write_json_lines(rows, target)
    elif rows:
        lines = ([utc_time(row["created_at_ms"]), *(row[name] for name in _LISTED)] for row in rows)
        print_rows(("time", *_LISTED), lines)
    if len(found) > limit or not found:
        typer.echo("There are more: raise --limit, or export." if found else "No turn matches.", err=True)


@audit_app.command()
def export(
    format: Annotated[Format | None, typer.Option(help="Default: csv for a .csv file, else jsonl.")] = None,
    output: OutputOption = None,
    session: SessionOption = None,
    user: User = None,
    request_id: RequestId = None,
    turn: TurnOption = None,
    task: TaskOption = None,
    reason: ReasonOption = None,
    result: ResultOption = None,
    policy_version: Version = None,
    since: Since = None,
    until: Until = None,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Write every turn that matches, oldest first."""
    from earguard.ops.audit.export import write_csv, write_json_lines
    from earguard.ops.audit.turns import all_turns

    wanted = _filter(session, user, request_id, turn, task, reason, result, policy_version, since, until)
    is_csv = format is Format.CSV if format else (output or Path()).suffix.lower() == ".csv"
    with opened_audit(data_dir, database) as engine, written(output) as target:
        (write_csv if is_csv else write_json_lines)(all_turns(engine, wanted), target)


@audit_app.command()
def erase(
    session: SessionOption = None,
    user: User = None,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Delete one session's or one user's turns and feedback, for good."""
    from earguard.ops.audit import erasure

    # An empty user, as from an unset variable, would match every turn that named no speaker.
    if (session is None) == (user is None) or not (value := session or user):
        fail("Give either --session or --user, with an id.")
    with opened_audit(data_dir, database) as engine:
        erased = erasure.erase(engine, "session_id" if session else "speaker_id", value)
    say(f"Erased turns: {erased.turns}. Erased feedback: {erased.feedback}.")


@audit_app.command()
def referrals(
    year: Annotated[int | None, typer.Option(min=1970, max=9999, help="Default: this year, in UTC.")] = None,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Count the times that a caller was given a help line in a year, erased and expired turns included."""
    from earguard.ops.audit.referrals import referrals_in

    year = year or datetime.now(UTC).year
    with opened_audit(data_dir, database) as engine:
        say(f"Referrals in {year}: {referrals_in(engine, year)}")


@audit_app.command()
def policies(
    version: Annotated[
        str | None, typer.Argument(help="Print the rules of this version or policy id.")
    ] = None,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """List the policies that turns ran under."""
    from earguard.ops.audit.export import write_json_lines
    from earguard.ops.audit.policies import find_policies

    with opened_audit(data_dir, database) as engine:
        found = find_policies(engine, version)
    if version is None:
        lines = ((utc_time(each.first_used_ms), each.policy_id, each.version) for each in found)
        print_rows(("first_used", "policy_id", "version"), lines)
    elif not found:
        fail("No stored policy has that version or id.")
    else:
        with written(None) as target:
            write_json_lines(found, target)


def _filter(
    session_id: str | None,
    speaker_id: str | None,
    request_id: str | None,
    turn_id: str | None,
    task: str | None,
    route_reason: str | None,
    result: str | None,
    policy_version: str | None,
    since: str | None,
    until: str | None,
) -> "TurnFilter":
    from earguard.core.envelope import Task
    from earguard.ops.audit.turns import TurnFilter

    if task is not None and task not in tuple(Task):
        fail(f"--task must be one of {', '.join(Task)}.")
    ids = {"session_id": session_id, "speaker_id": speaker_id, "request_id": request_id, "turn_id": turn_id}
    codes = {"task": task, "route_reason": route_reason, "result": result, "policy_version": policy_version}
    equal = {column: value for column, value in (ids | codes).items() if value is not None}
    return TurnFilter(equal, _unix_ms(since, "--since"), _unix_ms(until, "--until"))


def _unix_ms(text: str | None, option: str) -> int | None:
    if text is None:
        return None
    if age := _AGE.fullmatch(text):
        return round((time.time() - int(age[1]) * _UNIT_S[age[2]]) * 1000)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        fail(f"Write {option} like 2027-01-31 or 2027-01-31T09:00+08:00, or as an age: 30m, 12h or 7d.")
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
