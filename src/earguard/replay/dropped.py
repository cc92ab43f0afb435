"""Finding the words that screening took out of a text."""

import re
from collections.abc import Iterator

from earguard.core.routing.verdicts.sentences import DROPPED_MARK
from earguard.core.text.json_text import strings_of
from earguard.core.turns.screen import CUT_MARK

_MARKS = re.compile(rf"(?:{re.escape(DROPPED_MARK)}\s*)+")
# Masking can differ a little between the two texts, so only the words next to a mark are looked for.
_ANCHOR_CHARS = 30


def dropped_from(original: str, screened: str) -> str:
    """The stretches of `original` in whose place `screened` has a mark. Both are masked."""
    is_cut, screened = screened.endswith(CUT_MARK), screened.removesuffix(CUT_MARK)
    # JSON that was cut is no longer JSON, and was screened as one text.
    pairs = (
        [(original, screened)] if is_cut else zip(strings_of(original), strings_of(screened), strict=False)
    )
    return " … ".join(stretch for pair in pairs for stretch in _stretches(*pair) if stretch)


def _stretches(original: str, screened: str) -> Iterator[str]:
    before, *others = _MARKS.split(screened)
    at = 0
    for after in others:
        anchor = before[-_ANCHOR_CHARS:]
        start = (
            at + len(before) if original.startswith(before, at) else original.find(anchor, at) + len(anchor)
        )
        at = original.find(after[:_ANCHOR_CHARS], start + 1) if after else len(original)
        if at < 0:
            return
        yield original[start:at].strip()
        before = after
