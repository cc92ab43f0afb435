"""CSV and TSV. The csv module reads the cells, and each is edited where it stands."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from earguard.core.pii import Span
from earguard.transcripts.passage import PIECE_CHARS, FormatError, with_masks
from earguard.transcripts.records.fields import Entry, Field, Mark, Part, Series
from earguard.transcripts.records.json_files import embedded
from earguard.transcripts.records.keys import Key, Keys

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 50
# A year, or a few words with no long number and no address among them.
_TITLE = re.compile(r"(?:19|20)[0-9]{2}\s*|(?=.{1,200}\Z)(?!(?:\D*\d){7}|.*@)(?=.*[^\W\d]|\s*#).*", re.DOTALL)
_SHORT_TITLE = re.compile(r"(?:[\w#/()-][\w#/().-]{0,30}(?: [\w#/().-]{1,30}){0,4})?")
_FIGURES = re.compile(r"[-+(). ]*(?:[0-9][-(). ]*){3,}")
_LONG_NUMBER = re.compile(r"\+?[0-9]{7,}")


class _Row(NamedTuple):
    line: int
    raw: str
    cells: list[str]
    has_quoting: bool = True

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


class _Quoted(Field):
    __slots__ = ()

    def with_masks(self, spans: list[Span]) -> str:
        return _quoted(with_masks(self.text, spans))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def read_table(pieces: Iterable[str], keys: Keys) -> Iterator[Part]:
    lines = _whole_lines(pieces)
    sample = list(islice(lines, _SAMPLE_LINES))
    separator = max(_SEPARATORS, key=lambda separator: _fit(_sampled(sample, separator)))
    titles_at = _title_line(_sampled(sample, separator), keys)
    titles: list[Key] = []
    table, follows_gap, say_nothing = Series(Key(), ()), True, False
    for row, below in pairwise(chain(_rows(chain(sample, lines), separator), [_Row(0, "", [])])):
        # A file may hold several tables, and a note above the first may look like its titles.
        is_titles = row.line == titles_at or (
            (follows_gap or say_nothing) and _names_figures(row, below, keys)
        )
        if titles and not is_titles and any(map(str.strip, row.cells[len(titles) :])):
            raise FormatError(
                f"has more cells in line {row.line} than it has titles, so their columns are unknown. "
                f"Put quotes round a cell that holds {separator!r}."
            )
        untitled = Key(is_speech=titles_at is None and not is_titles)
        yield from _parts(row, [] if is_titles else titles, untitled, Entry(table), keys)
        follows_gap = not row.filled
        if is_titles:
            titles = [keys.read(cell.strip()) for cell in row.cells]
            table.has_turns = not any(title.is_words for title in titles)
            say_nothing = not any(title.is_speech or keys.has_cue(title.name) for title in titles)


def _parts(row: _Row, titles: list[Key], untitled: Key, record: Entry, keys: Keys) -> Iterator[Part]:
    raw, position = row.raw, 0
    for column, cell in enumerate(row.cells):
        start = position + bool(column)
        while raw.startswith(" ", start):
            start += 1
        is_quoted = row.has_quoting and raw.startswith('"', start)
        end = start + len(cell) + (cell.count('"') + 2 if is_quoted else 0)
        key = titles[column] if column < len(titles) else untitled
        # Speech under no title is read down its own column.
        entry = record if key.name else Entry(Series(key, (str(column),), has_turns=True))
        yield raw[position:start]
        inner = embedded(raw[start:end], cell, _quoted if is_quoted else str, keys, key, entry)
        yield inner or (_Quoted if is_quoted else Field)(raw[start:end], cell, key, entry)
        position = end
    yield from (Mark.END_OF_RECORD, raw[position:])


def may_open_table(line: str, keys: Keys) -> bool:
    """Whether a line is titles, or a row that has a long number."""
    cells = max((row.cells for mark in _SEPARATORS for row in _sampled([line], mark)), key=len, default=[])
    is_prose = ", " in line and (len(cells) < 3 or any(" " in cell for cell in cells))
    if len(cells) < 2 or is_prose:
        return False
    if _are_titles(cells) and all(map(_SHORT_TITLE.fullmatch, cells)):
        return any(keys.has_cue(cell) or keys.read(cell).is_speech for cell in cells)
    return ", " not in line and any(map(_LONG_NUMBER.fullmatch, cells))


def is_as_wide(line: str, other: str) -> bool:
    """Whether some separator gives two lines the same columns."""
    widths = ([len(row.cells) for row in _sampled([line, other], separator)] for separator in _SEPARATORS)
    return any(len(pair) == 2 and pair[0] == pair[1] > 1 for pair in widths)


def _whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    parts = []
    for piece in pieces:
        parts.append(piece)
        if len(piece) < PIECE_CHARS or piece[-1] in "\r\n":
            yield "".join(parts)
            parts.clear()
    if parts:
        yield "".join(parts)


def _rows(lines: Iterable[str], separator: str) -> Iterator[_Row]:
    source, taken, again, number = iter(lines), list[str](), deque[str](), 1

    def noted() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(noted(), delimiter=separator, skipinitialspace=True, strict=True):
                yield _Row(number, "".join(taken), cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if separator != "\t":
                raise FormatError(f"isn't a valid table at line {number}: {error}.") from None
        # Many writers of TSV, Whisper among them, give a quotation mark no meaning.
        yield _Row(
            number, taken[0], [cell.lstrip(" ") for cell in taken[0].rstrip("\r\n").split("\t")], False
        )
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def _sampled(lines: list[str], separator: str) -> list[_Row]:
    rows: list[_Row] = []
    # The sample may end within a cell, and the separator may be the wrong one.
    with suppress(FormatError):
        rows.extend(_rows(lines, separator))
    return rows


def _width(rows: Iterable[list[str]]) -> int:
    """The commonest among rows of several cells, or of two as common, the greater."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _fit(rows: list[_Row]) -> tuple[int, int]:
    """How well a separator parts the rows. csv.Sniffer is misled by the lines above the titles."""
    return sum(len(row.cells) > 1 for row in rows), _width(row.cells for row in rows)


def _title_line(rows: list[_Row], keys: Keys) -> int | None:
    """Where the titles are, below any heading and notes."""
    filled = [row.filled for row in rows]
    width = _width(filled) if sum(len(row) > 1 for row in filled) * 3 > sum(map(bool, filled)) else 1
    # A data frame's index has no title.
    least = width if width < 3 else width - 1
    full = [row for row in rows if len(row.filled) >= least and len(row.cells) >= width][:3]
    # Titles that are too few for the rows are titles still.
    narrow = [row for row in rows[:3] if len(row.filled) > 1 and any(map(keys.has_cue, row.filled))]
    return next((row.line for row in full + narrow if _are_titles(row.filled)), None)


def _names_figures(row: _Row, below: _Row, keys: Keys) -> bool:
    """Whether the row is titles, of which one says what the figures under it are."""
    if len(row.filled) < 2 or not (_are_titles(row.filled) and all(map(_SHORT_TITLE.fullmatch, row.filled))):
        return False
    pairs = zip_longest(row.cells, below.cells, fillvalue="")
    return any(_FIGURES.fullmatch(value) and keys.has_cue(title) for title, value in pairs)


def _are_titles(cells: list[str]) -> bool:
    return all(_TITLE.fullmatch(cell) for cell in cells if cell)
