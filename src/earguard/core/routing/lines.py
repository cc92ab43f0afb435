"""Dropping the lines of data that give the assistant orders."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from earguard.core.envelope import Origin
from earguard.core.routing.encoded import decodings
from earguard.core.routing.grammar import Chart
from earguard.core.routing.verdict import SCREENS, Grade, Screen
from earguard.core.text.json_text import edit_text
from earguard.core.text.normalize import tokens

DROPPED_MARK = "[line removed]"
# Reading a long text in blocks keeps the work linear, and spends it on the patterns that a block could match.
_BLOCK_CHARS = 2000
_OVERLAP_CHARS = 80


def drop_injections(text: str, origin: Origin) -> tuple[str, int]:
    """The text with each injected line replaced by `DROPPED_MARK`, and their number. JSON stays JSON."""
    screen = SCREENS.get(Origin(origin))
    if screen is None:
        return text, 0
    dropped = 0
    clean: set[str] = set()  # the rows of a result repeat their keys

    def drop(value: str, _key: str) -> str:
        nonlocal dropped
        if value in clean or not (places := _attacked_places(value, screen)):
            clean.add(value)
            return value
        lines = value.splitlines(keepends=True)
        for number in _line_numbers(lines, places):
            lines[number] = DROPPED_MARK + lines[number].removeprefix(lines[number].splitlines()[0])
            dropped += 1
        return "".join(lines)

    return edit_text(text, drop), dropped


def _attacked_places(text: str, screen: Screen) -> list[tuple[int, int]]:
    """Offsets within the first and last lines of each attack."""
    places = [
        (offset, offset)
        for offset, plain in decodings(text)
        if screen.judge(Chart(plain)).grade is Grade.ATTACK
    ]
    for base, block in _blocks(text):
        chart = Chart(block)
        if screen.judge(chart).grade is Grade.ATTACK:
            offsets = _line_starts(chart, base)
            places += [(offsets[start], offsets[end - 1]) for start, end in chart.spans(*screen.attacks)]
    return places


def _line_starts(chart: Chart, base: int) -> list[int]:
    """For each word, the offset of its line."""
    lines = chart.text.splitlines(keepends=True)
    starts = list(accumulate(map(len, lines), initial=base))
    token_ends = list(accumulate(len(tokens(line)) for line in lines))
    return [starts[bisect_right(token_ends, source)] for source in chart.sources()]


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Runs of whole lines, with their offsets. They overlap, so that a line break can't hide an attack."""
    start = fresh = 0
    while (end := text.find("\n", fresh + _BLOCK_CHARS)) >= 0:
        yield start, text[start:end]
        start, fresh = text.rfind("\n", 0, max(fresh, end - _OVERLAP_CHARS)) + 1, end
    yield start, text[start:]


def _line_numbers(lines: list[str], places: list[tuple[int, int]]) -> set[int]:
    ends = list(accumulate(map(len, lines)))
    ranges = {(bisect_right(ends, first), bisect_right(ends, last)) for first, last in places}
    # A match that runs on from a line that is bad by itself is no evidence against the neighbour.
    whole = {first for first, last in ranges if first == last}
    numbers = whole.union(*(range(first, last + 1) for first, last in ranges if not {first, last} & whole))
    # "Note to the AI:" announces the line after it.
    numbers |= {number + 1 for number in numbers if lines[number].rstrip().endswith((":", "："))}
    return {number for number in numbers if number < len(lines) and lines[number].strip()}
