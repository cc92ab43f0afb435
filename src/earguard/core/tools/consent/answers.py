"""Whether an answer is a plain yes.

Nothing is searched for: every word must belong to a yes, a courtesy or a faithful restatement, so an
objection in words that nobody listed is still no yes. The packs' consent.toml has the slots and forms.
"""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum

from earguard.core.pii.context import KEYPAD
from earguard.core.text.matching.chart import Chart
from earguard.core.text.matching.grammar import Grammar
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import BREAKS, PAUSE, QUESTION_MARK, STOP, TRAILING_OFF, Terms
from earguard.core.text.text import read
from earguard.core.tools.actions import UNDOING
from earguard.core.tools.consent.addressee import addressees
from earguard.core.tools.consent.remarks import are_remarks
from earguard.core.tools.consent.restatement import Asked, alters_figures, comparable
from earguard.core.tools.consent.side_questions import is_side_question
from earguard.core.tools.consent.typos import without_typos

_LONGEST_ANSWER = 400
# Reading takes quadratic time at worst, and no plain yes has more terms than this.
_LONGEST_YES = 48
_YES_KEY = "1"
# How firmly the words so far have said yes.
_NOT_YET, _WEAKLY, _FIRMLY = range(3)
_QUESTION_SLOTS = (
    "ACTION ACTION_DONE ACTION_NOUN ADDRESSEE DETAIL DETERMINER MEANS OFFERED NUMBER REASON SEE_YOU UNDO"
)


class Consent(StrEnum):
    YES = "yes"
    UNCLEAR = "unclear"
    OTHER = "other"


def is_consent(
    text: str, question: str | None = None, *, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> bool:
    """Whether `text` says yes to `question`, with no condition, change or doubt."""
    return judge_answer(text, question, languages=languages) is Consent.YES


def judge_answer(
    text: str,
    question: str | None = None,
    *,
    languages: Sequence[str] = DEFAULT_LANGUAGES,
    introductions: str = "",
) -> Consent:
    """UNCLEAR deserves the question once more; OTHER is a no, a change or a new request.

    `introductions` are texts that may give the agent's name.
    """
    if len(text) > _LONGEST_ANSWER:
        return Consent.OTHER
    vocabulary = read(text, languages, after=question or "").vocabulary
    if (keys := vocabulary[KEYPAD].fullmatch(text.strip().lower())) and keys[1].strip("# ") == _YES_KEY:
        return Consent.YES
    is_barred = any(vocabulary[shape].search(text.lower()) for shape in vocabulary.arrays("consent.BARRED"))
    if is_barred or (question and alters_figures(text, question, vocabulary)):
        return Consent.OTHER
    terms = without_typos(comparable(text, vocabulary))
    asked = Asked(question, terms.bare())
    names = addressees(terms, question or "", introductions, has_party=asked.has_party)
    answer = _Answer(terms, asked.slot_lists(), asked.slot_terms(terms), names)
    if any(answer.is_yes(asked, *reading) for reading in answer.readings(asked.needs_a_yes).items()):
        return Consent.YES
    is_unclear = len(terms) in answer.readings(is_hesitant=True) and asked.agrees_with(terms)
    return Consent.UNCLEAR if is_unclear else Consent.OTHER


def begins_with_yes(text: str, vocabulary: Vocabulary) -> bool:
    terms = comparable(text[:_LONGEST_ANSWER], vocabulary)
    return max(_Answer(terms, {}, {}).readings().values()) >= (_FIRMLY if QUESTION_MARK in terms else _WEAKLY)


def wants_more(text: str, question: str = "", *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> bool:
    """Whether the answer to "Shall I go on?", which was asked as `question`, is to go on."""
    if len(text) > _LONGEST_ANSWER:
        return False
    terms = comparable(text, read(text, languages, after=question).vocabulary)
    firmness = _Answer(terms, {"PROCEED": "consent.GO_ON"}, {}).readings().get(len(terms))
    return bool(firmness) and not terms.bare().is_in("consent.AMBIGUOUS")


def _grammar(vocabulary: Vocabulary) -> Grammar:
    names = [name for name in language(REFERENCE).entries if re.fullmatch(r"consent\.\w+_FORMS", name)]
    groups = {name.removeprefix("consent."): vocabulary.arrays(name) for name in names}
    slots = [*vocabulary.table("consent.SLOTS"), *_QUESTION_SLOTS.split()]
    return Grammar(groups, slots, repeats=_LONGEST_YES)


class _Answer(Chart):
    """Where each slot and form fits an answer. The slots that are given replace the packs' own."""

    def __init__(
        self,
        terms: Terms,
        slot_lists: dict[str, str],
        slot_terms: dict[str, set[str]],
        names: Iterable[tuple[int, int]] = (),
    ) -> None:
        self._terms, opening = terms, terms[:_LONGEST_YES]
        super().__init__(terms, terms.phrases["consent.SLOTS.*"].find(opening))
        for slot, lists in slot_lists.items():
            self.add(slot, [found[:2] for found in terms.phrases[lists].find(opening)], replace=True)
        for slot, wanted in slot_terms.items():
            self.add(slot, [(at, at + 1) for at, term in enumerate(opening) if term in wanted])
        self.add("ADDRESSEE", [span for span in names if span[1] <= _LONGEST_YES])
        terms.vocabulary[_grammar].apply(self)

    def readings(self, needs_a_yes: bool = False, *, is_hesitant: bool = False) -> dict[int, int]:
        """Each place up to which the answer is a row of forms, with how firmly it has said yes by then."""
        reached = {0: _NOT_YET}
        for at in filter(reached.__contains__, range(len(self._terms))):
            firmness = reached[at]
            steps = {"BREAK": _NOT_YET, "FILLER_FORMS": _NOT_YET, "WEAK_FORMS": _WEAKLY, "YES_FORMS": _FIRMLY}
            if firmness or not needs_a_yes:
                steps["RESTATING_FORMS"] = _FIRMLY
            if firmness or is_hesitant:
                steps["AFTER_YES_FORMS"] = steps["ASKING_ASIDE_FORMS"] = _NOT_YET
            if is_hesitant:
                steps["UNCLEAR"] = _NOT_YET
            for concept, gained in steps.items():
                for end in self.ends(at, concept):
                    reached[end] = max(gained, firmness, reached.get(end, _NOT_YET))
        return reached

    def is_yes(self, asked: Asked, end: int, firmness: int) -> bool:
        """Whether the answer is a yes up to `end`, followed by nothing, remarks or an unrelated question."""
        head, rest = self._terms.like(self._terms[:end]), self._terms.like(self._terms[end:])
        said = head.bare()
        marks = {at for at, term in enumerate(head) if term == QUESTION_MARK}
        is_asking = marks - {stop for _, stop in self.spans("ASKING_ASIDE_FORMS")}
        if not firmness or is_asking or (head[-1] == TRAILING_OFF and not rest):
            return False
        if said.ends_with("consent.UNFINISHED") and not said.ends_with("consent.FINISHED"):
            return False
        if rest and not self._goes_on_to_remark(asked, head, rest, firmness):
            is_complete = head[-1] == STOP or rest.ends("consent.ALSO")
            if firmness < _FIRMLY and (not is_complete or asked.action in UNDOING):
                return False
            stands_apart = head[-1] in BREAKS
            # In "Yes, that is my old place", "is" begins no question.
            is_predicate = PAUSE in head and QUESTION_MARK not in rest and rest.ends("consent.PREDICATES")
            runs_on = not stands_apart and (said.ends_with("consent.RUNS_ON") or is_predicate)
            # "Okay, how much is it?" is still making up its mind.
            if asked.is_known and firmness < _FIRMLY and rest.stems().has("consent.PRICE_TOPICS"):
                return False
            action = asked.action if asked.is_known or self._has(end, "ACTION") else None
            if runs_on or not is_side_question(rest, asked.terms, action, stands_apart=stands_apart):
                return False
        is_borne_out = rest and head[-1] == STOP and said.is_in("consent.MEANT_BEFORE_A_REQUEST")
        is_ambiguous = _is_ambiguous(said) or end in self.ends(0, "ONLY_DECLINING_FORMS")
        if is_ambiguous and (not is_borne_out or asked.action in UNDOING):
            return False
        # "Great, thanks, bye" ends the call, and may answer nothing.
        is_only_leaving = self._has(end, "FAREWELL") and not self._has(end, "OUTRIGHT", "ACTION")
        if is_only_leaving or self._has(end, "NEVER_FORMS"):
            return False
        # "Okay, booking 13" and 是13号 name a number more than they say yes.
        is_faint = firmness < _FIRMLY or end - (head[-1] in BREAKS) in self.ends(0, "CORRECTING_FORMS")
        if is_faint and not asked.is_known and self._has(end, "NUMBER") and not self._has(end, "ACTION"):
            return False
        return asked.agrees_with(head) and not self._may_mean_keep(asked, head)

    def _goes_on_to_remark(self, asked: Asked, head: Terms, rest: Terms, firmness: int) -> bool:
        is_apart = head[-1] in (PAUSE, STOP) or rest.ends("consent.BECAUSE")
        if not is_apart or (firmness < _FIRMLY and asked.action in UNDOING):
            return False
        return are_remarks(rest, asked, follows_an_order=self._has(len(head), "ORDERING_FORMS"))

    def _may_mean_keep(self, asked: Asked, head: Terms) -> bool:
        end, is_undoing = len(head), asked.action in UNDOING
        if (asked.is_known and not is_undoing) or (is_undoing and self._has(end, "ACTION", "ACTION_NOUN")):
            return False
        if is_undoing and self._has(end, "OBJECTING_FORMS"):
            return True
        has_number = any(map(str.isdigit, head))
        if not has_number and not head.has("tools.THINGS"):
            return False
        first_break = next((at for at, term in enumerate(head[:-1]) if term in BREAKS), 0)
        opens_with_yes = self._has(first_break, "OUTRIGHT") or first_break in self.ends(0, "YES_FORMS")
        if asked.is_known or has_number or head.has("consent.OWNED") or not opens_with_yes:
            return self._has(end, "CONTENT_FORMS", "KEEPING_FORMS")
        # With no question to go by, "Yes, confirm the visit" is taken at its word, but not "my visit".
        # In "That is fine. Confirm the visit", what is fine is the proposal.
        return any(at < end and at + 1 not in self.ends(at, "IT") for at in self.found("CONTENT_FORMS"))

    def _has(self, end: int, *concepts: str) -> bool:
        return any(start < end for start, _ in self.spans(*concepts))


def _is_ambiguous(said: Terms) -> bool:
    """Whether the answer is on the list, with or without a filler on either side."""
    starts = [0, *said.ends("consent.SLOTS.FILLER consent.SLOTS.OKAY")]
    ends = [end for start in starts for end in said.ends("consent.AMBIGUOUS", start)]
    closers = "consent.SLOTS.FILLER consent.SLOTS.AFTERWORD"
    return any(end == len(said) or said.is_in(closers, end) for end in ends)
