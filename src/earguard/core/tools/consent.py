"""Whether an answer is a plain yes.

Nothing is searched for: every word must belong to a yes, a courtesy or a faithful restatement, so an
objection in words that nobody listed is still no yes.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache

from earguard.core.languages import gather
from earguard.core.tools.actions import UNDOING
from earguard.core.tools.asides import is_aside
from earguard.core.tools.phrase_lists import merged
from earguard.core.tools.restatement import Asked, comparable
from earguard.core.tools.words import (
    BREAKS,
    PAUSE,
    QUESTION_MARK,
    STOP,
    TRAILING_OFF,
    Phrases,
    Words,
    bare,
    listed,
    phrases_of,
)

_LONGEST_ANSWER = 400
# Reading takes quadratic time at worst, and no plain yes has more words than this.
_LONGEST_YES = 48
# How firmly the words so far have said yes.
_NOT_YET, _WEAKLY, _FIRMLY = range(3)

Form = tuple[tuple[str, str], ...]


class Answer(StrEnum):
    YES = "yes"
    UNCLEAR = "unclear"
    OTHER = "other"


def is_consent(text: str, question: str | None = None) -> bool:
    """Whether `text` says yes to `question`, with no condition, change or doubt."""
    return judge_answer(text, question) is Answer.YES


def judge_answer(text: str, question: str | None = None) -> Answer:
    """UNCLEAR deserves the question once more; OTHER is a no, a change or a new request."""
    if len(text) > _LONGEST_ANSWER:
        return Answer.OTHER
    words = comparable(text)
    asked = Asked(question, bare(words))
    parser = _Parser(words, _slots() | asked.slots())
    readings = parser.read(needs_a_yes=asked.needs_a_yes)
    if any(_is_yes(parser, asked, end, firmness) for end, firmness in readings.items()):
        return Answer.YES
    hesitant = parser.read(also=listed("consent", "UNCLEAR"))
    is_unclear = len(words) in hesitant and asked.agrees_with(words)
    return Answer.UNCLEAR if is_unclear else Answer.OTHER


def begins_with_yes(text: str) -> bool:
    words = comparable(text[:_LONGEST_ANSWER])
    return max(_Parser(words, _slots()).read().values()) >= (_FIRMLY if QUESTION_MARK in words else _WEAKLY)


def wants_more(text: str) -> bool:
    """Whether the answer to "Shall I go on?" is to go on."""
    if len(text) > _LONGEST_ANSWER:
        return False
    words, go_on = comparable(text), listed("consent", "GO_ON")
    parser = _Parser(words, _slots() | {"PROCEED": go_on})
    firmness = parser.read().get(len(words), _NOT_YET)
    return firmness > _NOT_YET and bare(words) not in listed("consent", "AMBIGUOUS")


class _Parser:
    """Reads an answer as a row of the forms in the language data."""

    def __init__(self, words: Words, slots: Mapping[str, Phrases]) -> None:
        self.words = words
        self._matches = {
            (name, at): ends
            for name, phrases in slots.items()
            for at in range(min(len(words), _LONGEST_YES))
            if (ends := phrases.ends(words, at))
        }

    def read(self, *, needs_a_yes: bool = False, also: Phrases | None = None) -> dict[int, int]:
        """Each place up to which the answer can be read, with how firmly it has said yes by then."""
        reached = {0: _NOT_YET}
        for at, word in enumerate(self.words):
            if (firmness := reached.get(at)) is None:
                continue
            steps = [(self.ends("NEUTRAL_FORMS", at), firmness), (self.ends("YES_FORMS", at), _FIRMLY)]
            steps.append((self.ends("WEAK_FORMS", at), max(firmness, _WEAKLY)))
            if firmness or not needs_a_yes:
                steps.append((self.ends("RESTATING_FORMS", at), _FIRMLY))
            if firmness or also:
                steps.append((self.ends("AFTER_YES_FORMS", at), firmness))
            if also:
                steps.append((set(also.ends(self.words, at)), firmness))
            if word in BREAKS:
                steps.append(({at + 1}, firmness))
            for ends, new_firmness in steps:
                reached |= {end: max(new_firmness, reached.get(end, _NOT_YET)) for end in ends}
        return reached

    def ends(self, forms: str, at: int) -> set[int]:
        return {end for form in _forms(forms) for end in self._fit(form, at)}

    def has(self, slot: str, end: int) -> bool:
        return any((slot, at) in self._matches for at in range(end))

    def _fit(self, form: Form, at: int) -> set[int]:
        places = {at}
        for slot, repeat in form:
            step = self._after(slot, places)
            places = places | step if repeat else step
            while repeat == "*" and (step := self._after(slot, step) - places):
                places |= step
            if not places:
                break
        return places

    def _after(self, slot: str, places: Iterable[int]) -> set[int]:
        return {end for at in places for end in self._matches.get((slot, at), ())}


def _is_yes(parser: _Parser, asked: Asked, end: int, firmness: int) -> bool:
    """Whether the answer is a yes up to `end`, followed by nothing or by an unrelated question."""
    head, rest = parser.words[:end], parser.words[end:]
    said = bare(head)
    if not firmness or QUESTION_MARK in head or _is_unfinished(said):
        return False
    if rest:
        if firmness < _FIRMLY and (head[-1] != STOP or asked.action in UNDOING):
            return False
        runs_on = head[-1] not in BREAKS and said[-1:] in listed("consent", "RUNS_ON")
        action = asked.action if asked.is_known or parser.has("ACTION", end) else None
        if runs_on or not is_aside(rest, asked.words, action):
            return False
    elif head[-1] == TRAILING_OFF:
        return False
    if _is_ambiguous(said) or listed("consent", "NEVER").occur_in(head):
        return False
    return asked.agrees_with(head) and not _may_mean_keep(parser, asked, end)


def _is_unfinished(said: Words) -> bool:
    is_open = any(said[-size:] in listed("consent", "UNFINISHED") for size in (1, 2))
    return is_open and said[-2:] not in listed("consent", "FINISHED")


def _is_ambiguous(said: Words) -> bool:
    """Whether the answer is on the list, with or without a filler on either side."""
    fillers = _slots()["FILLER"]
    starts = [0, *fillers.ends(said, 0), *_slots()["OKAY"].ends(said, 0)]
    closers = (fillers, _slots()["AFTERWORD"])
    ends = [len(said), *(end for end in range(len(said)) if any(said[end:] in slot for slot in closers))]
    return any(said[start:end] in listed("consent", "AMBIGUOUS") for start in starts for end in ends)


def _may_mean_keep(parser: _Parser, asked: Asked, end: int) -> bool:
    if asked.is_known and asked.action not in UNDOING:
        return False
    names_the_action = parser.has("ACTION", end) or parser.has("ACTION_NOUN", end)
    if names_the_action and asked.action in UNDOING:
        return False
    things = listed("tools", "THINGS").occur_in(parser.words[:end]) or any(
        map(str.isdigit, parser.words[:end])
    )
    return things and any(parser.ends("KEEPING_FORMS", at) for at in range(end))


@cache
def _slots() -> dict[str, Phrases]:
    listed_slots = {name: phrases_of([text]) for name, text in merged("consent", "SLOTS").items()}
    return listed_slots | {"PAUSE": Phrases([(PAUSE,), (STOP,)])}


@cache
def _forms(constant: str) -> list[Form]:
    return [
        tuple((slot.rstrip("?*"), slot[-1] if slot[-1] in "?*" else "") for slot in form.split())
        for form in gather("consent", constant)
    ]
