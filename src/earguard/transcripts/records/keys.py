"""What a JSON key or a column's title says about the values under it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from earguard.core.text.characters import fold
from earguard.core.text.packs.language import REFERENCE
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_words

_MARKS = re.compile(r"[\W_]+")
_MOST_KEYS = 4096


class Key(NamedTuple):
    """The English pack's transcripts.toml explains the lists that these come from."""

    # In snake case, which is how the core knows a key from a question.
    name: str = ""
    is_speech: bool = True
    is_form: bool = False
    is_guesses: bool = False
    is_words: bool = False
    is_role: bool = False
    is_tokens: bool = False
    is_measure: bool = False


class Keys:
    def __init__(self, languages: Sequence[str]) -> None:
        # Programs write their keys in English, whatever was spoken.
        self._vocabularies = [vocabulary_of([code]) for code in {REFERENCE, *languages}]
        self.read = lru_cache(_MOST_KEYS)(self._read)

    def _read(self, written: str, above: str = "") -> Key:
        """`above` is the name of the key that holds this one."""
        words = [fold(word) for word in key_words(_MARKS.sub(" ", written))]
        name, last = "_".join(words), words[-1] if words else ""
        if above and name in self._listed("EMPTY"):
            return self.read(above)
        if above and name in self._listed("PART"):
            return Key(f"{above}_{name}", is_speech=False)
        forms = self._listed("FORM")
        return Key(
            name,
            is_speech=(self._listed("SPEECH") | forms).issuperset(words),
            is_form=not forms.isdisjoint(words),
            is_guesses=last in self._listed("GUESS"),
            is_words=last in self._listed("WORD"),
            is_role=name in self._listed("ROLE"),
            is_tokens=name in self._listed("TOKEN"),
            is_measure=last in self._listed("MEASURE"),
        )

    def _listed(self, name: str) -> frozenset[str]:
        return frozenset().union(*(each.words(f"transcripts.{name}_KEYS") for each in self._vocabularies))
