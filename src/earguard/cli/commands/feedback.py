"""`earguard feedback`."""

from typing import Annotated, Literal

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

_UNKNOWN = "No feedback has that id. `earguard feedback list` shows them."

feedback_app = typer.Typer(no_args_is_help=True, help="List, resolve and export callers' feedback.")

StatusOption = Annotated[
    Literal["open", "overdue", "resolved", "all"], typer.Option(help="Overdue items are open too.")
]
_LISTED = ("feedback_id", "kind", "owner", "turn_id", "route_reason", "policy_version", "comment")


@feedback_app.command("list")
def list_items(
    status: StatusOption = "open",
    json: Annotated[bool, typer.Option("--json", help="Print every field, as JSON Lines.")] = False,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Show feedback, newest first."""
    from earguard.ops.audit.database import now_ms
    from earguard.ops.audit.export import write_json_lines
    from earguard.ops.audit.feedback import find_items

    now = now_ms()
    with opened_audit(data_dir, database) as engine:
        items = find_items(engine, status, now)
    if json:
        with written(None) as target:
            write_json_lines((item.as_row(now) for item in items), target)
    elif items:
        lines = (
            [item.status(now), utc_time(item.due_at_ms), *(getattr(item, name) for name in _LISTED)]
            for item in items
        )
        print_rows(("status", "due", *_LISTED), lines)
    else:
        typer.echo("There is no feedback." if status == "all" else f"No feedback is {status}.", err=True)


@feedback_app.command()
def resolve(
    feedback_id: Annotated[str, typer.Argument(help="The item's id.")],
    note: Annotated[str | None, typer.Option(help="What was done about it. Stored masked.")] = None,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Mark an item as dealt with."""
    from earguard.core.pii import mask_for_log
    from earguard.ops.audit.database import now_ms
    from earguard.ops.audit.feedback import find_items, resolve_item
    from earguard.ops.audit.policies import masking_for_feedback

    with opened_audit(data_dir, database) as engine:
        kinds, languages = masking_for_feedback(engine, feedback_id)
        note = note and mask_for_log(note, custom=kinds, languages=languages)
        if not resolve_item(engine, feedback_id, note, now_ms()):
            if not find_items(engine, "all", now_ms(), feedback_id=feedback_id):
                fail(_UNKNOWN)
            if note:
                fail("It is already resolved. To add your note, run `earguard feedback reopen` first.")
    say(f"Resolved {feedback_id}.")


@feedback_app.command()
def reopen(
    feedback_id: Annotated[str, typer.Argument(help="The item's id.")],
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Open a resolved item again. Its note stays."""
    from earguard.ops.audit.feedback import reopen_item

    with opened_audit(data_dir, database) as engine:
        if not reopen_item(engine, feedback_id):
            fail(_UNKNOWN)
    say(f"Reopened {feedback_id}.")


@feedback_app.command()
def export(
    status: StatusOption = "all",
    output: OutputOption = None,
    data_dir: DataDirOption = DATA_DIR,
    database: DatabaseOption = None,
) -> None:
    """Write feedback as cases for `earguard redteam`. Each expects what the caller wanted, so read them."""
    from earguard.ops.audit.database import now_ms
    from earguard.ops.audit.export import write_json_lines
    from earguard.ops.audit.feedback import find_items
    from earguard.ops.feedback.cases import as_case

    with opened_audit(data_dir, database) as engine:
        items = find_items(engine, status, now_ms())
    cases = [case for item in reversed(items) if (case := as_case(item))]
    if len(cases) < len(items):
        typer.echo(
            f"Left out {len(items) - len(cases)} of {len(items)}: the caller's words weren't kept. "
            "Send `text` with the feedback, or set audit.keep_text in the policy.",
            err=True,
        )
    if not cases:
        fail("There is nothing to export.")
    with written(output) as target:
        write_json_lines(cases, target)
