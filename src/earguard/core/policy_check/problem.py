"""What is wrong at one key, and the likely fix."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

KeyPath = tuple[str | int, ...]


class Problem(NamedTuple):
    """What is wrong at one key, and the likely fix. It never quotes a canary or the system prompt."""

    path: KeyPath
    message: str

    def __str__(self) -> str:
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return f"{key.removeprefix('.')}: {self.message}" if key else self.message


def closest(word: str, choices: Collection[str]) -> str | None:
    """The choice that `word` is probably a misspelling of."""
    by_spelling = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word.lower(), by_spelling, n=1, cutoff=0.65)
    return by_spelling[matches[0]] if matches else None


def advice(word: str, choices: Collection[str]) -> str:
    match = closest(word, choices)
    return f"did you mean {match}?" if match else f"use one of {', '.join(choices)}"
