"""From a stream of text in any of the formats to the same stream, masked."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import TextIO

from earguard.core.pii.context import NO_CUSTOM, Custom
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.transcripts.conversation import Conversation
from earguard.transcripts.passage import PIECE_CHARS, FileSearch, FormatError
from earguard.transcripts.plain import read_plain
from earguard.transcripts.records.json_files import read_json
from earguard.transcripts.records.keys import Keys
from earguard.transcripts.records.masking import Records
from earguard.transcripts.records.tables import is_as_wide, may_open_table, read_table
from earguard.transcripts.subtitles import INDEX, TIMING, read_subtitles

_BY_SUFFIX = {
    "srt": "srt",
    "vtt": "vtt",
    "json": "json",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "csv": "csv",
    "tsv": "tsv",
}
# Read as text, these would keep the values that their markup parts, or would no longer parse.
_UNSAFE_SUFFIX = re.compile("ctm|docx|html?|pdf|rtf|textgrid|toml|ttml|xlsx?|xml|ya?ml")
_UNSAFE_OPENING = re.compile(r"\s*(?:<\?(xml)|<(?:!doctype )?(html)|%(pdf)-|\{\\(rtf))", re.IGNORECASE)
_UNSAFE = "is {}, which can't be masked safely. Export it as text, JSON or CSV, or use --format text."
_NOT_UTF8 = "isn't UTF-8 text. Convert it first, as with `iconv -t utf-8`."
_BOM = "\ufeff"
# In a log it may follow the line's time and level.
_HAS_JSON = re.compile(
    r'\s*(?:\{|\[[\s\[]*(?:[{"]|$|(?:[-0-9][-+0-9.eE]*|true|false|null)\s*(?:,|\]\s*$)))|[^{"]{0,200}\{"'
)
_MOST_LINES_TO_TELL = 100


def format_named_by(suffix: str) -> str | None:
    """The format of files with an extension such as ".srt". Raises `FormatError` for one that is unsafe."""
    if _UNSAFE_SUFFIX.fullmatch(name := suffix.lower().removeprefix(".")):
        raise FormatError(_UNSAFE.format(name.upper()))
    return _BY_SUFFIX.get(name)


def mask_stream(
    source: TextIO,
    format: str | None = None,
    custom: Custom = NO_CUSTOM,
    *,
    languages: Sequence[str] = DEFAULT_LANGUAGES,
    hide: Collection[str] = (),
) -> Iterator[str]:
    """`source`, masked. Open it with `newline=""`. With no `format`, its first lines tell which it is.

    Raises `FormatError`, perhaps after some output, for what can't be masked safely.
    """
    pieces = _pieces(source)
    first = next(pieces, "")
    if first.startswith(_BOM):
        yield _BOM
        first = first[1:] + (
            source.readline(1) if len(first) == PIECE_CHARS and first[-1] not in "\r\n" else ""
        )
    seen = [first]
    search, keys = FileSearch(custom, languages, hide), Keys(languages)
    format = format or _format_of(seen, pieces, keys)
    pieces = chain(seen, pieces)
    match format:
        case "text":
            yield from Conversation(search, running=False).masked(read_plain(pieces, search))
        case "log":
            rest: list[str] = []
            yield from Conversation(search, running=False).masked(
                read_plain(_up_to_json(pieces, rest), search)
            )
            if rest:
                yield from Records(search).masked(read_json(chain(rest, pieces), keys, format))
        case "srt" | "vtt":
            yield from Conversation(search, running=True).masked(read_subtitles(pieces, search))
        case "json" | "jsonl":
            yield from Records(search).masked(read_json(pieces, keys, format))
        case "csv" | "tsv":
            yield from Records(search).masked(read_table(pieces, keys))
        case _:
            raise ValueError(f"unknown format: {format}")


def _pieces(source: TextIO) -> Iterator[str]:
    try:
        while piece := source.readline(PIECE_CHARS):
            # UTF-16 can pass for UTF-8, with a zero between the digits of every number.
            if "\0" in piece:
                raise FormatError(_NOT_UTF8)
            yield piece
    except UnicodeDecodeError:
        raise FormatError(_NOT_UTF8) from None


def _up_to_json(pieces: Iterator[str], rest: list[str]) -> Iterator[str]:
    """The pieces before the first line that has JSON, which is put in `rest`."""
    opens_line = True
    for piece in pieces:
        if opens_line and _HAS_JSON.match(piece):
            rest.append(piece)
            return
        opens_line = piece.endswith(("\r", "\n"))
        yield piece


def _format_of(seen: list[str], pieces: Iterator[str], keys: Keys) -> str:
    """Reads on, into `seen`, only while the lines could still open any format."""
    while (not seen[-1].strip() or INDEX.fullmatch(seen[-1])) and len(seen) < _MOST_LINES_TO_TELL:
        if not (piece := next(pieces, "")):
            break
        seen.append(piece)
    if seen[-1].startswith("WEBVTT") or TIMING.match(seen[-1]):
        return "vtt"
    if unsafe := _UNSAFE_OPENING.match(seen[-1]):
        raise FormatError(_UNSAFE.format("".join(unsafe.groups("")).upper()))
    if not _HAS_JSON.match(seen[-1]) and may_open_table(seen[-1], keys):
        seen.append(next(pieces, ""))
        if not seen[-1] or is_as_wide(*seen[-2:]):
            return "csv"
    # Text, JSON, or lines of both.
    return "log"
