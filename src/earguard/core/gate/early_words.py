"""Everyday words that may begin a number, such as "for", "one" and 一, are spoken without waiting.

If a number does follow and is replaced, such a word is left behind. So what is spoken early depends only on
the text, and never shrinks as more of it arrives.
"""

import re
from collections.abc import Collection

from earguard.core.gate.private_digits import digits_of
from earguard.core.gate.stage import Beginning
from earguard.core.languages import gather
from earguard.core.pii import Entry, Kind
from earguard.core.text.number_words import MEANINGS, OPENERS, REPEAT, SCALE

# Each word, longest first, and the number words that it is or starts.
_NUMBER_WORDS = {
    word: [opener for opener in OPENERS if opener.startswith(word)] or [word[0]]
    for word in sorted(gather("gate", "EVERYDAY_NUMBER_WORDS"), key=len, reverse=True)
}
INITIALS = {each[0]: [word for word in _NUMBER_WORDS if word[0] == each[0]] for each in _NUMBER_WORDS}
# "For" is no number until it has become "forty".
LOOKALIKES = frozenset(word for word in _NUMBER_WORDS if word.isascii() and word not in OPENERS)
_LEADS = tuple(gather("gate", "NUMBER_LEADS"))
_LEAD_CHARS = max(map(len, _LEADS))
_KELVIN = "\u212a"  # "k" in lower case, but not to the lookout
_WORD = re.compile(r"[a-z]+|\S")
# A trunk or country prefix, or the first digit of every Chinese mobile.
_UNTELLING_PHONE_STARTS = ("0", "1")
_PHONE = Kind.PHONE
# Latin words that no phone makes wait. A stage that slept through one finds it again in its context.
FREE_WORDS = LOOKALIKES | {
    word
    for word in OPENERS.intersection(_NUMBER_WORDS)
    if word.isascii() and MEANINGS[word][1] in _UNTELLING_PHONE_STARTS
}

Values = Collection[tuple[str, Entry]]


def free_words() -> list[Beginning]:
    return [Beginning(word, followed_by="no letter") for word in FREE_WORDS]


def free_words_may_wait(private: list[Entry]) -> bool:
    return any(entry.kind != _PHONE and digits_of(entry) for entry in private)


def free_words_after_leads() -> list[Beginning]:
    return [
        Beginning(lead + initial, harmless_lengths=range(len(lead) + 1))
        for lead in map(str.lstrip, _LEADS)
        for initial in {word[0] for word in FREE_WORDS}
    ]


def early_word(
    window: str, view: str, start: int, private: Values, among: Collection[str] = _NUMBER_WORDS
) -> str:
    """The word at `start` that needn't wait, if any. `view` is the window, folded."""
    for word in INITIALS.get(view[start : start + 1], ()):
        is_here = view.startswith(word, start) and word in among
        if is_here and not any(_may_begin(word, value, entry) for value, entry in private):
            lead = f" {window[max(0, start - _LEAD_CHARS) : start]}"
            return "" if lead.lower().endswith(_LEADS) and _KELVIN not in lead else word
    return ""


def end_of_soundalike(view: str, start: int, end: int) -> int:
    """The end of the first word that may be a misheard digit, as "to" may. Nothing after it is early."""
    words = _WORD.finditer(view, start, end)
    return next((word.end() for word in words if MEANINGS.get(word[0], (0, ""))[1]), 0)


def _may_begin(word: str, value: str, entry: Entry) -> bool:
    if entry.kind == _PHONE and (word in LOOKALIKES or value.startswith(_UNTELLING_PHONE_STARTS)):
        return False
    return any(value.startswith(_first_digits(each, value)) for each in _NUMBER_WORDS[word])


def _first_digits(number_word: str, value: str) -> str:
    role, digits = MEANINGS[number_word]
    if role == REPEAT:
        return value[0] * int(digits)
    # A card or code may be said in pairs, as "forty-two" or 十三.
    return "1" if role == SCALE else digits[0]
