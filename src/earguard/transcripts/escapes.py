"""JSON's backslash escapes, which text logs have too. Masks are written into the escaped form."""

import json
import re
from bisect import bisect_left

from earguard.core.pii import Span
from earguard.transcripts.passage import Passage, with_masks

_SURROGATE_PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_ESCAPE = re.compile(rf'{_SURROGATE_PAIR}|\\u[0-9a-fA-F]{{4}}|\\["\\/bfnrt]')


class EscapedLine(Passage):
    """Its text has its escapes undone."""

    __slots__ = ("_raw",)

    def __init__(self, raw: str) -> None:
        super().__init__(_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), raw))
        self._raw = raw

    def written(self) -> str:
        return escaped_with_masks(self._raw, self.spans) if self.spans else self._raw


def escaped_with_masks(raw: str, spans: list[Span]) -> str:
    """`spans` count each escape in `raw` as one character."""
    places, surplus = [], [0]
    for escape in _ESCAPE.finditer(raw):
        places.append(escape.start() - surplus[-1])
        surplus.append(surplus[-1] + len(escape[0]) - 1)

    def in_raw(offset: int) -> int:
        return offset + surplus[bisect_left(places, offset)]

    return with_masks(raw, [Span(span.kind, in_raw(span.start), in_raw(span.end)) for span in spans])
