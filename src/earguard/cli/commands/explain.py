"""`earguard explain`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from earguard.cli.files import policy_from
from earguard.cli.output import fail, say, say_json
from earguard.core.envelope import Origin

if TYPE_CHECKING:
    from earguard.explain import Explanation


class Mode(StrEnum):
    AUTO = "auto"
    CHAT = "chat"
    DIALOGUE = "dialogue"
    READ_ALOUD = "read_aloud"
    REWRITE = "rewrite"


def explain(
    text: Annotated[str, typer.Argument(help="The text, or - to read it from standard input.")],
    origin: Annotated[Origin, typer.Option(help="Where the text comes from.")] = Origin.USER_FINAL_ASR,
    mode: Annotated[Mode | None, typer.Option(help="The application's mode switch.")] = None,
    policy: Annotated[Path | None, typer.Option(help="A policy file.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show a text's route, the evidence for it, its masks and the exact prompt. No model is called."""
    import asyncio

    import msgspec

    from earguard.explain import explain as explanation_of

    try:
        text = (sys.stdin.buffer.read() if text == "-" else text.encode()).decode("utf-8-sig").strip()
    except UnicodeError:
        fail("The text isn't UTF-8.")
    if not text:
        fail("There is no text to explain.")
    found = asyncio.run(explanation_of(text, origin, mode.value if mode else None, policy_from(policy)))
    if json:
        say_json(msgspec.json.format(msgspec.json.encode(found)))
        return
    for label, detail in _rows(found):
        say(f"{label:<10}{indent(detail, ' ' * 10).lstrip()}")


def _rows(found: "Explanation") -> Iterator[tuple[str, str]]:
    yield "text", found.masked_text
    yield "origin", found.origin
    yield "route", found.task
    yield "reason", found.reason
    yield "why", found.why
    yield "verdict", ", ".join(f"{name} {_short(value)}" for name, value in found.verdict.items())
    evidence = [f"{each.shape}: {' | '.join(each.words)}".removesuffix(": ") for each in found.evidence]
    yield "evidence", "\n".join(evidence) or "none"
    masks = [f"{mask.kind} at {mask.start}-{mask.end}" for mask in found.masks] or found.kinds_masked
    yield "masks", ", ".join(masks) or "none"
    yield "dropped", f"{found.lines_dropped} line{'s' * (found.lines_dropped != 1)}"
    if found.prompt is None:
        yield from [("prompt", "none: no model is asked"), ("reply", found.reply or "")]
    else:
        yield (
            "prompt",
            "\n".join(f"[{each['role']}]\n{each['content'] or each['tool_calls']}" for each in found.prompt),
        )


def _short(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)
