"""What OpenCC, pypinyin and jieba know of Chinese. They are slow to load, so nothing does until it must."""

from functools import cache

# The size of the text in which jieba counted its words.
DICTIONARY_WORDS = 60_000_000


class Mandarin:
    def __init__(self) -> None:
        import opencc
        import pypinyin
        import rjieba
        from pypinyin.pinyin_dict import pinyin_dict

        self._pinyin, self._jieba = pypinyin, rjieba
        characters = list(map(chr, pinyin_dict))
        plain = opencc.OpenCC("t2s").convert("\n".join(characters)).split("\n")
        self._simplified = str.maketrans(dict(zip(characters, plain, strict=True)))
        # Each character's most usual reading, with its tone mark.
        self.readings: dict[str, str] = {chr(code): all_.split(",")[0] for code, all_ in pinyin_dict.items()}

    def simplified(self, text: str) -> str:
        """One character for each of `text`."""
        return text.translate(self._simplified)

    def reading_of(self, phrase: str) -> list[str]:
        """One syllable for each character. Any that isn't Chinese stands for itself."""
        syllables = self._pinyin.lazy_pinyin(phrase, self._pinyin.Style.TONE, errors="ignore")
        return [syllables.pop(0) if syllables and each in self.readings else each for each in phrase]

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
