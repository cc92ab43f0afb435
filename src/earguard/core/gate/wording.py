"""Fitting earguard's own words into a reply: a value's safe form, and the gap before a closing sentence."""

import re
from collections.abc import Sequence

from earguard.core.gate.context import Context, ReplySoFar
from earguard.core.pii import Entry, Kind, safe_form
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, Language, language
from earguard.core.text.spoken_language import language_of

_LOOK_BACK_CHARS = 40
_ENDS_SENTENCE = re.compile(r"""[.!?…。！？]["'”’»」』)）*]*\s*\Z""")


def known_value(context: Context, entry: Entry, reply: ReplySoFar, start: int) -> str:
    """After "your card" it is "ending in 1111"; after "I will use", "the card ending in 1111"."""
    cues, before = context.settings.cues, reply.before(start)
    pack = _pack_after(reply.raw_before(start), context.language, context.policy.languages)
    form = safe_form(entry, pack.code, context.policy.output.read_back)
    if not form or context.may_be_said(entry):
        return form
    if entry.kind != Kind.EMAIL and cues.closes("LAST_DIGITS_CUES", before):
        return "".join(char for char in form if char.isdigit() or char.isupper())
    if cues.closes("VALUE_NOUNS", before):
        return form.removeprefix(pack["gate.REDUNDANT_AFTER_NOUN"])
    forms: dict[str, str] = pack["gate.NAMED_FORMS"]
    named = forms.get(entry.kind, forms[""]).format(form)
    first_word, _, others = named.partition(" ")
    return others if first_word in cues["ARTICLES"] and cues.closes("ARTICLES", before) else named


def unknown_value(context: Context, kind: str, reply: ReplySoFar, start: int) -> str:
    pack = _pack_after(reply.raw_before(start), context.language, context.policy.languages)
    form: str = pack["gate.UNKNOWN_FORMS"].get(kind, pack["gate.UNKNOWN_FORMS"][""])
    return "" if context.settings.cues.closes("VALUE_NOUNS", reply.before(start)) else form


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
