"""Which JSON keys and columns hold speech, and how. What any other key means is for the core to say."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from earguard.core.pii.cues import CueReader
from earguard.core.text.characters import fold
from earguard.core.text.packs.language import REFERENCE
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_phrase, key_words

_MOST_KEYS, _NEAREST_KEYS, _LONGEST_INDEX = 4096, 4, 6


class Key(NamedTuple):
    """The English pack's transcripts.toml explains the lists that these come from."""

    # As they are written, from the top down.
    path: tuple[str, ...] = ()
    name: str = ""
    is_speech: bool = True
    may_be_speech: bool = False
    is_form: bool = False
    is_guesses: bool = False
    is_words: bool = False
    is_role: bool = False
    is_tokens: bool = False


class Keys:
    def __init__(self, languages: Sequence[str]) -> None:
        # Programs write their keys in English, whatever was spoken.
        self._vocabularies = [vocabulary_of([code]) for code in dict.fromkeys([REFERENCE, *languages])]
        self.read = lru_cache(_MOST_KEYS)(self._read)

    def has_cue(self, written: str) -> bool:
        words = key_phrase(written)
        return any(each[CueReader].has_cue(words) for each in self._vocabularies)

    def _read(self, written: str, above: Key | None = None) -> Key:
        # A data frame writes a column as an object whose keys are the rows' numbers.
        if above and written.isdigit() and len(written) <= _LONGEST_INDEX:
            return above
        path = (*above.path[1 - _NEAREST_KEYS :], written) if above else (written,)
        words = [fold(word) for word in key_words(written)]
        name, last = "_".join(words), words[-1] if words else ""
        if above and above.name and above.is_speech and name in self._listed("fields.EMPTY"):
            return above
        forms = self._listed("transcripts.FORM_KEYS")
        speech = self._listed("transcripts.SPEECH_KEYS") | forms
        single = self._listed("transcripts.WORD_KEYS")
        return Key(
            path,
            name,
            is_speech=speech.issuperset(words),
            may_be_speech=last in speech and last not in single,
            is_form=not forms.isdisjoint(words),
            is_guesses=last in self._listed("transcripts.GUESS_KEYS"),
            is_words=last in single,
            is_role=name in self._listed("transcripts.ROLE_KEYS"),
            is_tokens=name in self._listed("transcripts.TOKEN_KEYS"),
        )

    def _listed(self, name: str) -> frozenset[str]:
        return frozenset().union(*(each.words(name) for each in self._vocabularies))
