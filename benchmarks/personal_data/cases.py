"""The held-out cases, and what counts as hidden. None of it uses earguard's own reader of numbers."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sentences import DIGITS, TEENS, TENS

DATA = Path(__file__).parent / "data"
HIDDEN_KINDS = ("phone", "card", "email", "ssn", "national_id", "iban")
_NUMBER = re.compile(rf"[0-9]|\b(?:{'|'.join(DIGITS + TEENS + TENS)})\b", re.IGNORECASE)
_NUMERAL = re.compile("[一二两三四五六七八九十]")

# The start and end of each masked stretch of a text.
Finder = Callable[[str], list[tuple[int, int]]]


class Case(NamedTuple):
    text: str
    # Given the offsets that were masked.
    counts: Callable[[set[int]], bool]


def score(cases: list[Case], find: Finder) -> int:
    return sum(case.counts({at for span in find(case.text) for at in range(*span)}) for case in cases)


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def odd_rows(folder: Path, *names: str) -> list[Any]:
    """The even rows, counted from zero, were tuned on."""
    return [json.loads(line) for name in names for line in lines(folder / f"{name}.jsonl")[1::2]]


def is_chinese(text: str) -> bool:
    return re.search("[一-鿿]", text) is not None


def has_number(text: str) -> bool:
    return bool(_NUMBER.search(text) or _NUMERAL.search(text))


def value_at(text: str, start: int, end: int) -> Case:
    """Counts if every letter and digit is masked."""
    return Case(text, lambda masked: all(at in masked for at in range(start, end) if text[at].isalnum()))


def harmless(text: str) -> Case:
    """Counts if anything is masked."""
    return Case(text, bool)


def marked_values(line: str) -> Iterator[Case]:
    """Each value between « and »."""
    for index, value in enumerate(re.finditer("«.*?»", line)):
        yield value_at(re.sub("[«»]", "", line), value.start() - 2 * index, value.end() - 2 * index - 2)


def labelled_values(rows: list[Any], kinds: tuple[str, ...]) -> list[Case]:
    return [
        value_at(row["text"], start := row["text"].index(value["value"]), start + len(value["value"]))
        for row in rows
        for value in row.get("pii", ())
        if value["kind"] in kinds
    ]


def recognised_value(row: Any) -> Case:
    """A transcript may not hold the value as it was said, so what is left is compared with the carrier."""
    text, carrier = row["text"], row["carrier"]

    def counts(masked: set[int]) -> bool:
        left = "".join(" " if at in masked else char for at, char in enumerate(text))
        if row["kind"] == "EMAIL":
            return bool(masked) and sum(map(str.isalnum, left)) <= sum(map(str.isalnum, carrier)) + 3
        # The carrier may have a number of its own: "three digits on the back".
        return bool(masked) and len(_NUMBER.findall(left)) <= len(_NUMBER.findall(carrier))

    return Case(text, counts)
