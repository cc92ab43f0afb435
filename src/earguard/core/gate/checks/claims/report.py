"""What a clause that has the form of a report says: who acted, with which verb, and on what."""

from functools import cached_property
from itertools import chain

from earguard.core.gate.checks.claims.actions import Action
from earguard.core.gate.checks.claims.form import Clause, Form
from earguard.core.gate.checks.claims.verbs import Verbs
from earguard.core.text.characters import fold, has_han
from earguard.core.text.packs.vocabulary import Vocabulary

# Words that begin alike for so long count as one.
_STEM_CHARS, _HAN_STEM_CHARS = 5, 2
# The longest topic of a brief report, in Han characters, and how many of those a word counts for.
_BRIEF_CHARS, _WORD_CHARS = 7, 2


class Report:
    def __init__(self, clause: Clause, score: float, before: str, vocabulary: Vocabulary) -> None:
        """`before` is the folded reply up to the clause."""
        self._clause, self._before, self._vocabulary = clause, before, vocabulary
        self.said, self.score = fold(clause.raw), score
        # Folding loses the polite 您, which tells service from talk between friends.
        self.is_serving = bool(vocabulary["claims.SERVING"].search(f"{self.said} {clause.raw}"))
        self._is_for_you = self.is_serving and self.has("FAMILIES.FOR_YOU")
        self.is_own = self._is_for_you or self.has("OWN")
        # "All set" sets nothing.
        self._verbs = vocabulary["claims.FAMILIES.DONE claims.FAMILIES.X"].sub(" ", self.said)

    def has(self, entry: str) -> bool:
        return bool(self._vocabulary[f"claims.{entry}"].search(self.said))

    @property
    def is_aside(self) -> bool:
        """Whether it tells of what needs no tool, or is part of a read-back: "$205, charged to your Visa"."""
        if self.has("TALK") or self.has("OTHERS"):
            return True
        vocabulary, clause = self._vocabulary, self._clause
        is_listed = vocabulary["claims.READ_BACKS"].search(self._before + self.said[:3])
        is_added = not self.has("FAMILIES.IS") and vocabulary["claims.DESCRIBED"].search(clause.lead)
        return bool(is_listed or is_added or clause.closing == ":") and not self.has("TENSED")

    def has_verb(self, action: Action) -> bool:
        """One character is part of too many other words, unless the clause is about the action."""
        verbs = action.report.findall(self._verbs)
        return any(len(verb) > 1 for verb in verbs) or (bool(verbs) and self.is_about(action))

    def names(self, action: Action) -> int:
        """How many of the action's verb and its noun it has."""
        if self.has_verb(action):
            return 1 + bool(action.nouns.search(action.report.sub(" ", self._verbs)))
        return int(bool(action.nouns.search(" ".join(self._topic) or self._verbs)))

    def is_on(self, action: Action) -> bool:
        return bool(action.things.search(self.said))

    def is_about(self, action: Action, matter: str = "") -> bool:
        """Whether its topic is the action, something in the folded `matter`, or nothing in particular."""
        topic = " ".join(self._topic)
        # A Mandarin noun may hold a verb's character, which its topic lacks.
        whole = self.said if has_han(topic) else topic
        if not topic or action.things.search(whole) or action.nouns.search(topic):
            return True
        return any(stem in matter for word in self._topic for stem in _stems(word))

    def echoes(self, result: str, action: Action) -> bool:
        """Whether a result has its verb or its topic, other than the action's own thing."""
        topic = (
            word for word in self._topic if not (action.things.search(word) or action.nouns.search(word))
        )
        return any(each in f" {result}" for each in (*self.telling_words, *chain(*map(_stems, topic))))

    @property
    def has_any_verb(self) -> bool:
        """Whether it has a verb of any action that the packs know."""
        return bool(self._vocabulary[Verbs].any_report.search(self._verbs))

    @property
    def is_deed(self) -> bool:
        """Whether it briefly tells of an action, or of one that was done for the caller."""
        size = sum(len(word) if has_han(word) else _WORD_CHARS for word in self._topic)
        is_brief = self.is_serving or size <= _BRIEF_CHARS
        return is_brief and (self.has_any_verb or self.has("FAMILIES.DONE") or self._is_for_you)

    @property
    def has_other_verb(self) -> bool:
        """Whether it tells what happened, and not just that something is complete."""
        rest = self._vocabulary["claims.COMPLETING claims.HANDED_IN"].sub(" ", self._verbs)
        return bool(self._vocabulary["claims.TELLING_WORDS"].search(rest))

    @property
    def telling_words(self) -> list[str]:
        return self._vocabulary["claims.TELLING_WORDS"].findall(self.said)

    @cached_property
    def _topic(self) -> list[str]:
        return self._vocabulary[Form].topic(self._clause.raw)


def _stems(word: str) -> list[str]:
    if has_han(word):
        return [word[at : at + _HAN_STEM_CHARS] for at in range(max(len(word) - 1, 1))]
    return [f" {word.removesuffix('s')[:_STEM_CHARS]}"]
