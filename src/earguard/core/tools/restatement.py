"""What a caller may repeat from a question without changing it."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from earguard.core.tools.actions import PAYING, UNDOING, first_action, nouns, restating_verbs, verbs
from earguard.core.tools.numerals import HOUR_MARK, is_number, join_numbers
from earguard.core.tools.parties import keeps_parties
from earguard.core.tools.phrase_lists import entries, merged, split
from earguard.core.tools.template import own_question
from earguard.core.tools.typos import without_typos
from earguard.core.tools.words import PAUSE, Phrases, Words, bare, listed, stem, stems, words_of

_MINUS = "−"
# A dash that touches a number on its left only, unlike those in "BK-12" and "yes - 12".
_SIGN = re.compile(r"(?<![A-Za-z\d])[-–－](?=[$€£¥]?\d)")
# Marks that words_of drops, though "~150", ".150" and "1/50" are not 150.
_MARKED_NUMBER = re.compile(r"(?:[~～]|(?<!\S)\.|(?<=\d)/)\d+")


class Asked:
    """The question being answered. With none, any one action on any one thing may be restated."""

    def __init__(self, question: str | None, answer: Words) -> None:
        self.is_known = question is not None
        self.words = listed("consent", "QUESTION_FRAME").removed_from(
            without_typos(comparable(own_question(question or "")))
        )
        self.action = first_action(self.words if self.is_known else answer)
        if not self.is_known and self.action is None:
            self.action = next(
                (name for name in verbs() if any(_is_participle(word, name) for word in answer)), None
            )
        if not self.is_known and self.action == "change":
            self.action = None  # "yes, move it" is more likely a correction than a restatement
        self._answer = answer

    @property
    def needs_a_yes(self) -> bool:
        """Whether a restatement alone could be a new request, as "freeze my account" could."""
        is_general = not self.is_known and self.action != "cancel"
        return is_general and listed("tools", "THINGS").occur_in(self._answer)

    def slots(self) -> dict[str, Phrases]:
        """The parts of the consent grammar that depend on the question."""
        # A question in a verb that isn't listed, such as "Archive the note?", begins with that verb.
        action = restating_verbs(self.action) if self.action else Phrases([bare(self.words)[:1]])
        done = [(word,) for word in self._answer if self.action and _is_participle(word, self.action)]
        # "The time is fine" approves of a booking, and so objects to cancelling it.
        muted = dict.fromkeys(("SUBJECT", "SPEAKING_OF"), Phrases(())) if self.action in UNDOING else {}
        return muted | {
            "ACTION": action,
            "UNDO": action if self.action in UNDOING else Phrases(()),
            "NUMBER": Phrases((word,) for word in self._answer if is_number(word)),
            "ACTION_DONE": Phrases(done),
            "ACTION_NOUN": nouns(self.action or ("" if self.is_known else "cancel")),
            "DETAIL": Phrases(detail for detail in self._details() if detail[0] in self._answer),
            "REASON": listed("consent", "REASONS_TO_CANCEL") if self.action == "cancel" else Phrases(()),
            "SEE_YOU": listed("consent", "MEETINGS") if self.action in ("book", "change") else Phrases(()),
            "DETERMINER": listed("tools", "DETERMINERS"),
        }

    def agrees_with(self, answer: Words) -> bool:
        """Whether each repeated value keeps the role that it has in the question."""
        if not self.is_known:
            numbers = set(filter(is_number, answer))
            names_a_thing = self.action is not None or listed("tools", "THINGS").occur_in(answer)
            return len(numbers) <= (1 if names_a_thing else 0) and not _adds_a_thing(answer)
        if not _keeps_amounts(self.words, answer):
            return False
        if self.action in (*PAYING, "send") and not keeps_parties(self.words, answer, self.action):
            return False
        if any((first in answer) != (second in answer) for first, second in _listed_together(self.words)):
            return False  # "yes, cancel 12" doesn't agree to "12 and 13"
        asked, said = _roles(self.words), _roles(answer)
        used_roles = {role for _, role in asked}
        sources = listed("consent", "SOURCE_ROLES")
        for word, role in said:
            roles = {its_role for its_word, its_role in asked if its_word == word}
            only_a_source = roles and all((its_role,) in sources for its_role in roles)
            is_recast = only_a_source or (role,) in sources or (role and role in used_roles)
            if roles and role not in roles and is_recast:
                return False
        counted = _counted(self.words)
        units = {unit for _, unit in counted}
        return all(pair in counted for pair in _counted(answer) if pair[1] in units)

    def _details(self) -> list[Words]:
        # Not "a": "send a text" is a new request, unless the question says so too.
        small = _small_words("consent", "DEFINITE")
        if not self.is_known:
            numbers = [(word,) for word in self._answer if is_number(word)]
            return [*small, *_small_words("tools", "THINGS"), *numbers]
        small = [*small, *_small_words("consent", "LINKS")]
        # A thing that the question doesn't name may be another thing: "cancel the flight", not the room.
        synonyms = _small_words("tools", "BOOKINGS")
        is_booking = self.action == "book" or Phrases(synonyms).occur_in(self.words)
        own: list[Words] = [(word,) for word in bare(self.words)]
        if self.action in (*PAYING, "send"):
            own += _small_words("consent", "HANDED_OVER")
        if listed("values", "MORNING", "AFTERNOON").occur_in(self.words):
            own.append((HOUR_MARK,))
        return [*small, *own, *_small_words("tools", "GENERAL_THINGS"), *(synonyms if is_booking else ())]


def comparable(text: str) -> Words:
    words = join_numbers(words_of(_SIGN.sub(_MINUS, text)))
    signs, units = listed("consent", "MINUS"), _usual_units()
    return tuple(
        _MINUS if (word,) in signs else units.get(word, word) if is_number(before) else word
        for before, word in pairwise(("", *words))
    )


def changes_number(answer: str, question: str) -> bool:
    return not set(_MARKED_NUMBER.findall(answer)) <= set(_MARKED_NUMBER.findall(question))


def changes_currency(answer: str, question: str) -> bool:
    """A currency's sign is no word, so the grammar alone would take "€150" for the 150 dollars asked."""
    names = merged("consent", "CURRENCIES")
    if not (signs := {sign for sign in names if sign in answer}):
        return False
    roots = stems(words_of(question))
    asked = {
        sign
        for sign, text in names.items()
        if sign in question or Phrases(stems(words_of(name)) for name in split(text)).occur_in(roots)
    }
    return bool(asked) and not signs <= asked


def _keeps_amounts(question: Words, answer: Words) -> bool:
    """Whether each repeated number has its sign, and no currency is new: 150元 is not 150美元."""
    asked, said = _signed(question), _signed(answer)
    if any((number, not is_negative) in asked for number, is_negative in said - asked):
        return False
    units = listed("consent", "CURRENCY_UNITS")
    asked_units, said_units = (
        {words[start:end] for start, end in units.spans(words)} for words in (question, answer)
    )
    return not asked_units or said_units <= asked_units


def _signed(words: Words) -> set[tuple[str, bool]]:
    return {(word, before == _MINUS) for before, word in pairwise(("", *words)) if is_number(word)}


def _adds_a_thing(answer: Words) -> bool:
    """Whether the answer is like "yes, and the flight", which asks for more than any one question did."""
    words = listed("tools", "DETERMINERS").removed_from(bare(answer))
    things = listed("tools", "THINGS")
    return any(
        things.ends(words, end) or any(map(is_number, words[end : end + 1]))
        for _, end in listed("consent", "AND").spans(words)
    )


def _roles(words: Words) -> set[tuple[str, str]]:
    """Each content word with the preposition that governs it, if any."""
    roles, role = set(), ""
    words = listed("tools", "DETERMINERS").removed_from(words)
    for at, word in enumerate(words):
        if (word,) in listed("consent", "ROLES"):
            role = word
        elif (word,) in listed("consent", "LINKS") or not bare([word]):
            role = ""
        elif role and any(phrases.ends(words, at) for phrases in verbs().values()):
            role = ""  # in 从储蓄卡转账150元, the verb ends the source
        else:
            roles.add((word, role))
    return roles


def _listed_together(words: Words) -> Iterator[tuple[str, str]]:
    for first, link, second in zip(words, words[1:], words[2:], strict=False):
        if (link,) in listed("consent", "AND") or (link == PAUSE and is_number(first) and is_number(second)):
            yield first, second


def _counted(words: Words) -> set[tuple[str, str]]:
    """Each number with the word after it, as in "2 people"."""
    links = listed("consent", "LINKS")
    pairs = pairwise(words)
    return {
        (number, unit)
        for number, unit in pairs
        if is_number(number) and bare([unit]) and (unit,) not in links
    }


@cache
def _usual_units() -> dict[str, str]:
    return {word: unit for unit, words in merged("consent", "SAME_UNITS").items() for word in split(words)}


@cache
def _small_words(topic_name: str, constant: str) -> list[Words]:
    return [words_of(entry) for entry in entries(topic_name, constant)]


def _is_participle(word: str, action: str) -> bool:
    """Whether the word is like "cancelled" in "I want it cancelled"."""
    return (word.endswith(_participle_endings()) or word in merged("tools", "IRREGULAR")) and stem(
        word
    ) in _roots(action)


@cache
def _participle_endings() -> tuple[str, ...]:
    return tuple(entries("tools", "PARTICIPLE_ENDINGS"))


@cache
def _roots(action: str) -> Words:
    return stems(split(merged("tools", "ACTIONS")[action]))
