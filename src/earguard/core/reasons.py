"""Each code of a route, reply, tool call or alert, in plain words. They are in data/reasons.toml."""

from functools import cache
from typing import NamedTuple

from earguard.core.text.packs.language import REFERENCE
from earguard.data import read_toml


class Why(NamedTuple):
    sentence: str
    # The policy key that governs it, if any does.
    key: str | None = None

    def __str__(self) -> str:
        return f"{self.sentence} [{self.key}]" if self.key else self.sentence


@cache
def reasons() -> dict[str, dict[str, str]]:
    return read_toml("reasons.toml")


def why(code: str, language: str = REFERENCE, *, tool: str = "") -> Why:
    """An audit may hold a code of another version, which then stands for itself."""
    if not (entry := reasons().get(code)):
        return Why(code)
    key = entry.get("key")
    return Why(entry.get(language, entry[REFERENCE]), key and key.replace("NAME", tool or "NAME"))


def why_call(tool: str, verdict: str, reason: str = "", language: str = REFERENCE) -> Why:
    """The reason of a repeat is only how the first call went."""
    return why(reason if reason and verdict != "repeated" else verdict, language, tool=tool)
