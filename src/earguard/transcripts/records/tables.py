"""CSV and TSV. The csv module reads the cells, and each is edited where it stands."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from earguard.core.pii import Span
from earguard.core.pii.cues import CueReader
from earguard.core.text.text import read
from earguard.transcripts.passage import PIECE_CHARS, FormatError, with_masks
from earguard.transcripts.records.fields import Entry, Field, Mark, Part, Series
from earguard.transcripts.records.keys import Key, Keys

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 50
# A few words, with no number and no address among them.
_TITLE = re.compile(r"(?!.*(?:[0-9]{3}|@))(?=.*[^\W\d]|\s*#).{1,80}", re.DOTALL)
_SHORT_TITLE = re.compile(r"(?:[\w#/()-]{1,30}(?: [\w#/()-]{1,30}){0,2})?")
_SPACES = re.compile(" *")


class _Quoted(Field):
    __slots__ = ()

    def with_masks(self, spans: list[Span]) -> str:
        return '"' + with_masks(self.text, spans).replace('"', '""') + '"'


def read_table(pieces: Iterable[str], keys: Keys) -> Iterator[Part]:
    lines = _whole_lines(pieces)
    sample = list(islice(lines, _SAMPLE_LINES))
    separator = max(_SEPARATORS, key=lambda separator: _fit(_sampled(sample, separator)))
    rows = _sampled(sample, separator)
    titles_at = _title_row(rows)
    titles: list[Key] = []
    table = Series(Key(), ())
    for index, (number, raw, cells) in enumerate(_rows(chain(sample, lines), separator)):
        if titles and any(map(str.strip, cells[len(titles) :])):
            raise FormatError(
                f"has more cells in line {number} than it has titles, so their columns are unknown. "
                f"Put quotes round a cell that holds {separator!r}."
            )
        position = 0
        for column, cell in enumerate(cells):
            start = _SPACES.match(raw, position + bool(column)).end()  # type: ignore[union-attr]
            is_quoted = raw.startswith('"', start)
            end = start + len(cell) + (cell.count('"') + 2 if is_quoted else 0)
            key = titles[column] if column < len(titles) else Key(is_speech=titles_at is None)
            # Speech under no title is read down its own column.
            series = table if key.name else Series(key, (str(column),), has_turns=True)
            yield raw[position:start]
            yield (_Quoted if is_quoted else Field)(raw[start:end], cell, key, Entry(series))
            position = end
        yield from (Mark.END_OF_RECORD, raw[position:])
        if index == titles_at:
            titles = [keys.read(cell) for cell in cells]
            table.has_turns = not any(title.is_words for title in titles)


def is_title_line(line: str, keys: Keys, languages: Sequence[str]) -> bool:
    """Whether a file that has no extension to tell opens as a table does."""
    cells = max((row for mark in _SEPARATORS for row in _sampled([line], mark)), key=len, default=[])
    if len(cells) < 2 or ", " in line or not all(map(_SHORT_TITLE.fullmatch, cells)):
        return False
    text = read(" ".join(keys.read(cell).name for cell in cells), languages)
    is_known = text.vocabulary[CueReader].has_cue(text.folded) or any(keys.read(c).is_speech for c in cells)
    return _are_titles(cells) and is_known


def is_as_wide(line: str, other: str) -> bool:
    """Whether some separator gives two lines the same columns."""
    widths = ([len(row) for row in _sampled([line, other], separator)] for separator in _SEPARATORS)
    return any(len(pair) == 2 and pair[0] == pair[1] > 1 for pair in widths)


def _whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    line = ""
    for piece in pieces:
        line += piece
        if len(piece) < PIECE_CHARS or piece[-1] in "\r\n":
            yield line
            line = ""
    if line:
        yield line


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each row's first line number, its text and its cells."""
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(noted(), delimiter=separator, skipinitialspace=True, strict=True):
            yield number, "".join(taken), cells
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise FormatError(f"isn't a valid table at line {number}: {error}.") from None


def _sampled(lines: list[str], separator: str) -> list[list[str]]:
    rows = []
    # The sample may end within a cell, and the separator may be the wrong one.
    with suppress(FormatError):
        for _, _, cells in _rows(lines, separator):
            rows.append(cells)
    return rows


def _width(rows: list[list[str]]) -> int:
    """The commonest among rows of several cells, or of two as common, the greater."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _fit(rows: list[list[str]]) -> tuple[int, int]:
    """How well a separator parts the rows. csv.Sniffer is misled by the lines above the titles."""
    width = _width(rows)
    return sum(len(row) > 1 for row in rows), width


def _title_row(rows: list[list[str]]) -> int | None:
    """Where the titles are, below any heading and notes."""
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    width = _width(filled) if sum(len(row) > 1 for row in filled) * 3 > sum(map(bool, filled)) else 1
    # A data frame's index has no title.
    least = width if width < 3 else width - 1
    full = [index for index, row in enumerate(filled) if len(row) >= least and len(rows[index]) >= width][:3]
    for index in full:
        if _are_titles(filled[index]):
            return index
    # Some titles are years.
    is_mostly = full and sum(bool(_TITLE.fullmatch(cell)) for cell in filled[full[0]]) * 2 > width
    return full[0] if is_mostly else None


def _are_titles(cells: list[str]) -> bool:
    return all(_TITLE.fullmatch(cell) for cell in cells if cell)
