"""Looking for the gate's word lists in folded text, and cutting it into sentences, clauses and items."""

import re
from typing import NamedTuple

from earguard.core.text.matching.matcher import Matcher
from earguard.core.text.packs.vocabulary import Vocabulary

# The stop after a list item's number ends no sentence.
_SENTENCE_BREAK = re.compile(r"[.!?;。](?<!\n\d\.)(?!\w\.)")
_CLAUSE_BREAK = re.compile(r"[,:—\n¿¡]")
_ITEM_BREAK = f"{_SENTENCE_BREAK.pattern}|{_CLAUSE_BREAK.pattern}|、|{{gate.JOINERS}}"


class Mention(NamedTuple):
    """A thing's name in a reply, with the words around it. All but `raw` is folded."""

    before: str
    name: str = ""
    rest: str = ""  # to the end of the sentence, or 60 characters; "" until that much has come
    caller_words: str = ""
    raw: str = ""  # `before`, `name` and `rest` as they were written


class Cues(dict[str, Matcher]):
    """`cues["FORMS PLACES"]` is the matcher of those lists of gate.toml. Get it as `vocabulary[Cues]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def __missing__(self, names: str) -> Matcher:
        return self.setdefault(names, self.vocabulary[" ".join(f"gate.{name}" for name in names.split())])

    def within(self, names: str, text: str) -> bool:
        return self[names].search(text) is not None

    def opens(self, names: str, text: str) -> bool:
        return self[names].match(text.lstrip()) is not None

    def closes(self, names: str, text: str) -> bool:
        return self[names].ending(text.rstrip(" \t\r\n(*")) is not None

    def is_polite(self, raw: str) -> bool:
        """Whether a text has a form of "you" that is kept for customers, and that folding loses."""
        return any(word in raw for word in self.vocabulary.arrays("gate.POLITE_YOU"))

    def is_negated(self, clause: str) -> bool:
        return self.within("NEGATIONS", self["NOT_NEGATIONS"].sub("", clause))

    def listed(self, text: str) -> list[str]:
        """The items of a list: "your name" and "your" in "your name and your"."""
        return self.vocabulary[_ITEM_BREAK].split(text)


def last_sentence(text: str) -> str:
    return _SENTENCE_BREAK.split(text)[-1]


def first_clause(text: str) -> str:
    return _CLAUSE_BREAK.split(text)[0]


def last_clause(text: str) -> str:
    return _CLAUSE_BREAK.split(text)[-1]
