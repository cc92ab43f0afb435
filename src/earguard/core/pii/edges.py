"""Words in and around a number that may be more of its digits, misheard."""

import re

from earguard.core.pii import shapes
from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import Span
from earguard.core.pii.words import COMMON_WORDS, listed
from earguard.core.text.number_parts import Part
from earguard.core.text.number_words import MEANINGS, NUMBER, SOUNDALIKE, ZERO, words_with
from earguard.core.text.numbers import NumberRun

_MOST_WORDS, _MOST_TRIED = 10, 2
_LOCAL_PHONE, _SHORTEST_CARD = 7, 13
_REACH, _LONGEST_DIGIT = 24, 6
_DIGITS = {word: digit for word, digit in words_with(NUMBER, SOUNDALIKE, ZERO).items() if len(digit) == 1}
_DIGIT_STARTS = frozenset(word[:2] for word in words_with(NUMBER)) | {
    word for word in _DIGITS if len(word) == 2
}
# The one before is matched in reversed text.
_WORD = re.compile(r" ([a-z]{1,23})(?![a-z'])|([^\x00-\x7f])")
# What touches a number that has such a word beside it.
_NEIGHBOURS = frozenset(word for word in _DIGITS if not word.isascii()) | {" "}
# Most numbers follow one of these, which are no digits.
_USUAL_LEADS = tuple(
    f" {word} " for word in listed("COPULAS", "LABELS") if word.isascii() and " " not in word
)


def widenings(run: NumberRun, text: str, floor: int) -> list[list[Part]]:
    """The run's parts with each choice of such words, the likeliest first."""
    before, after = misheard_before(text, run.start, floor), _after(text, run.end)
    if not before and not after:
        return []
    before, after = before[-_MOST_TRIED:], after[:_MOST_TRIED]
    choices = [
        [*before[first:], *run.parts, *after[:last]]
        for first in range(len(before), -1, -1)
        for last in range(len(after) + 1)
        if len(before) - first + last <= _MOST_TRIED
    ]
    # "To" and "for" stand beside numbers all the time. Their Chinese counterparts seldom do.
    return sorted(choices[1:], key=len, reverse=not text[run.start].isascii())


def with_edges_to_the_end(run: NumberRun, text: str) -> list[Part]:
    """The run's parts with every such word, or nothing unless they close the text."""
    after = _after(text, run.end)
    if text[after[-1][1] if after else run.end :].strip(" ."):
        return []
    return [*misheard_before(text, run.start, 0), *run.parts, *after]


def misheard_before(text: str, start: int, floor: int) -> list[Part]:
    parts: list[Part] = []
    while start > floor and text[start - 1] in _NEIGHBOURS and len(parts) < _MOST_WORDS:
        if text.endswith(_USUAL_LEADS, floor, start):
            break
        word = _WORD.match(text[max(floor, start - _REACH) : start][::-1])
        if not word or not (digit := misheard_digits(heard := (word[1] or word[2])[::-1])):
            break
        start -= word.end()
        parts.insert(0, (start, start + len(heard), digit, SOUNDALIKE))
    return parts


def _after(text: str, end: int) -> list[Part]:
    parts: list[Part] = []
    while text[end : end + 1] in _NEIGHBOURS and len(parts) < _MOST_WORDS:
        word = _WORD.match(text, end)
        if not word or not (digit := misheard_digits(heard := word[1] or word[2])):
            break
        end = word.end()
        parts.append((end - len(heard), end, digit, SOUNDALIKE))
    return parts


def misheard_digits(word: str) -> str:
    """The digits that a recogniser wrote as another word, or ran together ("fournine", "forto")."""
    if word in MEANINGS:
        role, digits = MEANINGS[word]
        return digits if role in (SOUNDALIKE, ZERO) else ""
    return _run_together(word) if word not in COMMON_WORDS and word[:2] in _DIGIT_STARTS else ""


def _run_together(word: str) -> str:
    # The digits of each beginning of the word that can be read as digits.
    readings = {0: ""}
    for start in range(len(word)):
        if start in readings:
            for end in range(start + 2, min(len(word), start + _LONGEST_DIGIT) + 1):
                if digit := _DIGITS.get(word[start:end]):
                    readings.setdefault(end, readings[start] + digit)
    return readings.get(len(word), "")


def with_garbled_edges(span: Span, text: str, floor: int) -> Span:
    """A value together with the garbled digits beside it."""
    before = misheard_before(text, span.start, floor) if text[span.start - 1] in _NEIGHBOURS else []
    after = _after(text, span.end) if span.end < len(text) else []
    if not before and not after:
        return span
    before = before if before and _is_garbled(before) else []
    after = after if after and (_is_garbled(after) or _completes(span, after, text)) else []
    if not before and not after and (len(span.value) < _SHORTEST_CARD or span.kind != Kind.PHONE):
        return span
    start, end = before[0][0] if before else span.start, after[-1][1] if after else span.end
    value = "".join([*(part[2] for part in before), span.value, *(part[2] for part in after)])
    if span.kind == Kind.PHONE and len(value) >= _SHORTEST_CARD and shapes.starts_like_card(value):
        return Span(Kind.CARD, start, end, value)
    return Span(span.kind, start, end, span.value)


def _completes(span: Span, after: list[Part], text: str) -> bool:
    """Nothing but a digit would end an utterance like "... oh one for"."""
    ends_text = text[after[0][0]].isascii() and not text[after[-1][1] :].strip(" .")
    return ends_text and len(span.value) != _LOCAL_PHONE and not shapes.is_whole(span.kind, span.value)


def _is_garbled(parts: list[Part]) -> bool:
    """Digits run together, or more such words than "to note" and the like."""
    return len(parts) > 2 or len(parts[0][2]) > 1 or len(parts[-1][2]) > 1
