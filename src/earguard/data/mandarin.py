"""The sounds, scripts and words of Chinese. jieba's dictionary is large, so it loads only when it must."""

from functools import cache, cached_property
from importlib import import_module
from types import ModuleType

from earguard.data import read_rows

# The size of the text in which jieba counted its words.
DICTIONARY_WORDS = 60_000_000


class Mandarin:
    def __init__(self) -> None:
        self._simplified = str.maketrans(read_rows("simplified"))
        # By each syllable, with its tone mark, the characters that are usually read so.
        self.characters = read_rows("syllables")
        # The phrases in which some character is read otherwise.
        self._readings = read_rows("readings")

    @cached_property
    def _jieba(self) -> ModuleType:
        return import_module("rjieba")

    def simplified(self, text: str) -> str:
        """One character for each of `text`."""
        return text.translate(self._simplified)

    def syllable(self, character: str) -> str:
        """Its usual reading. One that isn't Chinese stands for itself."""
        return next((syllable for syllable, each in self.characters.items() if character in each), character)

    def reading_of(self, phrase: str) -> list[str]:
        """One syllable for each character."""
        reading: list[str] = []
        while rest := phrase[len(reading) :]:
            listed = (self._readings.get(rest[:end]) for end in range(len(rest), 1, -1))
            reading += next(map(str.split, filter(None, listed)), [self.syllable(rest[0])])
        return reading

    def words_in(self, text: str) -> list[str]:
        """Its likeliest division into the dictionary's words and single characters."""
        words: list[str] = self._jieba.cut(text, False)
        return words

    def is_word(self, text: str) -> bool:
        return bool(self._jieba.has_word(text))

    def usualness(self, text: str) -> int:
        """How often jieba counted it, or would have if its words met by chance."""
        return int(self._jieba.suggest_freq(text))


mandarin = cache(Mandarin)
