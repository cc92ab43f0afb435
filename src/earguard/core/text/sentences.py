"""Where the sentences of a text end."""

import re
from collections.abc import Iterator

from earguard.core.text.characters import HAN

_STOPS, _CLOSERS = ".!?…", "\"'”’)"
_HAN_STOPS, _HAN_CLOSERS = "。！？", "”’」）"
_ABBREVIATIONS = ("Dr", "Mr", "Mrs", "Ms", "St", r"e\.g", r"i\.e")
_NOT_AFTER_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
# Matches the first character after a sentence, so "3.50" ends none and a closing quote stays with its own.
AFTER_SENTENCE = re.compile(
    rf"(?:(?<=[{_STOPS}])|(?<=[{_STOPS}][{_CLOSERS}])){_NOT_AFTER_ABBREVIATION}\s"
    rf"|(?:(?<=[{_HAN_STOPS}])|(?<=[{_HAN_STOPS}][{_HAN_CLOSERS}]))[^{_HAN_STOPS}{_HAN_CLOSERS}]"
    rf"|(?<=[.!?])[{HAN}]|\n"
)
# Enough to find the last sentence of a reply. It takes no account of quotes or abbreviations.
_PLAIN_END = re.compile(r"[.?!]\s|[。？！]")
# The last character of a sentence, or a tag. Stored text also has lists of clauses, and stops with no blank.
_BREAK = re.compile(
    rf"[{_STOPS}{_CLOSERS}{_HAN_STOPS}{_HAN_CLOSERS}；\n<]"
    r"(?:(?<=<)(?P<tag>/?(?:p|li|br|div|t[dhr]|h[1-6]) ?/?>)|(?<=[；\n])"
    rf"|(?={AFTER_SENTENCE.pattern})|(?<=[a-z]{{2}}[.!?])(?=[A-Z][a-z ])|(?<=[.!?])(?=<))"
)
# A sentence with no end in sight is taken in pieces, so that one order doesn't cost a whole page.
_PIECE = re.compile(r"\S(?:.{0,300}\S(?=\s*\Z)|.{0,300}\S(?=\s)|.{0,300}\S|)", re.DOTALL)
_ENDS_IN_STOP = re.compile(f"[{_STOPS}{_HAN_STOPS}][{_CLOSERS}{_HAN_CLOSERS}]?$")
_MOST_LINES = 4


def sentences(text: str) -> list[list[tuple[int, int]]]:
    """Where each sentence's lines start and end. A line break ends one, unless the next line runs on."""
    found: list[list[tuple[int, int]]] = []
    for start, end in _pieces(text):
        if found and len(found[-1]) < _MOST_LINES and _runs_on(text, found[-1][-1][1], start):
            found[-1].append((start, end))
        else:
            found.append([(start, end)])
    return found


def after_last_stop(text: str) -> str:
    return _PLAIN_END.split(text)[-1]


def has_stop(text: str, end: int) -> bool:
    """Whether the sentence that ends here ends in a stop."""
    return _ENDS_IN_STOP.search(text, max(end - 2, 0), end) is not None


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _BREAK.finditer(text):
        end = found.start() if found["tag"] else found.end()
        yield from map(re.Match.span, _PIECE.finditer(text, start, end))
        start = found.end()
    yield from map(re.Match.span, _PIECE.finditer(text, start))


def _runs_on(text: str, end: int, start: int) -> bool:
    last, first = text[end - 1], text[start]
    if not (last.isalnum() or last in ",，、") or not first.isalpha() or first.isupper():
        return False
    return text[end:start].isspace() and text.count("\n", end, start) <= 1
