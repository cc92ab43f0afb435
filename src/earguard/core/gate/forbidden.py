"""Text that ends a reply wherever it appears: keys, and the operator's blocked terms."""

import re
from functools import cache, lru_cache

from earguard.core.gate.patterns import WORD_END, WORD_START, any_of, beginning_of, or_end
from earguard.core.gate.stage import END, WAIT, Beginning, Check, Verdict, unfinished
from earguard.core.languages import gather
from earguard.core.replies import Reason

_KEY_CHAR = "[A-Za-z0-9_-]"
# A key's prefix, and how many more characters make it one.
_KEY_SHAPES = {
    "sk-": 8, "sk_live_": 8, "sk_test_": 8, "rk_live_": 8, "whsec_": 12, "ghp_": 12, "gho_": 12, "ghs_": 12,
    "ghu_": 12, "github_pat_": 12, "glpat-": 12, "xoxb-": 8, "xoxp-": 8, "xoxa-": 8, "xapp-": 8, "hf_": 16,
    "gsk_": 16, "xai-": 16, "npm_": 16, "pypi-": 20, "eyJ": 14, "ya29.": 12, "AKIA": 12, "ASIA": 16,
    "AKID": 16, "AIza": 16, "LTAI": 12,
}  # fmt: skip
# A rule of dashes tells nothing and mustn't wait, so the check begins after it.
_PRIVATE_KEY = "-----", "BEGIN ", 3
_LABELLED_KEY_CHARS = 16
_BEGINNING_CHARS = 3
_BETWEEN_LETTERS = rf"[^\w'’{END}]{{1,3}}"
_BETWEEN_HAN = r"[\s*·_.\u200b-]{0,3}"


class Forbidden(Check):
    """Stops at any match of a pattern that also matches its own unfinished start."""

    def __init__(self, pattern: re.Pattern[str], reason: Reason) -> None:
        self.candidates = pattern
        self._stop_reason = reason

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        return WAIT if unfinished(found) else self._stop_reason


def keys() -> Forbidden:
    return Forbidden(_key_pattern(), Reason.SECRET)


def blocked_terms(terms: tuple[str, ...]) -> Forbidden:
    return Forbidden(_terms_pattern(terms), Reason.MODERATION)


def key_beginnings() -> list[Beginning]:
    return [
        Beginning(word + prefix, harmless_lengths=range(len(word) + 1)) for word, prefix, _ in _key_shapes()
    ]


def term_beginnings(terms: tuple[str, ...]) -> list[Beginning]:
    found = []
    for term in _tidied(terms):
        letters = term[0] if term.isascii() else term.replace(" ", "")[:_BEGINNING_CHARS]
        # Spelled out, it has a mark after its first letter; in Han, after any or none.
        spelled = [
            Beginning(letters[: end + 1], term.isascii(), followed_by="mark") for end in range(len(letters))
        ]
        found += [*spelled, beginning_of(term) if term.isascii() else Beginning(letters, starts_word=False)]
    return found


def _key_shapes() -> list[tuple[str, str, int]]:
    """The word that leads each kind of key, its prefix, and how many more characters make it one."""
    return [
        *(("", prefix, length) for prefix, length in _KEY_SHAPES.items()),
        _PRIVATE_KEY,
        *((label[:-1], label[-1], _LABELLED_KEY_CHARS) for label in gather("gate", "KEY_LABELS")),
    ]


@cache
def _key_pattern() -> re.Pattern[str]:
    def shape(word: str, prefix: str, length: int) -> str:
        rest = or_end(map(re.escape, prefix[1:])) + rf"(?:{_KEY_CHAR}{{{length}}}|{_KEY_CHAR}*\Z)"
        return f"{re.escape(prefix[0])}(?<={WORD_START if word.isascii() else ''}{word}.){rest}"

    return re.compile("|".join(shape(*each) for each in _key_shapes()))


def _tidied(terms: tuple[str, ...]) -> list[str]:
    # "İ" alone gets longer in lower case, and then no longer matches itself.
    return [" ".join(term.replace("İ", "i").lower().split()) for term in terms if term.strip()]


@lru_cache(maxsize=64)
def _terms_pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    tidy = _tidied(terms)
    return re.compile("|".join([any_of(tidy, or_start=True), *map(_spelled, tidy)]), re.IGNORECASE)


def _spelled(term: str) -> str:
    """The term with its letters apart. All of them must be, or "the rapist" would block "therapist"."""
    first, *others = (re.escape(char) for char in term if char != " ")
    gap = _BETWEEN_LETTERS if term.isascii() else _BETWEEN_HAN
    pattern = first + or_end(step for char in others for step in (gap, char))
    return WORD_START + pattern + WORD_END if term.isascii() else pattern
