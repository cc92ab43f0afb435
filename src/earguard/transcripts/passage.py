"""What a format's reader makes of a file: structure, which is copied, and passages, which are masked."""

import re

from earguard.core import pii
from earguard.core.pii import Span, find_pii
from earguard.core.pii.spans import in_order, replace
from earguard.core.text.sentences import after_last_stop

# Lines longer than this are read, and masked, in pieces.
PIECE_CHARS = 1 << 16
_CUT_REACH = 8192
_CUT_MARGIN = 1024
# The sentence after a question, up to a mark that isn't within a word or a number.
_ANSWER = re.compile(r"(?:\?\s+|？\s*)(?=((?:[^.?!。？！\n]|[.!](?=\S)){1,200}[.?!。？！]?))")
_QUESTION_REACH = 240


class FormatError(ValueError):
    """The input can't be masked safely. The message goes on from the input's name, and quotes none of it."""


class FileSearch(pii.Search):
    """What is sought, with the ways to seek it in a file's text."""

    def find(self, text: str, key: str = "") -> list[Span]:
        return find_pii(text, asked=key, custom=self.custom, languages=self.languages, hide=self.hide)

    def answers(self, text: str) -> list[Span]:
        """The values that are given in answer to a question in the same text."""
        spans = []
        for answer in _ANSWER.finditer(text) if "?" in text or "？" in text else ():
            before = text[max(answer.start() - _QUESTION_REACH, 0) : answer.start()]
            question = after_last_stop(before) + "?"
            spans += [moved(span, answer.end()) for span in self.find(answer[1], question)]
        return spans


class Passage:
    """Someone's words. With a `key`, it is a field's value, and stands outside the conversation."""

    __slots__ = ("key", "spans", "text")

    def __init__(self, text: str, key: str | None = None) -> None:
        self.text, self.key = text, key
        self.spans: list[Span] = []

    def written(self) -> str:
        """The passage as it stood in the file, but for its spans."""
        return with_masks(self.text, self.spans) if self.spans else self.text


Item = str | Passage


def with_masks(text: str, spans: list[Span]) -> str:
    return replace(text, [(span, f"[{span.kind}]") for span in in_order(spans)])


def moved(span: Span, by: int) -> Span:
    return Span(span.kind, span.start + by, span.end + by, span.value)


def parts_within(spans: list[Span], start: int, end: int) -> list[Span]:
    """What the spans cover of a stretch of their text, counted from its start."""
    return [
        Span(span.kind, max(span.start, start) - start, min(span.end, end) - start)
        for span in spans
        if span.start < end and start < span.end
    ]


def cut_point(text: str, search: FileSearch) -> int:
    """A place near the end of an overlong text that parts no value from the words that introduce it."""
    start, latest = len(text) - _CUT_REACH, _CUT_REACH - _CUT_MARGIN
    near_end = text[start:]
    ends = [span.end for span in search.find(near_end) if span.start < latest]
    if whole := [end for end in ends if _CUT_MARGIN < end < _CUT_REACH - _CUT_MARGIN // 2]:
        return start + whole[-1]
    return start + (near_end.rfind(" ", _CUT_MARGIN, _CUT_REACH // 2) + 1 or _CUT_REACH // 2)
