"""Finding the hidden kinds in a text. Each finder runs only if the text has one of its clues."""

import re
from string import ascii_letters, ascii_lowercase

from earguard.core.pii.counts import has_one_digit
from earguard.core.pii.cues import QUESTION_REACH
from earguard.core.pii.digits import find_numbers
from earguard.core.pii.emails import find_emails, may_hold_ending
from earguard.core.pii.garbled_emails import ends_like_domain, find_garbled_emails, with_stray_words
from earguard.core.pii.iban import find_ibans
from earguard.core.pii.kinds import NO_CUSTOM, Custom
from earguard.core.pii.reading import NUMBER_WORDS, Reading
from earguard.core.pii.secrets import asks_for_secret, find_answer, find_introduced, find_keys
from earguard.core.pii.spans import Span, blank, in_order, tokens_in
from earguard.core.pii.words import either, latin_words, listed
from earguard.core.text.folding import fold, forms_of, one_of
from earguard.core.text.number_words import NUMERALS, OPENER


def _last_words(phrases: list[str]) -> frozenset[bytes]:
    return frozenset(phrase.split()[-1].encode() for phrase in phrases if phrase.isascii())


class _Clues:
    """The last word of each Latin phrase, and a pattern for the other phrases."""

    def __init__(self, phrases: list[str]) -> None:
        self.words = _last_words(phrases)
        self.phrases = [phrase for phrase in phrases if not phrase.isascii()]
        self._pattern = re.compile("|".join(map(re.escape, self.phrases)))

    def found_in(self, folded: str, clues: frozenset[bytes]) -> bool:
        if not self.words.isdisjoint(clues):
            return True
        return not folded.isascii() and self._pattern.search(folded) is not None


_LATIN_DOTS = [word for word in listed("MISHEARD_DOTS") if word.isascii()]
_AT_SIGNS = listed("AT_SIGNS")
_EMAIL = _Clues(
    [
        *(sign for sign in _AT_SIGNS if not sign.isascii()),
        *_LATIN_DOTS,
        *listed("MISHEARD_EMAIL_CUES"),
        *("dot", "com", "org", "net", "edu", "gov"),
    ],
)
# "At" is everywhere, so it is a clue only beside a provider, or whatever may be a dot in a domain.
_AT_WORDS = _last_words(_AT_SIGNS)
_PROVIDER_WORDS = _last_words(listed("MAIL_PROVIDERS"))
_SECRET = _Clues([*listed("PASSWORD_CUES", "KEY_CUES"), "bearer"])
_KEY_PREFIXES = frozenset(b"sk rk whsec ghp gho ghu ghs ghr pat hf gsk npm glpat xai sg private".split())
_IBAN_WORDS = frozenset(
    [b"iban", b"ib", *(letter.encode() for letter in ascii_lowercase if letter not in "aios")]
)

# These count only beside another clue.
_SECOND_CLUES = _IBAN_WORDS | _PROVIDER_WORDS
_WORDS = NUMBER_WORDS | _EMAIL.words | _AT_WORDS | _SECRET.words | _KEY_PREFIXES | _SECOND_CLUES
# A text with more has seldom only one digit.
_FEW_CLUES = 2
_FIGURES = "0123456789"
_NUMERALS = forms_of(NUMERALS)
_CLUE_CHARACTERS = forms_of(
    "".join(phrase.rstrip(ascii_lowercase)[-1] for phrase in _EMAIL.phrases + _SECRET.phrases)
)
# A figure, an at sign, or the start of a key that may have neither.
_ASCII_MARK = re.compile("[0-9@AJ](?:(?<![AJ])|[KSI][Iz]|(?<=eyJ)|(?<=LTA)I)")
# One numeral alone, as in 一下 or 两位, is no clue. Full-width letters are, since they may spell anything.
_WIDE_LETTERS = "".join(filter(re.compile("[ａ-ｚＡ-Ｚ]").match, forms_of(ascii_letters)))
_WIDE_MARK = re.compile(
    one_of(forms_of(_FIGURES + "@") + _WIDE_LETTERS + _CLUE_CHARACTERS + _NUMERALS)
    + rf"(?:(?<![{_NUMERALS}])|(?=.{{0,3}}[{_NUMERALS}]))"
)
_KEY_LIKE = re.compile(r"-[!-~]{12}|_[!-~]{12}|\.[!-~]{12}|-----|J(?<=eyJ)|AKIA|ASIA|LTAI|AIza")
# Two letters and then digits: "gb82" or "gb 82".
_WRITTEN_IBAN = re.compile(r"[0-9](?<![0-9].)(?:(?<=[a-z][a-z].)[0-9]|(?<=\b[a-z][a-z] .)[0-9] )")
_PHRASES = re.compile(either(_EMAIL.phrases + _SECRET.phrases, whole=False))


def find_pii(text: str, *, asked: str = "", custom: Custom = NO_CUSTOM) -> list[Span]:
    """Each value of a hidden kind in `text`, in order.

    `asked` is what the agent said last, or the JSON key whose value `text` is. `custom` is `Policy.kinds`.
    """
    return find_in(text, asked, custom, None)


def find_in(text: str, asked: str, custom: Custom, said: Reading | None) -> list[Span]:
    """`find_pii`, for a text that may have been read already."""
    marked = (_ASCII_MARK if text.isascii() else _WIDE_MARK).search(text) is not None
    # Folding changes no Latin word of a text without marks.
    folded = said.folded if said else fold(text) if marked else ""
    words = said.words if said else latin_words(folded or text)
    clues = _WORDS.intersection(words)
    answers_secret = bool(asked) and asks_for_secret(asked)
    if not (marked or answers_secret) and clues <= _SECOND_CLUES:
        return []

    folded = folded or fold(text)
    has_numbers = marked or not NUMBER_WORDS.isdisjoint(clues)
    may_hold_key = words and (marked or not (text.isascii() and _KEY_PREFIXES.isdisjoint(clues)))
    spans = find_keys(text) if may_hold_key and _KEY_LIKE.search(text) else []
    if "[" in text:
        folded = blank(folded, tokens_in(text))
    is_clued = not clues <= NUMBER_WORDS or (marked and not text.isascii() and _PHRASES.search(folded))
    if (is_clued and _SECRET.found_in(folded, clues)) or "://" in folded:
        spans += find_introduced(text, folded)
    if answers_secret and not spans:
        spans = find_answer(text, folded, asked)
    if spans:
        folded = blank(folded, spans := in_order(spans) if len(spans) > 1 else spans)
    may_hold_email = "@" in folded or (is_clued and _may_hold_email(folded, clues))
    if may_hold_email and (emails := _emails(folded, asked)):
        spans, folded = spans + emails, blank(folded, emails) if has_numbers else folded
    if not has_numbers or (spans and not OPENER.search(folded)):
        return in_order(spans) if len(spans) > 1 else spans
    if words and (marked or is_clued or asked) and (ibans := _ibans(folded, clues, asked)):
        spans, folded = spans + ibans, blank(folded, ibans)
    if words and len(clues) <= _FEW_CLUES and not (said or custom or spans) and has_one_digit(folded, words):
        return []
    numbers = find_numbers(folded, said, asked, custom)
    return in_order(spans + numbers) if spans or len(numbers) > 1 else numbers


def _emails(folded: str, asked: str) -> list[Span]:
    question = fold(asked[-QUESTION_REACH:]) if asked else ""
    emails = find_emails(folded, question) or find_garbled_emails(folded, question)
    return with_stray_words(emails, folded) if emails else emails


def _may_hold_email(folded: str, clues: frozenset[bytes]) -> bool:
    if _EMAIL.found_in(folded, clues):
        return True
    return not _AT_WORDS.isdisjoint(clues) and (
        not _PROVIDER_WORDS.isdisjoint(clues) or may_hold_ending(folded) or ends_like_domain(folded)
    )


def _ibans(folded: str, clues: frozenset[bytes], asked: str) -> list[Span]:
    question = fold(asked[-QUESTION_REACH:]) if asked else ""
    may_hold_one = not _IBAN_WORDS.isdisjoint(clues) or "iban" in question or _WRITTEN_IBAN.search(folded)
    return find_ibans(folded, question) if may_hold_one else []
