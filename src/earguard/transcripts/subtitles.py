"""SRT and WebVTT: a cue's lines are one passage, and everything that times or styles it is copied."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from earguard.core.pii import mask
from earguard.transcripts.conversation import run_on
from earguard.transcripts.passage import PIECE_CHARS, FileSearch, Item, Passage, parts_within, with_masks
from earguard.transcripts.plain import short_lines

_TIME = r"(?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2}(?:[.,:][0-9]{1,3})?"
TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:[ \t]+\w{{1,12}}:\S{{1,40}})*")
INDEX = re.compile(r"\s*[0-9]{1,8}\s*")
_TAG_NAMES = "b|i|u|c|v|lang|ruby|rt|font"
_MARKUP = re.compile(
    rf"(</?(?:{_TAG_NAMES})(?:\.[\w.-]{{1,80}})?(?: [^<>]{{0,200}})?>|<{_TIME}>|\{{\\\w{{1,8}}\}}|&nbsp;"
    r"|rgba?\([0-9 ,.%/]{5,30}\)|X-TIMESTAMP-MAP=[\w:.,]{1,80})",
    re.IGNORECASE,
)


class _Cue(Passage):
    """Its text is the words of its lines, run together without their markup."""

    __slots__ = ("_parts", "size")

    def __init__(self) -> None:
        super().__init__("")
        self.size = 0
        # Each stretch of the file, and for words, where they begin in `text`.
        self._parts: list[tuple[str, int | None]] = []

    def add(self, line: str, ending: str, search: FileSearch) -> None:
        self.size += len(line) + 1
        opens_line = True
        for index, part in enumerate(_MARKUP.split(line)):
            if index % 2:
                # A voice tag names its speaker, who may be known by a phone number.
                self._parts.append(
                    (mask(part, **search._asdict()) if part[0] == "<" and " " in part else part, None)
                )
                self.text += " " * (part == "&nbsp;")
            elif part:
                self.text = run_on(self.text, part) if opens_line else self.text + part
                self._parts.append((part, len(self.text) - len(part)))
                opens_line = False
        self._parts.append((ending, None))

    def written(self) -> str:
        return "".join(
            part if start is None else with_masks(part, parts_within(self.spans, start, start + len(part)))
            for part, start in self._parts
        )


def read_subtitles(pieces: Iterable[str], search: FileSearch) -> Iterator[Item]:
    cue = _Cue()
    for (line, ending), (following, _) in pairwise(chain(short_lines(pieces, search), [("", "")])):
        timing = TIMING.match(line)
        is_label = TIMING.match(following) and (not cue.size or INDEX.fullmatch(line))
        if line.strip() and not timing and not is_label:
            cue.add(line, ending, search)
            if cue.size > PIECE_CHARS // 2:
                yield cue
                cue = _Cue()
            continue
        if cue.size:
            yield cue
            cue = _Cue()
        copied = timing.end() if timing else len(line) if INDEX.fullmatch(line) else 0
        yield from (line[:copied], Passage(line[copied:], key=""), ending)
    yield cue
