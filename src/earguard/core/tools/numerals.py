"""The values of spoken numbers and clock times: "twelve" and 十二 are 12, "half past ten" is 10:30."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from earguard.core.languages import gather, topic
from earguard.core.tools.phrase_lists import entries, merged, split

ORDINAL_MARK, HOUR_MARK = "th", "oclock"
_LONGEST_NUMBER = 18


class _Numerals(NamedTuple):
    values: dict[str, int]
    ordinals: dict[str, int]
    scales: dict[str, int]
    shortened: list[str]
    joiners: list[str]
    zeros: list[str]


def fold_numbers(words: Sequence[str]) -> tuple[str, ...]:
    numerals = _numerals()
    folded: list[str] = []
    at = 0
    while at < len(words):
        word = words[at]
        following = words[at + 1] if at + 1 < len(words) else ""
        if (
            word in numerals.values
            or word in numerals.scales
            or (is_whole(word) and following in numerals.scales)
        ):
            value, at = _read_number(words, at, numerals)
            folded += [str(value), ORDINAL_MARK] if words[at - 1] in numerals.ordinals else [str(value)]
            continue
        is_zero = word in numerals.zeros and folded and is_whole(folded[-1]) and following in numerals.values
        folded.append("0" if is_zero else word)
        at += 1
    return _fold_compounds(folded)


def is_number(word: str) -> bool:
    return word[:1].isdecimal()


def is_whole(word: str) -> bool:
    return word.isdecimal() and len(word) <= _LONGEST_NUMBER


def join_numbers(words: Sequence[str]) -> tuple[str, ...]:
    """Make "ten thirty" equal to "10:30", "one two" to "12", and "ten o'clock" to "10:00"."""
    joined: list[str] = []
    for numeric, group in groupby(words, is_number):
        run = list(group)
        joined += ["".join(map(_plain, run))] if numeric else run
        if run[-1].endswith(":00"):
            joined.append(HOUR_MARK)
    return tuple(joined)


def _plain(number: str) -> str:
    if "." in number:
        return number.rstrip("0").rstrip(".")
    return number.removesuffix(":00").replace(":", "")


def _read_number(words: Sequence[str], at: int, numerals: _Numerals) -> tuple[int, int]:
    """The longest well-formed number from `at`, and where it ends."""
    parts: list[int] = []
    room = 0  # what the next part must stay below
    for end in range(at, min(len(words), at + _LONGEST_NUMBER)):
        word = words[end]
        following = words[end + 1] if end + 1 < len(words) else ""
        if scale := numerals.scales.get(word):
            multiple = sum(part for part in parts if part < scale) or 1
            parts, room = [*(part for part in parts if part >= scale), multiple * scale], scale
            continue
        if word in numerals.joiners and room >= 100 and following in numerals.values:
            continue
        value = numerals.values.get(word, int(word) if not parts and is_whole(word) else -1)
        if parts and (not 0 < value < room or numerals.scales.get(following) == room):
            return sum(parts), end
        if parts and words[end - 1] in numerals.shortened and following not in numerals.scales:
            value *= room // 10
        parts.append(value)
        room = 10 if value in range(20, 100, 10) else 0
        if word in numerals.ordinals:
            break
    return sum(parts), end + 1


def _fold_compounds(words: list[str]) -> tuple[str, ...]:
    compounds, marks = _compounds()
    if marks.isdisjoint(words):
        return tuple(words)
    folded: list[str] = []
    at = 0
    while at < len(words):
        for form, template in compounds:
            if (parts := _fit(form, words[at : at + len(form)])) is not None:
                folded += template.format(**parts, before_a=(int(parts.get("a", 1)) - 1) or 12).split()
                at += len(form)
                break
        else:
            folded.append(words[at])
            at += 1
    return tuple(folded)


def _fit(form: list[str], words: list[str]) -> dict[str, str] | None:
    if len(words) < len(form):
        return None
    parts = {}
    for slot, word in zip(form, words, strict=True):
        if slot in ("a", "b") and is_whole(word):
            parts[slot] = word
        elif slot in ("a", "b") or slot != word:
            return None
    return parts


@cache
def _compounds() -> tuple[list[tuple[list[str], str]], frozenset[str]]:
    """Each form with its template, and the words without which no form can fit."""
    compounds = [(form.split(), template) for form, template in merged("values", "COMPOUNDS").items()]
    marks = (next(word for word in form if word not in ("a", "b")) for form, _ in compounds)
    return compounds, frozenset(marks)


@cache
def _numerals() -> _Numerals:
    ordinals = dict(merged("values", "OTHER_ORDINALS"))
    for language in topic("values").values():
        ordinals |= {word: value for value, word in enumerate(split(language.ORDINALS), 1)}
    return _Numerals(
        merged("numbers", "NUMBERS") | ordinals,
        ordinals,
        {word: 10**zeros for word, zeros in merged("numbers", "SCALES").items()},
        entries("values", "SHORTENED_SCALES"),
        gather("numbers", "SCALE_JOINERS"),
        gather("numbers", "ZEROS"),
    )
