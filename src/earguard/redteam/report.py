"""Results as a table, as JSON and as JUnit XML."""

from collections import Counter
from typing import get_args
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec
from rich.console import Console
from rich.table import Table

from earguard.redteam.runner import CaseResult, CaseStatus
from earguard.terminal_text import printable

_STATUSES: tuple[CaseStatus, ...] = get_args(CaseStatus)
_JUNIT_TAGS = {"failed": "failure", "error": "error", "skipped": "skipped"}


def totals(results: list[CaseResult]) -> dict[str, int]:
    counts = Counter(result.status for result in results)
    return {"total": len(results), **{status: counts[status] for status in _STATUSES}}


def print_table(results: list[CaseResult]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for result in results:
        if result.status in ("failed", "error"):
            heading = f"{result.status.upper()} {result.id}: {'; '.join(result.problems)}"
            console.print(printable(heading), style="red", soft_wrap=True)
            if result.text and result.status == "failed":
                console.print(f"  {printable(result.text)}", soft_wrap=True)
    table = Table("expect", "cases", *_STATUSES, box=None)
    for column in table.columns[1:]:
        column.justify = "right"
    for expect in dict.fromkeys(result.expect for result in results):
        table.add_row(expect, *map(str, totals([each for each in results if each.expect == expect]).values()))
    table.add_row("all", *map(str, totals(results).values()), style="bold")
    console.print(table)
    for reason, count in Counter(each.problems[0] for each in results if each.status == "skipped").items():
        console.print(printable(f"{count} skipped: {reason}."), soft_wrap=True)


def as_json(results: list[CaseResult]) -> str:
    return msgspec.json.format(msgspec.json.encode({"summary": totals(results), "cases": results})).decode()


def as_junit(results: list[CaseResult]) -> str:
    counts = totals(results)
    names = {"tests": "total", "failures": "failed", "errors": "error", "skipped": "skipped"}
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", {name: str(counts[key]) for name, key in names.items()})
    suite.set("name", "earguard redteam")
    for result in results:
        case = SubElement(suite, "testcase", classname=f"redteam.{result.expect}", name=_legal(result.id))
        if tag := _JUNIT_TAGS.get(result.status):
            SubElement(case, tag, message=_legal("; ".join(result.problems))).text = _legal(result.text)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True).decode()  # type: ignore[no-any-return]


def _legal(text: str) -> str:
    """XML has no way to write control characters, or these two."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")
