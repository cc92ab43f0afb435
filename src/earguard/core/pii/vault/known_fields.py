"""Tools' results repeat their keys and most values, so what the finders make of a field is remembered."""

from earguard.core.pii.context import Context
from earguard.core.pii.fields.cells import find_by_fields, find_in_cells
from earguard.core.pii.find import find_in
from earguard.core.pii.search import Search
from earguard.core.pii.spans import Span, in_order
from earguard.core.pii.vault.draft import Draft
from earguard.core.pii.vault.repeats import stretches_sought
from earguard.core.policy import CustomKind
from earguard.core.text.caches import cached_by_digest

# A longer one seldom comes again, and if it holds a value it would be read twice.
_LONGEST_KEPT = 200


def find_in_field(value: str, key: str, search: Search, draft: Draft) -> list[Span]:
    """What `draft.find` finds, if all kinds are wanted. What the vault knows is asked anew each time."""
    rules = tuple(search.custom.items()), tuple(search.languages), tuple(search.hide)
    stretches = _known(value, key, *rules) if len(value) <= _LONGEST_KEPT else None
    if stretches is None:
        return find_by_fields(Context(value, key, *search), search, draft.find)
    has_numbers = bool(stretches and draft.index.among(stretches))
    if not (has_numbers or draft.index.spelled() or (search.hide and draft.size)):
        return []
    return in_order(draft.known_in(Context(value, key, *search), has_numbers=has_numbers))


def _stretches(
    value: str,
    key: str,
    custom: tuple[tuple[str, CustomKind], ...],
    languages: tuple[str, ...],
    hide: tuple[str, ...],
) -> tuple[int, ...] | None:
    """None if the field has a value of its own."""
    search = Search(dict(custom), languages, hide)
    context = Context(value, key, *search)
    has_cells = find_in_cells(context, search, find_in)[1] is not context
    return None if has_cells or find_in(context) else stretches_sought(context)


_known = cached_by_digest(_stretches, 16_384, texts=2)
