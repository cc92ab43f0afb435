"""How words sound, roughly, so that a recogniser's misspelling can be known without a list of them."""

import re

from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.numerals.words import NUMBER, SOUNDALIKE, ZERO, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

# Recognisers confuse all vowels, the nasals, and each voiced consonant with its voiceless twin.
_CLASSES = str.maketrans("eiouyhwbdgjcqvzm", "aaaaaaaptkkkkfsn", " ',.-")
_REPEATED = re.compile(r"(.)(?=\1)")
# A cue this long is still known with one sound wrong, lost or added.
_LONG_CUE = 8
_CUE_REACH, _LONGEST_DIGIT = 32, 6


class Sounds:
    """Use it as `vocabulary[Sounds]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._respellings = [(re.compile(old), new) for old, new in vocabulary.arrays("pii.RESPELLINGS")]
        self._everyday, numbers = vocabulary.words("pii.COMMON_WORDS"), vocabulary[number_words]
        self._meanings = numbers.meanings
        self._digits = {w: d for w, d in numbers.with_role(NUMBER, SOUNDALIKE, ZERO).items() if len(d) == 1}
        said = numbers.openers | vocabulary.words("numbers.FILLERS", "pii.LOST_ZEROS")
        self._number_sounds = {self._sound_of(word) for word in said if word.isalpha()}
        self._long_sounds = tuple(s for s in map(self._sound_of, numbers.with_role(NUMBER)) if len(s) >= 4)
        cues = {kind: phrases_of(listed) for kind, listed in vocabulary.table("pii.CUES_BY_SOUND").items()}
        self._cues = {kind: re.compile("|".join(map(self._backwards, said))) for kind, said in cues.items()}

    def _sound_of(self, words: str) -> str:
        """The same for "my mobile is" and "mymobilis"."""
        for written, said in self._respellings:
            words = written.sub(said, words)
        return _REPEATED.sub("", words.translate(_CLASSES))

    def _backwards(self, cue: str) -> str:
        """A pattern for a cue, read back from its number. Its first and last sounds must be right."""
        sound = self._sound_of(cue)[::-1]
        inner = range(1, len(sound) - 1) if len(sound) >= _LONG_CUE else ()
        return "|".join(f"{sound[:at]}.?{sound[at + skip :]}" for at in inner for skip in (0, 1)) or sound

    def kinds_introduced(self, before: str) -> list[str]:
        """The kinds whose introduction the end of `before` sounds like."""
        backwards = self._sound_of(before[-_CUE_REACH:])[::-1]
        return [kind for kind, cue in self._cues.items() if cue.match(backwards)]

    def is_like_digits(self, word: str) -> bool:
        """As "mine", "ae" and "seventry" are."""
        if len(word) <= 2 or self._meanings.get(word, (NUMBER,))[0] == SOUNDALIKE:
            return True
        sound = self._sound_of(word)
        return sound in self._number_sounds or sound.startswith(self._long_sounds)

    def misheard_digits(self, word: str) -> str:
        """The digits that a recogniser wrote as another word, or ran together ("fournine", "forto")."""
        if word in self._meanings:
            role, digits = self._meanings[word]
            return digits if role in (SOUNDALIKE, ZERO) else ""
        if word in self._everyday or len(word) < 4:
            return ""
        # The digits of each beginning of the word that can be read as digits.
        readings = {0: ""}
        for start in filter(readings.__contains__, range(len(word))):
            for end in range(start + 2, min(len(word), start + _LONGEST_DIGIT) + 1):
                if digit := self._digits.get(word[start:end]):
                    readings.setdefault(end, readings[start] + digit)
        return readings.get(len(word), "")
