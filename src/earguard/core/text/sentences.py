"""Where the sentences of a text end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ABBREVIATIONS = ("Dr", "Mr", "Mrs", "Ms", "St", r"e\.g", r"i\.e")
_NOT_AFTER_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
# Matches the first character after a sentence, so "3.50" ends none and a closing quote stays with its own.
AFTER_SENTENCE = re.compile(
    rf"""(?:(?<=[.!?…])|(?<=[.!?…]["'”’)])){_NOT_AFTER_ABBREVIATION}\s"""
    r"|(?:(?<=[。！？])|(?<=[。！？][”’」）]))[^。！？”’」）]|(?<=[.!?])[\u3400-\u9fff]|\n"
)
# Stored text also has lists of clauses, markup, and stops with no blank after them.
_BREAK = re.compile(
    r"(?:(?<![\w ])|(?=[<\n]))"  # most places are ruled out in one step
    r"(?:(?P<tag></?(?:p|li|br|div|t[dhr]|h[1-6]) ?/?>)"
    rf"|{AFTER_SENTENCE.pattern}|(?<=；).|(?<=[a-z]{{2}}[.!?])[A-Z](?=[a-z ])|(?<=[.!?])(?=<))"
)
# A sentence with no end in sight is taken in pieces, so that one order doesn't cost a whole page.
_PIECE = re.compile(r"\S(?:.{0,300}\S(?=\s*\Z)|.{0,300}\S(?=\s)|.{0,300}\S|)", re.DOTALL)
_ENDS_IN_STOP = re.compile(r"""[.!?…。！？]["'”’)」）]?$""")
_MOST_LINES = 4


class Sentence(NamedTuple):
    """Offsets in the text, without the blanks around them. A wrapped sentence has several lines."""

    start: int
    end: int
    lines: list[tuple[int, int]]
    has_stop: bool


def sentences(text: str) -> Iterator[Sentence]:
    """A line break ends a sentence, unless the next line reads as if the sentence ran on."""
    lines: list[tuple[int, int]] = []
    for start, end in _pieces(text):
        if lines and not (len(lines) < _MOST_LINES and _runs_on(text, lines[-1][1], start)):
            yield _sentence(text, lines)
            lines = []
        lines.append((start, end))
    if lines:
        yield _sentence(text, lines)


def _sentence(text: str, lines: list[tuple[int, int]]) -> Sentence:
    return Sentence(lines[0][0], lines[-1][1], lines, _has_stop(text, lines[-1][1]))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _BREAK.finditer(text):
        yield from (piece.span() for piece in _PIECE.finditer(text, start, found.start()))
        start = found.end() if found["tag"] else found.start()
    yield from (piece.span() for piece in _PIECE.finditer(text, start))


def _has_stop(text: str, end: int) -> bool:
    return _ENDS_IN_STOP.search(text, max(end - 2, 0), end) is not None


def _runs_on(text: str, end: int, start: int) -> bool:
    last, first = text[end - 1], text[start]
    is_open = last.isalnum() or last in ",，、"
    is_wrapped = text[end:start].isspace() and text.count("\n", end, start) <= 1
    return is_open and is_wrapped and first.isalpha() and not first.isupper()
