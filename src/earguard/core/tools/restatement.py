"""What a caller may repeat from a question without changing it."""

from functools import cache
from itertools import pairwise

from earguard.core.tools.actions import first_action, nouns, verbs
from earguard.core.tools.numerals import is_number, join_numbers
from earguard.core.tools.phrase_lists import entries, merged, split
from earguard.core.tools.words import Phrases, Words, bare, listed, phrases_of, stem, stems, words_of


class Asked:
    """The question being answered. With none, any one action on any one thing may be restated."""

    def __init__(self, question: str | None, answer: Words) -> None:
        self.is_known = question is not None
        self.words = listed("consent", "QUESTION_FRAME").removed_from(comparable(question or ""))
        self.action = first_action(self.words if self.is_known else answer)
        if not self.is_known and self.action == "change":
            self.action = None  # "yes, move it" is more likely a correction than a restatement
        self._answer = answer

    def slots(self) -> dict[str, Phrases]:
        """The parts of the consent grammar that depend on the question."""
        if self.action:
            action = verbs()[self.action]
        else:
            action = Phrases([bare(self.words)[:1]])
        done = [(word,) for word in self._answer if self.action and stem(word) in _roots(self.action)]
        return {
            "ACTION": action,
            "ACTION_DONE": Phrases(done),
            "ACTION_NOUN": nouns(self.action) if self.action else _no_phrases(),
            "DETAIL": Phrases(self._details()),
            "DETERMINER": listed("tools", "DETERMINERS"),
        }

    def agrees_with(self, answer: Words) -> bool:
        """Whether each repeated value keeps the role that it has in the question."""
        if not self.is_known:
            numbers = set(filter(is_number, answer))
            names_a_thing = self.action is not None or listed("tools", "THINGS").occur_in(answer)
            return len(numbers) <= (1 if names_a_thing else 0)
        asked, said = _roles(self.words), _roles(answer)
        used_roles = {role for _, role in asked}
        sources = listed("consent", "SOURCE_ROLES")
        for word, role in said:
            roles = {its_role for its_word, its_role in asked if its_word == word}
            only_a_source = roles and all((its_role,) in sources for its_role in roles)
            if roles and role not in roles and (only_a_source or (role and role in used_roles)):
                return False
        counted = _counted(self.words)
        units = {unit for _, unit in counted}
        return all(pair in counted for pair in _counted(answer) if pair[1] in units)

    def _details(self) -> list[Words]:
        small = [*_small_words("tools", "DETERMINERS"), *_small_words("consent", "LINKS")]
        things = _small_words("tools", "THINGS")
        if not self.is_known:
            numbers = [(word,) for word in self._answer if is_number(word)]
            return [*_small_words("tools", "DETERMINERS"), *things, *numbers]
        # A thing that the question doesn't name may be another thing: "cancel the flight", not the room.
        synonyms = _small_words("tools", "BOOKINGS")
        is_booking = self.action == "book" or Phrases(synonyms).occur_in(self.words)
        own = [(word,) for word in bare(self.words)]
        return [*small, *own, *_small_words("tools", "GENERAL_THINGS"), *(synonyms if is_booking else ())]


def comparable(text: str) -> Words:
    return join_numbers(words_of(text))


def _roles(words: Words) -> set[tuple[str, str]]:
    """Each content word with the preposition that governs it, if any."""
    roles, role = set(), ""
    for word in listed("tools", "DETERMINERS").removed_from(words):
        if (word,) in listed("consent", "ROLES"):
            role = word
        elif (word,) in listed("consent", "LINKS") or not bare([word]):
            role = ""
        else:
            roles.add((word, role))
    return roles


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
def _small_words(topic_name: str, constant: str) -> list[Words]:
    return [words_of(entry) for entry in entries(topic_name, constant)]


@cache
def _roots(action: str) -> Words:
    return stems(split(merged("tools", "ACTIONS")[action]))


@cache
def _no_phrases() -> Phrases:
    return phrases_of([])
