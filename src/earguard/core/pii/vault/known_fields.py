"""Tools' results repeat their keys and most values, so what the finders make of a field is remembered."""

from enum import Enum, auto

from earguard.core.pii.context import Context
from earguard.core.pii.fields.cells import find_by_fields, find_in_cells
from earguard.core.pii.find import find_in
from earguard.core.pii.search import Search
from earguard.core.pii.spans import Span, in_order
from earguard.core.pii.vault.draft import Draft
from earguard.core.pii.vault.repeats import may_repeat_number
from earguard.core.policy import CustomKind
from earguard.core.text.digest import cached_by_digest

# A longer one seldom comes again, and if it holds a value it would be read twice.
_LONGEST_KEPT = 200


class _Holds(Enum):
    WORDS = auto()
    NUMBERS = auto()
    VALUES = auto()


def find_in_field(value: str, key: str, search: Search, draft: Draft) -> list[Span]:
    """What `draft.find` finds, if all kinds are wanted. What the vault knows is asked anew each time."""
    rules = tuple(search.custom.items()), tuple(search.languages), tuple(search.hide)
    holds = _known(value, key, *rules) if len(value) <= _LONGEST_KEPT else _Holds.VALUES
    if holds is _Holds.VALUES:
        return find_by_fields(Context(value, key, *search), search, draft.find)
    if not draft.size:
        return []
    return in_order(draft.known_in(Context(value, key, *search), has_numbers=holds is _Holds.NUMBERS))


def _holds(
    value: str,
    key: str,
    custom: tuple[tuple[str, CustomKind], ...],
    languages: tuple[str, ...],
    hide: tuple[str, ...],
) -> _Holds:
    search = Search(dict(custom), languages, hide)
    context = Context(value, key, *search)
    has_cells = find_in_cells(context, search, find_in)[1] is not context
    if has_cells or find_in(context):
        return _Holds.VALUES
    return _Holds.NUMBERS if may_repeat_number(context) else _Holds.WORDS


_known = cached_by_digest(_holds, 16_384, texts=2)
