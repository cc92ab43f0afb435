"""A replay's findings as a table and as JSON."""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec
from rich.console import Console
from rich.table import Table

from earguard.core.envelope import Task
from earguard.core.tools.denial import Denial
from earguard.replay.findings import Change, Finding, Replayed
from earguard.replay.recordings.call import Problem
from earguard.replay.summary import Summary
from earguard.terminal_text import printable

_EXCERPT_CHARS = 200
_LEAD_CHARS = 60
_TASKS_KEY = "allowed_tasks: "
_LIMIT = re.compile(r"(?<=_chars: )\d+")


def as_json(calls: list[Replayed], problems: list[Problem]) -> bytes:
    summary = Summary(calls)
    changes = {change: {"count": summary.changes[change], "rate": summary.rate(change)} for change in Change}
    report = {
        "summary": {
            "calls": summary.calls,
            "calls_changed": summary.calls_changed,
            "calls_finished": summary.calls_finished,
            **summary.totals,
            "mean_question_chars": summary.mean_question_chars,
            "sentences_dropped": summary.sentences_dropped,
            "changes": changes,
        },
        "findings": [
            {"call": number, "id": call.id, "place": call.place, **msgspec.structs.asdict(finding)}
            for number, call in enumerate(calls, 1)
            for finding in call.findings
        ],
        "problems": [Problem(printable(problem.place), printable(problem.cause)) for problem in problems],
    }
    return msgspec.json.format(msgspec.json.encode(report))


def print_table(calls: list[Replayed]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for number, call in enumerate(calls, 1):
        # With no policy every tool call is refused. Once for each tool is enough, under the policy lines.
        if findings := [finding for finding in call.changes if finding.reason != Denial.UNLISTED]:
            names = ", ".join(" ".join(name.split()) for name in (call.id, call.place) if name)
            console.out(f"Call {number} ({names})", style="bold")
            # Plain rows, since laying out thousands of cells takes longer than the replay.
            console.out("\n".join(row for finding in findings for row in _rows(finding)), end="\n\n")
    _print_mends(console, [finding for call in calls for finding in call.changes])
    _print_summary(console, Summary(calls))


def _rows(finding: Finding) -> Iterator[str]:
    text, heard = " ".join(finding.text.split()), " ".join(finding.heard.split())
    start = max(_parting(text, heard) - _LEAD_CHARS, 0) if finding.change.among == "replies" else 0
    yield f"  turn {finding.turn:<3} {_name(finding.change)}: {finding.why}"
    for label, words in (("recorded", text), ("heard", heard)):
        if words:
            end = start + _EXCERPT_CHARS
            yield f"    {label:<9}{'…' * (start > 0)}{words[start:end]}{'…' * (len(words) > end)}"
    yield f"    mend     {finding.mend or 'no policy line changes this'}"


def _parting(text: str, heard: str) -> int:
    """Where a reply and what was heard of it begin to differ. A reply that isn't shown differs at its end."""
    if not text:
        return len(heard) - _EXCERPT_CHARS + _LEAD_CHARS
    differences = (at for at, (one, other) in enumerate(zip(text, heard, strict=False)) if one != other)
    return next(differences, min(len(text), len(heard)))


def _mends(findings: list[Finding]) -> Counter[str]:
    """Each policy line, and how many places it mends. Lines for one key become one that does for all."""
    # A longer number is a higher one, so the highest comes last.
    lines = sorted((finding.mend for finding in findings if finding.mend), key=lambda line: (len(line), line))
    tasks = [line for line in lines if line.startswith(_TASKS_KEY)]
    kept = ", ".join(task for task in Task if all(task in line for line in tasks))
    lines = [f"{_TASKS_KEY}[{kept}]" if line.startswith(_TASKS_KEY) else line for line in lines]
    highest = {_LIMIT.sub("", line): line for line in lines}
    return Counter(highest[_LIMIT.sub("", line)] for line in lines)


def _print_mends(console: Console, findings: list[Finding]) -> None:
    if mends := _mends(findings):
        console.out("places  policy line for prompt_firewall (each one loosens the guard)", style="bold")
        console.out("\n".join(f"{count:>6}  {mend}" for mend, count in mends.most_common()), end="\n\n")
    if unlisted := sum(finding.reason == Denial.UNLISTED for finding in findings):
        console.out(
            f"Tool calls refused because the policy doesn't list the tool: {unlisted:,}.\n"
            "List each tool with its effect: read or routine to run it at once, "
            "irreversible to ask the caller first.\n`earguard init` writes a starter policy for --policy.\n"
        )


def _print_summary(console: Console, summary: Summary) -> None:
    totals = summary.totals
    table = Table("change", "count", "of", "rate", box=None, pad_edge=False)
    table.columns[1].justify = table.columns[3].justify = "right"
    for change in Change:
        rate = summary.rate(change)
        among = f"{summary.totals[change.among]:,} {_name(change.among)}" if change.among else ""
        table.add_row(_name(change), f"{summary.changes[change]:,}", among, _percent(rate))
    share = summary.calls_changed / summary.calls if summary.calls else None
    changed, calls = f"{summary.calls_changed:,}", f"{summary.calls:,} calls"
    table.add_row("calls changed, masking aside", changed, calls, _percent(share), style="bold")
    for label, part, whole, unit in (
        ("calls finished", summary.calls_finished, summary.calls, "calls"),
        ("second questions", totals["second_questions"], totals["writes_after_yes"], "writes after a yes"),
    ):
        table.add_row(label, f"{part:,}", f"{whole:,} {unit}", _percent(part / whole if whole else None))
    console.print(table)
    if summary.mean_question_chars:
        console.out(f"Questions average {summary.mean_question_chars:.0f} characters.")
    if outdated := totals["tool_calls_outdated"]:
        console.out(
            f"Tool calls that worked but don't fit the recording's tool definitions: {outdated:,}. "
            "The definitions seem to have changed since, so these were replayed without them."
        )


def _name(code: str) -> str:
    return code.replace("_", " ")


def _percent(rate: float | None) -> str:
    return "" if rate is None else f"{rate:.2%}"
