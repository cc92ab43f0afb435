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
from earguard.core.tools.restatement import Asked, changes_currency, changes_number, comparable
from earguard.core.tools.typos import without_typos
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
    if question and (changes_currency(text, question) or changes_number(text, question)):
        return Answer.OTHER
    words = without_typos(comparable(text))
    if words[:1] in _slots()["OUTRIGHT"] and words[1:] in ((), (STOP,)):
        return Answer.YES
    asked = Asked(question, bare(words))
    parser = _Parser(words, asked.slots())
    readings = parser.read(needs_a_yes=asked.needs_a_yes)
    if any(_is_yes(parser, asked, end, firmness) for end, firmness in readings.items()):
        return Answer.YES
    hesitant = parser.read(also=listed("consent", "UNCLEAR"))
    is_unclear = len(words) in hesitant and asked.agrees_with(words)
    return Answer.UNCLEAR if is_unclear else Answer.OTHER


def begins_with_yes(text: str) -> bool:
    words = comparable(text[:_LONGEST_ANSWER])
    return max(_Parser(words, {}).read().values()) >= (_FIRMLY if QUESTION_MARK in words else _WEAKLY)


def wants_more(text: str) -> bool:
    """Whether the answer to "Shall I go on?" is to go on."""
    if len(text) > _LONGEST_ANSWER:
        return False
    words, go_on = comparable(text), listed("consent", "GO_ON")
    parser = _Parser(words, {"PROCEED": go_on})
    firmness = parser.read().get(len(words), _NOT_YET)
    return firmness > _NOT_YET and bare(words) not in listed("consent", "AMBIGUOUS")


class _Parser:
    """Reads an answer as a row of the forms in the language data."""

    def __init__(self, words: Words, slots: Mapping[str, Phrases]) -> None:
        self.words = words
        # For each place, the slots that can be filled there, and where each filling ends.
        self._matches = [_fillings(words, at, slots) for at in range(min(len(words), _LONGEST_YES))]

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
        by_opener = _forms(forms)
        fitting = {form for slot in self._at(at) for form in by_opener.get(slot, ())}
        return {end for form in fitting for end in self._fit(form, at)}

    def has(self, slot: str, end: int) -> bool:
        return any(slot in slots for slots in self._matches[:end])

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
        return {end for at in places for end in self._at(at).get(slot, ())}

    def _at(self, at: int) -> Mapping[str, list[int]]:
        return self._matches[at] if at < len(self._matches) else {}


def _fillings(words: Words, at: int, own_slots: Mapping[str, Phrases]) -> dict[str, list[int]]:
    """What fits at one place, from the language's slots and from those that add to or replace them."""
    phrases, slots_of = _slot_index()
    found: dict[str, list[int]] = {}
    for end in phrases.ends(words, at):
        for name in slots_of[words[at:end]]:
            if name not in own_slots:
                found.setdefault(name, []).append(end)
    return found | {name: ends for name, slot in own_slots.items() if (ends := slot.ends(words, at))}


def _is_yes(parser: _Parser, asked: Asked, end: int, firmness: int) -> bool:
    """Whether the answer is a yes up to `end`, followed by nothing or by an unrelated question."""
    head, rest = parser.words[:end], parser.words[end:]
    said = bare(head)
    if not firmness or QUESTION_MARK in head or _is_unfinished(said):
        return False
    if rest:
        is_complete = head[-1] == STOP or rest[:1] in listed("consent", "ALSO")
        if firmness < _FIRMLY and (not is_complete or asked.action in UNDOING):
            return False
        runs_on = head[-1] not in BREAKS and said[-1:] in listed("consent", "RUNS_ON")
        action = asked.action if asked.is_known or parser.has("ACTION", end) else None
        if runs_on or not is_aside(rest, asked.words, action, stands_apart=head[-1] in BREAKS):
            return False
    elif head[-1] == TRAILING_OFF:
        return False
    is_borne_out = rest and head[-1] == STOP and said in listed("consent", "MEANT_BEFORE_A_REQUEST")
    is_ambiguous = _is_ambiguous(said) or _may_decline(parser, end)
    if is_ambiguous and (not is_borne_out or asked.action in UNDOING):
        return False
    if _is_only_leaving(parser, end) or listed("consent", "NEVER").occur_in(head):
        return False
    if not asked.is_known and _may_correct(parser, end, firmness):
        return False
    return asked.agrees_with(head) and not _may_mean_keep(parser, asked, end)


def _is_unfinished(said: Words) -> bool:
    is_open = any(said[-size:] in listed("consent", "UNFINISHED") for size in (1, 2))
    return is_open and said[-2:] not in listed("consent", "FINISHED")


def _is_only_leaving(parser: _Parser, end: int) -> bool:
    """Whether the answer is like "great, thanks, bye", which ends the call and may answer nothing."""
    return parser.has("FAREWELL", end) and not (parser.has("OUTRIGHT", end) or parser.has("ACTION", end))


def _may_correct(parser: _Parser, end: int, firmness: int) -> bool:
    """Whether the answer is like "okay, booking 13" or 是13号, which name a number more than they say yes."""
    if not parser.has("NUMBER", end) or parser.has("ACTION", end):
        return False
    last = end - 1 if parser.words[end - 1] in BREAKS else end
    return firmness < _FIRMLY or last in parser.ends("CORRECTING_FORMS", 0)


def _is_ambiguous(said: Words) -> bool:
    """Whether the answer is on the list, with or without a filler on either side."""
    fillers = _slots()["FILLER"]
    starts = [0, *fillers.ends(said, 0), *_slots()["OKAY"].ends(said, 0)]
    closers = (fillers, _slots()["AFTERWORD"])
    ends = [len(said), *(end for end in range(len(said)) if any(said[end:] in slot for slot in closers))]
    return any(said[start:end] in listed("consent", "AMBIGUOUS") for start in starts for end in ends)


def _may_decline(parser: _Parser, end: int) -> bool:
    """Whether the answer is like "oh, that's okay, I'm good, thanks", with nothing else that says yes."""
    padded, declined = {0}, set[int]()
    for at in range(end):
        if at in padded or at in declined:
            padding = {at + 1} if parser.words[at] in BREAKS else parser.ends("PADDING_FORMS", at)
            (declined if at in declined else padded).update(padding)
            declined |= parser.ends("DECLINING_FORMS", at)
    return end in declined


def _opens_with_yes(parser: _Parser, end: int) -> bool:
    """Whether a yes stands complete, before a break, ahead of the rest."""
    first_break = next((at for at, word in enumerate(parser.words[: end - 1]) if word in BREAKS), 0)
    return parser.has("OUTRIGHT", first_break) or first_break in parser.ends("YES_FORMS", 0)


def _may_mean_keep(parser: _Parser, asked: Asked, end: int) -> bool:
    if asked.is_known and asked.action not in UNDOING:
        return False
    names_the_action = parser.has("ACTION", end) or parser.has("ACTION_NOUN", end)
    if names_the_action and asked.action in UNDOING:
        return False
    if asked.action in UNDOING and any(parser.ends("OBJECTING_FORMS", at) for at in range(end)):
        return True
    said = parser.words[:end]
    is_existing = listed("consent", "OWNED").occur_in(said) or any(map(str.isdigit, said))
    # With no question to go by, "Yes, confirm the visit" is taken at its word, but not "my visit".
    is_at_its_word = not asked.is_known and not is_existing and _opens_with_yes(parser, end)
    kinds = ("CONTENT_FORMS",) if is_at_its_word else ("CONTENT_FORMS", "KEEPING_FORMS")
    names_a_thing = listed("tools", "THINGS").occur_in(said) or any(map(str.isdigit, said))
    # In "That is fine. Confirm the visit", what is fine is the proposal.
    starts = [at for at in range(end) if not (is_at_its_word and said[at : at + 1] in _slots()["IT"])]
    return names_a_thing and any(parser.ends(forms, at) for forms in kinds for at in starts)


@cache
def _slots() -> dict[str, Phrases]:
    listed_slots = {name: phrases_of([text]) for name, text in merged("consent", "SLOTS").items()}
    return listed_slots | {"PAUSE": Phrases([(PAUSE,), (STOP,)])}


@cache
def _slot_index() -> tuple[Phrases, dict[Words, list[str]]]:
    """Every slot's phrases together, and the slots that each belongs to."""
    slots_of: dict[Words, list[str]] = {}
    for name, phrases in _slots().items():
        for phrase in phrases:
            slots_of.setdefault(phrase, []).append(name)
    return Phrases(slots_of), slots_of


@cache
def _forms(constant: str) -> dict[str, list[Form]]:
    """The forms that can begin with each slot."""
    by_opener: dict[str, list[Form]] = {}
    for text in gather("consent", constant):
        form = tuple((slot.rstrip("?*"), slot[-1] if slot[-1] in "?*" else "") for slot in text.split())
        for slot, repeat in form:
            by_opener.setdefault(slot, []).append(form)
            if not repeat:
                break
    return by_opener
