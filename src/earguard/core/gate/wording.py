"""Fitting a value's safe form into the sentence around it."""

from collections.abc import Collection

from earguard.core.gate.patterns import closing_cue
from earguard.core.languages import language_of, topic
from earguard.core.pii import Entry, Kind, safe_form

_LOOK_BACK_CHARS = 40


class Wording:
    def __init__(self, language: str, read_back: Collection[str]) -> None:
        self._language = language
        self._read_back = read_back

    def may_be_said(self, entry: Entry) -> bool:
        return entry.public or entry.kind in self._read_back

    def known(self, entry: Entry, before: str) -> str:
        """After "your card" it is "ending in 1111"; after "I will use", "the card ending in 1111"."""
        language = self._language_after(before)
        form = safe_form(entry, language, self._read_back)
        if not form or self.may_be_said(entry):
            return form
        words = topic("gate")[language]
        before = before[-_LOOK_BACK_CHARS:]
        if entry.kind != Kind.EMAIL and closing_cue("LAST_DIGITS_CUES").search(before):
            return "".join(char for char in form if char.isdigit() or char.isupper())
        if closing_cue("VALUE_NOUNS").search(before):
            return form.removeprefix(words.REDUNDANT_AFTER_NOUN)
        named: str = words.NAMED_FORMS.get(entry.kind, words.NAMED_FORMS[""])
        return named.format(form)

    def unknown(self, kind: str, before: str) -> str:
        if closing_cue("VALUE_NOUNS").search(before[-_LOOK_BACK_CHARS:]):
            return ""
        forms: dict[str, str] = topic("gate")[self._language_after(before)].UNKNOWN_FORMS
        return forms.get(kind, forms[""])

    def _language_after(self, before: str) -> str:
        return language_of(before[-_LOOK_BACK_CHARS:], self._language)
