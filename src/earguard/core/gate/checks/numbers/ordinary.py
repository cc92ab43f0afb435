"""Telling a read-back of a short code from a number that only has its digits: "call 911" after a CVV of 911.

A number is ordinary if it belongs to something: a unit, a date, a label or a name.
"""

import re

from earguard.core.gate.context import ReplySoFar
from earguard.core.pii.cues import OTHER, CueReader
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.packs.vocabulary import Vocabulary

CURRENCY_SIGNS = "$£€¥"
_WRITTEN_QUANTITY = re.compile(r"\d+[.,:/]\d{2,3}")
# Part of something longer: "UA737", "737-800", "1/5/2027".
_JOINED_BEFORE = re.compile(rf"(?:[{CURRENCY_SIGNS}][ *]*|[a-z]-?|[0-9][-/.:]|[0-9]\) ?)\Z")
_JOINED_AFTER = r"[-/.:][0-9]|\) ?[0-9]"
_NAMED = r"{speech.CODE_NAMES}[\s*]*{speech.COPULAS}?[\s*:]*\Z"
_LED = r"{speech.ORDINARY_LEADS pii.QUANTIFIERS}[ *]*\Z"
_LAST_DIGITS = r"{gate.LAST_DIGITS_CUES}[ *]*\Z"
_DETERMINED = r"{speech.DETERMINERS}[ *]+\Z"
# "Boeing 737", "1428 Elm Street". A sentence's first word has a capital anyway.
_NAME_BEFORE = re.compile(r"[a-z,] [A-Z][A-Za-z]+ \Z")
_NAME_AFTER = re.compile("[A-Z][a-z]+")
_NO_THINGS = "pii.COMMON_WORDS speech.CODE_NAMES speech.VERBS_LIKE_PLURALS"
_NEXT_WORD = Matcher(r"[ *-]{0,3}([a-z']{0,20})")


class OrdinaryNumbers:
    """Get it as `vocabulary[OrdinaryNumbers]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        months, days = (
            any_of(vocabulary.keys_by_phrase(f"values.{each}")) for each in ("MONTHS", "ORDINALS")
        )
        day = rf"(?:[0-9]{{1,2}}[a-z]{{0,2}}|(?:[a-z]+[ -])?{days})"
        self._date = Matcher(rf"{months}[. ,]*(?:{day}[ ,]*)?(?:[a-z]{{2,3}} )?\Z")
        self._tail = vocabulary[_JOINED_AFTER + "|[ *-]{0,3}{pii.UNITS speech.ORDINARY_TAILS}"]

    def is_undecided(self, reply: ReplySoFar, end: int) -> bool:
        """Whether the word after a number is still to come."""
        return self._tail.could_match(reply.folded, end) or _NEXT_WORD.could_match(reply.folded, end)

    def has(self, reply: ReplySoFar, start: int, end: int, *, is_year: bool = False) -> bool:
        folded, before, vocabulary = reply.folded, reply.before(start), self._vocabulary
        if vocabulary[_NAMED].search(before):
            return False
        if _WRITTEN_QUANTITY.fullmatch(folded, start, end) or self._tail.match(folded, end):
            return True
        if vocabulary[_LAST_DIGITS].search(before):
            return False
        if _JOINED_BEFORE.search(before) or vocabulary[_LED].search(before):
            return True
        if (is_year and self._date.search(before)) or _NAME_BEFORE.search(reply.raw_before(start)):
            return True
        cues = vocabulary[CueReader].cues_in(before, farthest=0)
        return bool(cues and cues[0].kind == OTHER) or self._describes_next_word(reply, before, end)

    def _describes_next_word(self, reply: ReplySoFar, before: str, end: int) -> bool:
        found = _NEXT_WORD.match(reply.folded, end)
        if not found or not found[1] or found[1] in self._vocabulary[_NO_THINGS]:
            return False
        if self._vocabulary["[a-z]{3,}{~pii.PLURAL_ENDINGS}"].fullmatch(found[1]):
            return True
        is_name = _NAME_AFTER.fullmatch(reply.raw, *found.span(1))
        return bool(is_name or self._vocabulary[_DETERMINED].search(before))
