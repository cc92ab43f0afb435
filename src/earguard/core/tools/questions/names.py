"""What the name of an argument or of a record's field shows about its value."""

import re

from earguard.core.text.characters import fold
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import Terms, terms_of
from earguard.core.text.tokens import key_words

_LINE_NUMBER = re.compile(r"(?<=address)(?:_?line)?_?\d$")


class Name:
    """`noun` is its words without those that only mark an id or a direction: "account" in to_account_id."""

    def __init__(self, key: str, vocabulary: Vocabulary) -> None:
        self.key, self._vocabulary = key, vocabulary
        self.words = key_words(_LINE_NUMBER.sub("", key))
        self._endings = {fold(" ".join(self.words[-count:])) for count in (1, 2, 3)}
        self.is_id = self.ends_in("tools.ID_NAMES", "questions.ID_ENDINGS")
        noun = self.words[:-1] if self.is_id else self.words
        directions = vocabulary.keys_by_phrase("questions.DIRECTIONS")
        self.direction = directions.get(fold(noun[0]), "") if noun else ""
        self.noun = noun[1:] if self.direction else noun

    def ends_in(self, *lists: str) -> bool:
        return not self._endings.isdisjoint(self._vocabulary.words(*lists))

    def is_one_of(self, *lists: str) -> bool:
        return fold(" ".join(self.noun)) in self._vocabulary.words(*lists)

    def without(self, *lists: str) -> tuple[str, ...]:
        return tuple(word for word in self.words if fold(word) not in self._vocabulary.words(*lists))

    @property
    def is_person(self) -> bool:
        return any(fold(word) in self._vocabulary.words("questions.PERSONS") for word in self.noun[-1:])

    @property
    def roots(self) -> Terms:
        return terms_of(" ".join(self.noun), self._vocabulary).stems()
