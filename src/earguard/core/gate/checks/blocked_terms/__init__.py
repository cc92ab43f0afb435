"""The operator's blocked terms end a reply, as whole words or letter by letter."""

import unicodedata
from itertools import filterfalse

from earguard.core.gate.check import Ruling, Scanner, stop_at
from earguard.core.gate.checks.blocked_terms.chinese import ChineseTerms
from earguard.core.gate.context import END, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.spelling import symbols_of
from earguard.core.replies import Reason
from earguard.core.text.characters import INVISIBLE, fold, has_han
from earguard.core.text.matching.matcher import Matcher, any_of

# Every letter must stand apart, or "the rapist" would block "therapist". Unspaced scripts have no such risk.
_BETWEEN_LETTERS = rf"[^\w'{END}]{{1,3}}"
_BETWEEN_OTHERS = rf"[\s*·_.{INVISIBLE}-]{{0,3}}"
# A digit is part of a word too, or the booking code "X7ASS9" would hold a term.
_EDGE = "(?!(?<=[a-z0-9])[a-z0-9])"


class BlockedTerms(Scanner):
    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        terms = settings.once(_Terms)
        texts = [text for term in terms.folded for text in (term[0], term)]
        return list(map(Opening, texts)) + (terms.chinese.openings() if terms.chinese else [])

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        terms = self.settings.once(_Terms)
        chinese = terms.chinese.ruling(reply, start) if terms.chinese else None
        ruling = stop_at(terms.matcher, reply.folded, start, Reason.MODERATION)
        if ruling is Reason.MODERATION and (found := terms.matcher.match(reply.folded, start)):
            # Folding drops accents, but "año" isn't "ano".
            ruling = ruling if _with_accents(reply.raw[start : found.end()]) in terms.accented else None
        return ruling or chinese


class _Terms:
    def __init__(self, settings: Settings) -> None:
        terms = [" ".join(term.split()) for term in settings.rules.blocked_terms if term.strip()]
        chinese = [fold(term) for term in terms if has_han(fold(term))]
        self.chinese = ChineseTerms(chinese) if chinese else None
        terms = [term for term in terms if not has_han(fold(term))]
        self.folded = sorted(map(fold, terms))
        self.accented = set(map(_with_accents, terms))
        letters = [" ".join(term.replace(" ", "")) for term in self.folded]
        latin = any_of(filter(str.isascii, letters), gap=_BETWEEN_LETTERS)
        others = any_of(filterfalse(str.isascii, letters), gap=_BETWEEN_OTHERS)
        self.matcher = Matcher(f"{_EDGE}(?:{any_of(self.folded)}|{latin}){_EDGE}|{others}")
        # A long list takes seconds to compile, which mustn't happen in the middle of a reply.
        self.matcher.could_match("")


def _with_accents(raw: str) -> str:
    return symbols_of(raw) + "".join(filter(unicodedata.combining, unicodedata.normalize("NFD", raw)))
