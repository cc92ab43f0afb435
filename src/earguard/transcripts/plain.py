"""Plain text: each line is a turn."""

from collections.abc import Iterable, Iterator

from earguard.transcripts.escapes import EscapedLine
from earguard.transcripts.passage import PIECE_CHARS, FileSearch, Item, Passage, cut_point


def short_lines(pieces: Iterable[str], search: FileSearch) -> Iterator[tuple[str, str]]:
    """Each line and its ending. An overlong line comes in parts with no ending, cut between values."""
    carried = ""
    for piece in pieces:
        line = piece.rstrip("\r\n")
        ending, line, carried = piece[len(line) :], carried + line, ""
        if not ending and len(line) >= PIECE_CHARS:
            cut = cut_point(line, search)
            line, carried = line[:cut], line[cut:]
        yield line, ending
    if carried:
        yield carried, ""


def read_plain(pieces: Iterable[str], search: FileSearch) -> Iterator[Item]:
    for line, ending in short_lines(pieces, search):
        yield EscapedLine(line) if "\\u" in line else Passage(line)
        yield ending
