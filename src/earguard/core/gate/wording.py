"""Fitting earguard's own words into a reply: a value's safe form, and the gap before a closing sentence."""

import re
from collections.abc import Sequence
from itertools import chain, repeat

from earguard.core.gate.context import Context, ReplySoFar
from earguard.core.pii import Entry, Kind, record_of, safe_form
from earguard.core.pii.kinds.phone import CHINESE_MOBILE
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, Language, language
from earguard.core.text.spoken_language import language_of

_LOOK_BACK_CHARS = 40
_CHINESE_MOBILE = re.compile(rf"(?:\+?86)?{CHINESE_MOBILE}")
_AFTER_COPULA = r"""{speech.COPULAS}[\s*:"“']*\Z"""
_AFTER_NOUN = r"""(?:{speech.CODE_NAMES gate.VALUE_NOUNS}|:)[\s*"“']*\Z"""
_ENDS_SENTENCE = re.compile(r"""[.!?…。！？]["'”’»」』)）*]*\s*\Z""")


def known_value(context: Context, entry: Entry, reply: ReplySoFar, start: int) -> str:
    """After "your card" it is "ending in 1111"; after "I will use", "the card ending in 1111"."""
    cues, before = context.settings.cues, reply.before(start)
    pack = _pack_after(reply.raw_before(start), context.language, context.policy.languages)
    if context.may_be_said(entry):
        if entry.public or entry.kind not in context.policy.output.read_back:
            return safe_form(entry, pack.code)
        return _digit_by_digit(entry.value, pack) if entry.kind == Kind.PHONE else entry.value
    if not (form := safe_form(entry, pack.code)):
        # A kind that has a safe form lacks one only for a few digits of a value.
        is_piece = entry.value.isdigit() and record_of(entry.kind).spoken_part is not None
        return unsaid_value(context, None if is_piece else entry.kind, reply, start)
    if entry.kind != Kind.EMAIL and cues.closes("LAST_DIGITS_CUES", before):
        return "".join(char for char in form if char.isdigit() or char.isupper())
    if cues.closes("VALUE_NOUNS", before):
        return form.removeprefix(pack["gate.REDUNDANT_AFTER_NOUN"])
    forms: dict[str, str] = pack["gate.NAMED_FORMS"]
    return _fitted(context, forms.get(entry.kind, forms[""]).format(form), before)


def unsaid_value(context: Context, kind: str | None, reply: ReplySoFar, start: int) -> str:
    """Words for a value that is unknown or of which no part may be said. None is a few digits of any kind."""
    before, vocabulary = reply.before(start), context.settings.vocabulary
    pack = _pack_after(reply.raw_before(start), context.language, context.policy.languages)
    if vocabulary[_AFTER_COPULA].search(before):
        return str(pack["speech.AFTER_COPULA"])
    if vocabulary[_AFTER_NOUN].search(before):
        return str(pack["speech.AFTER_NOUN"])
    forms = pack["gate.UNKNOWN_FORMS"]
    return _fitted(
        context, pack["speech.SOME_DIGITS"] if kind is None else forms.get(kind, forms[""]), before
    )


def _fitted(context: Context, phrase: str, before: str) -> str:
    """After "your", a phrase loses its own "the" or "that"."""
    first_word, _, others = phrase.partition(" ")
    has_own = first_word in context.settings.vocabulary["gate.ARTICLES speech.POINTERS"]
    return others if has_own and context.settings.cues.closes("ARTICLES", before) else phrase


def _digit_by_digit(phone: str, pack: Language) -> str:
    """ "4 1 5, 5 5 5, 0 1 4 7", since a voice takes figures that touch for an amount."""
    number, _, extension = phone.partition("x")
    digits, groups = number.lstrip("+"), list[str]()
    # From the end. A North American number with its 1 may look like a Chinese mobile.
    is_in_fours = len(digits) == 8 or (pack.script == "Han" and _CHINESE_MOBILE.fullmatch(number))
    sizes = (4, 4) if is_in_fours else (4,)
    for size in chain(sizes, repeat(3)):
        if not digits:
            break
        groups.insert(0, " ".join(digits[-size:]))
        digits = digits[:-size]
    if extension:
        groups.append(pack["speech.EXTENSION"] + " ".join(extension))
    return str(pack["speech.PLUS"] * number.startswith("+") + pack["speech.GROUP_BREAK"].join(groups))


def gap_after(spoken: str, language: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> str:
    """A sentence that was left open is broken off first, so that the next isn't heard as its end."""
    if not spoken.strip():
        return ""
    pack = _pack_after(spoken, language, languages)
    if not _ENDS_SENTENCE.search(spoken[-_LOOK_BACK_CHARS:]):
        return str(pack["gate.BREAK_OFF"] + pack["gate.SENTENCE_GAP"])
    return "" if spoken[-1].isspace() else str(pack["gate.SENTENCE_GAP"])


def _pack_after(raw: str, default: str, languages: Sequence[str]) -> Language:
    return language(language_of(raw[-_LOOK_BACK_CHARS:], default, languages))
