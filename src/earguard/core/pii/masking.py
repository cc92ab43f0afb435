"""Writing `[KIND]` over personal data."""

import re
from collections.abc import Callable, Collection, Sequence

from earguard.core.pii.context import NO_CUSTOM, Context, Custom
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.find import find_in, find_pii
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.identity.asking import PARTS, asked_for
from earguard.core.pii.spans import BLANK, Span, in_order, replace
from earguard.core.text.packs.language import DEFAULT_LANGUAGES

_LONGEST_ANSWER = 120
# An id or a hash, whose digits can look like a number by chance.
_HEX_WORD = re.compile(r"(?<![0-9A-Za-z])(?=[0-9]*[A-Fa-f])(?:[0-9a-f]{12,}|[0-9A-F]{12,})(?![0-9A-Za-z])")
_ID_LENGTHS = frozenset([20, 24, 32, 40, 56, 64, 96, 128])
# A phone or card number with a stray letter is this long too, so these need a field's name before them.
_SHORT_ID_LENGTHS = frozenset([12, 16])
_ID_FIELD = re.compile(r"(?:(?i:(?<![a-z])(?:id|version|policy|hash|digest|commit|session|span))|Id)\W*$")
_IBAN = re.compile("[A-Z]{2}[0-9]+")
_BY_CHANCE = frozenset(Kind) - {Kind.SECRET, Kind.EMAIL}


def mask(
    text: str,
    *,
    asked: str = "",
    custom: Custom = NO_CUSTOM,
    languages: Sequence[str] = DEFAULT_LANGUAGES,
    hide: Collection[str] = (),
) -> str:
    """`text` with each value of a hidden kind, or of one in `hide`, replaced by `[KIND]`."""
    return _mask_all(
        text, lambda text: find_pii(text, asked=asked, custom=custom, languages=languages, hide=hide)
    )


def mask_for_log(
    text: str, *, asked: str = "", custom: Custom = NO_CUSTOM, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> str:
    """Like `mask`, and also names, addresses and birth dates. Ids and hashes stay whole."""

    def find(text: str) -> list[Span]:
        context = Context(text, asked, custom, languages)
        spans = _find_for_log(context)
        ids = [Span("", *word.span()) for word in _HEX_WORD.finditer(text) if _is_id(word, asked, context)]
        if not (spans and ids):
            return spans
        # Some countries' IBANs are all hexadecimal.
        kept = [span for span in spans if span.kind not in _BY_CHANCE or _IBAN.fullmatch(span.value)]
        # Looking again finds a number whose digits had been taken together with an id's.
        without_ids = replace(text, [(span, "z" * (span.end - span.start)) for span in ids])
        return in_order(kept + _find_for_log(Context(without_ids, asked, custom, languages)))

    return _mask_all(text, find)


def _mask_all(text: str, find: Callable[[str], list[Span]]) -> str:
    # Masking changes the context of what remains, so look again until nothing is left.
    while (masked := replace(text, [(span, f"[{span.kind}]") for span in find(text)])) != text:
        text = masked
    return text


def _find_for_log(context: Context) -> list[Span]:
    if spans := find_in(context):
        return spans
    # All of a short answer to "what is your name?" is one.
    if context.question and BLANK not in context.folded and 0 < len(context.raw.strip()) <= _LONGEST_ANSWER:
        for kind, parts in PARTS.items():
            if asked_for(context, parts):
                return [Span(kind, 0, len(context.raw))]
    return find_in(context, logs_only=True)


def _is_id(word: re.Match[str], asked: str, context: Context) -> bool:
    if _ID_FIELD.search(word.string[max(word.start() - 24, 0) : word.start()] or asked[-24:]):
        return len(word[0]) in _ID_LENGTHS | _SHORT_ID_LENGTHS
    cues = context.before(word.start()) if word.start() else context.asked
    is_named = any(cue.firm and cue.distance <= 1 and cue.kind not in (OTHER, ENDING) for cue in cues)
    return len(word[0]) in _ID_LENGTHS and not is_named
