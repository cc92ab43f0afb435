"""Finding the hidden kinds in a text. Each finder runs only if the text has one of its clues."""

import re
from string import ascii_letters

from earguard.core.pii.digits import find_numbers
from earguard.core.pii.emails import find_emails
from earguard.core.pii.iban import find_ibans
from earguard.core.pii.kinds import NO_CUSTOM, Custom, Span, blank, in_order, tokens_in
from earguard.core.pii.secrets import asks_for_secret, find_answer, find_introduced, find_keys
from earguard.core.pii.words import keyed, listed
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENERS

# Lower-cases letters and turns every other byte into a space, so that `split` gives the Latin words.
_LATIN = bytes(ord(chr(byte).lower()) if chr(byte) in ascii_letters else ord(" ") for byte in range(256))


class _Clues:
    """The last word of each Latin phrase, and a pattern for the other phrases and marks."""

    def __init__(self, phrases: list[str], marks: tuple[str, ...] = ()) -> None:
        self.words = frozenset(phrase.split()[-1].encode() for phrase in phrases if phrase.isascii())
        self.phrases = [phrase for phrase in phrases if not phrase.isascii()]
        self._marks = marks
        self._pattern = re.compile("|".join(map(re.escape, self.phrases)))

    def found_in(self, folded: str, words: list[bytes]) -> bool:
        if not self.words.isdisjoint(words):
            return True
        for mark in self._marks:
            if mark in folded:
                return True
        return not folded.isascii() and self._pattern.search(folded) is not None


_NUMBER_WORDS = frozenset(word.encode() for word in OPENERS if word.isascii())
_EMAIL = _Clues([*listed("AT_SIGNS"), "com", "org", "net", "edu", "gov"], ("@",))
_SECRET = _Clues([*listed("PASSWORD_CUES", "KEY_CUES"), "bearer"], ("://",))
_IBAN = _Clues([phrase for kind, phrases in keyed("CUES") if kind == "IBAN" for phrase in phrases])
_KEY_PREFIXES = frozenset(b"sk rk whsec ghp gho ghu ghs ghr pat hf gsk npm glpat xai sg begin".split())

_CLUE_WORDS = _NUMBER_WORDS | _EMAIL.words | _SECRET.words | _KEY_PREFIXES
_CLUE_CHARACTERS = "".join(phrase[0] for phrase in _EMAIL.phrases + _SECRET.phrases)
_CLUE_MARK = re.compile(r"[0-9@]")
_WIDE_CLUE_MARK = re.compile(rf"[0-9@{NUMERALS}{_CLUE_CHARACTERS}]")
_KEY_LIKE = re.compile(r"[!-~]{15}|-----")
_WRITTEN_IBAN = re.compile(r"[0-9](?<=[a-z][a-z][0-9])[0-9]|[0-9](?<=\b[a-z][a-z] [0-9])[0-9] ")


def find_pii(text: str, *, asked: str = "", custom: Custom = NO_CUSTOM) -> list[Span]:
    """Each value of a hidden kind in `text`, in order.

    `asked` is what the agent said last, or the JSON key that `text` is the value of. `custom` is `Policy.kinds`.
    """
    folded = fold(text)
    words = folded.encode("ascii", "replace").translate(_LATIN).split()
    answers_secret = bool(asked) and asks_for_secret(asked)
    mark = _CLUE_MARK if text.isascii() else _WIDE_CLUE_MARK
    if _CLUE_WORDS.isdisjoint(words) and not mark.search(folded) and not answers_secret:
        return []
    folded = blank(folded, tokens_in(text))

    spans = find_keys(text) if _KEY_LIKE.search(text) else []
    if _SECRET.found_in(folded, words):
        spans += find_introduced(text, folded)
    if answers_secret and not spans:
        spans = find_answer(text, folded, asked)
    if spans:
        folded = blank(folded, spans := in_order(spans))
    question = fold(asked[-240:]) if asked else ""
    if _EMAIL.found_in(folded, words) and (emails := find_emails(folded, question)):
        spans, folded = spans + emails, blank(folded, emails)
    if _NUMBER_WORDS.isdisjoint(words) and not mark.search(folded):
        return in_order(spans) if spans else spans
    if _WRITTEN_IBAN.search(folded) or _IBAN.found_in(folded, words) or "iban" in question:
        ibans = find_ibans(folded, question)
        spans, folded = spans + ibans, blank(folded, ibans)
    numbers = find_numbers(folded, asked, custom)
    return in_order(spans + numbers) if spans else numbers
