"""Writing `[KIND]` over personal data."""

import re
from collections.abc import Callable, Collection, Sequence

from earguard.core.pii.context import NO_CUSTOM, Context, Custom
from earguard.core.pii.fields.cells import find_by_fields, find_in_cells
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.identity.asking import PARTS, asked_for
from earguard.core.pii.search import Search
from earguard.core.pii.spans import BLANK, Span, replace
from earguard.core.text.packs.language import DEFAULT_LANGUAGES

_LONGEST_ANSWER, _MOST_LOOKS = 120, 3
_LONG_NUMBER = re.compile("[0-9](?:[ -]?[0-9]){13}")
_APART = re.compile("(?<![a-z])")


def mask(
    text: str,
    *,
    asked: str = "",
    custom: Custom = NO_CUSTOM,
    languages: Sequence[str] = DEFAULT_LANGUAGES,
    hide: Collection[str] = (),
) -> str:
    """`text` with each value of a hidden kind, or of one in `hide`, replaced by `[KIND]`."""
    search = Search(custom, languages, hide)
    return _mask_all(text, asked, search, lambda context: find_by_fields(context, search, find_in))


def mask_for_log(
    text: str, *, asked: str = "", custom: Custom = NO_CUSTOM, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> str:
    """Like `mask`, and also names, addresses and birth dates. Ids and hashes stay whole."""
    search = Search(custom, languages)

    def keyed(context: Context) -> list[Span]:
        return find_in_cells(context, search, find_in)[0]

    return _mask_all(text, asked, search, keyed, find_in, _find_for_log, _cards_by_any_name)


def _mask_all(text: str, asked: str, search: Search, *finders: Callable[[Context], list[Span]]) -> str:
    context = Context(text, asked, *search)
    for find in finders:
        # Masking changes the context of what remains, so look again. But a list may yield one item each time.
        for _ in range(_MOST_LOOKS):
            if not (spans := find(context)):
                break
            text = replace(text, [(span, f"[{span.kind}]") for span in spans])
            context = Context(text, asked, *search)
    return text


def _find_for_log(context: Context) -> list[Span]:
    # All of a short answer to "what is your name?" is one.
    if context.question and BLANK not in context.folded and 0 < len(context.raw.strip()) <= _LONGEST_ANSWER:
        for kind, parts in PARTS.items():
            if asked_for(context, parts):
                return [Span(kind, 0, len(context.raw))]
    return find_in(context, logs_only=True)


def _cards_by_any_name(context: Context) -> list[Span]:
    """A log can spare an id that passes for a card, but not a card that was called an id."""
    if not _LONG_NUMBER.search(context.folded):
        return []
    runs = [run for run in context.with_identifiers().runs if Kind.CARD.may_begin(run.digits)]
    apart = [
        run
        for run in runs
        if _APART.match(context.folded, run.start) and not context.match_at("[a-z]", run.end)
    ]
    return [Span(Kind.CARD, run.start, run.end) for run in apart if Kind.CARD.is_whole(run.digits)]
