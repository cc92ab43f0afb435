"""Some recognisers put a space between Han characters, or between their words: 我 叫 顾 明 轩."""

import re
from collections.abc import Callable, Iterable, Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.record import Detailed

_Find = Callable[[Context], Iterable[Detailed]]
_SPACE = re.compile("(?<=[一-鿿]) (?=[一-鿿])")
_FEWEST, _LONGEST_WORD = 2, 2.5


def unspaced(find: _Find) -> _Find:
    """`find`, reading such a text without its spaces. Where there are few, they are pauses, and stay."""

    def found(context: Context) -> Iterator[Detailed]:
        raw = context.raw
        spaces = {space.start() for space in _SPACE.finditer(raw)} if context.has_han else set()
        if len(spaces) < _FEWEST or len(raw) - len(spaces) > _LONGEST_WORD * len(spaces):
            yield from find(context)
            return
        kept = [place for place in range(len(raw)) if place not in spaces]
        for start, end, value, is_unsure, part in find(context.only(kept)):
            yield kept[start], kept[end - 1] + 1, value, is_unsure, part

    return found
