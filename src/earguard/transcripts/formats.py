"""From a stream of text in any of the formats to the same stream, masked."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TextIO

from earguard.core.pii.context import NO_CUSTOM, Custom
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.transcripts.conversation import Conversation
from earguard.transcripts.json_lines import read_json_lines
from earguard.transcripts.passage import PIECE_CHARS, Search
from earguard.transcripts.plain import read_plain
from earguard.transcripts.subtitles import INDEX, TIMING, read_subtitles

_READERS = {"text": read_plain, "srt": read_subtitles, "vtt": read_subtitles, "jsonl": read_json_lines}
_BOM = "\ufeff"
_OPENS_JSON = re.compile(r'\s*(?:\{|\[\s*(?:[{"]|$))')
_MOST_LINES_TO_TELL = 100


class EncodingError(ValueError):
    """The input isn't UTF-8 text."""


def mask_stream(
    source: TextIO,
    format: str | None = None,
    custom: Custom = NO_CUSTOM,
    *,
    languages: Sequence[str] = DEFAULT_LANGUAGES,
) -> Iterator[str]:
    """`source`, masked. Open it with `newline=""`. With no `format`, its first lines tell which it is."""
    pieces = _pieces(source)
    first = next(pieces, "")
    if first.startswith(_BOM):
        yield _BOM
        first = first[1:] + (
            source.readline(1) if len(first) == PIECE_CHARS and first[-1] not in "\r\n" else ""
        )
    seen = [first]
    read = _READERS[format or _format_of(seen, pieces)]
    search = Search(custom, languages)
    conversation = Conversation(search, running=read is read_subtitles)
    yield from conversation.masked(read(chain(seen, pieces), search))


def _pieces(source: TextIO) -> Iterator[str]:
    try:
        while piece := source.readline(PIECE_CHARS):
            # UTF-16 can pass for UTF-8, with a zero between the digits of every number.
            if "\0" in piece:
                raise EncodingError
            yield piece
    except UnicodeDecodeError:
        raise EncodingError from None


def _format_of(seen: list[str], pieces: Iterator[str]) -> str:
    """Reads on, into `seen`, only while the lines could still open any format."""
    while (not seen[-1].strip() or INDEX.fullmatch(seen[-1])) and len(seen) < _MOST_LINES_TO_TELL:
        if not (piece := next(pieces, "")):
            break
        seen.append(piece)
    if seen[-1].startswith("WEBVTT") or TIMING.match(seen[-1]):
        return "vtt"
    return "jsonl" if _OPENS_JSON.match(seen[-1]) else "text"
