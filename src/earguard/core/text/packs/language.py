"""A language pack: the word lists and sentences in one folder of `earguard/data`, checked on loading."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from string import ascii_lowercase
from typing import Any, Literal

import msgspec

from earguard.core.text.characters import fold
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.tokens import tokens_of
from earguard.data import DataError, read_pack

DEFAULT_LANGUAGES = ("en", "zh")
# Its files hold and explain every entry that a pack may have.
REFERENCE = "en"
_WORD = re.compile("[a-z']+")

Script = Literal["Latin", "Han"]
_TYPE_NAMES = {
    str: "a string",
    list: "an array",
    dict: "a table",
    int: "a whole number",
    bool: "true or false",
}


class _Description(msgspec.Struct, rename="upper", forbid_unknown_fields=True):
    """A pack's language.toml."""

    script: Script
    chars_per_second: int
    is_scored: bool = False
    borrows: list[str] = []
    everyday_words: str = ""
    shared_words: str = ""


class Language:
    """Its entries have names such as "pii.UNITS": the file's topic, and the key in that file."""

    def __init__(self, code: str, topics: dict[str, dict[str, Any]]) -> None:
        try:
            description = msgspec.convert(topics["language"], _Description)
        except msgspec.ValidationError as error:
            raise DataError(f"data/{code}/language.toml: {error}") from None
        self.code, self.script, self.is_scored = code, description.script, description.is_scored
        self.chars_per_second, self.borrows = description.chars_per_second, tuple(description.borrows)
        self.entries = {f"{topic}.{key}": value for topic in topics for key, value in topics[topic].items()}
        if code != REFERENCE:
            for name, fault in self._faults(language(REFERENCE).entries):
                topic, _, key = name.partition(".")
                raise DataError(f"data/{code}/{topic}.toml: {key} {fault}")

    def __getitem__(self, name: str) -> Any:
        """An entry that earguard speaks from. English stands in for one that the pack leaves out."""
        return self.entries[name] if name in self.entries else language(REFERENCE).entries[name]

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word in its lists and sentences."""
        tables = (entry.values() if isinstance(entry, dict) else [entry] for entry in self.entries.values())
        texts = (text for table in tables for text in table if isinstance(text, str))
        return frozenset(filter(_WORD.fullmatch, tokens_of(fold(" ".join(texts)))))

    @cached_property
    def telling_words(self) -> frozenset[str]:
        """Those that tell it from the languages that it borrows from. Letters don't: all spell with them."""
        others = [language(code).words for code in self.borrows]
        words = self.words.union(phrases_of(self["language.EVERYDAY_WORDS"]))  # which may be marks
        return words.difference(ascii_lowercase, phrases_of(self["language.SHARED_WORDS"]), *others)

    @cached_property
    def value_words(self) -> frozenset[str]:
        """The telling words with which personal data is said: numbers, at signs and cues of one word."""
        rows = [*self["numbers.NUMBERS"].values(), *self["pii.CUES"].values(), self["pii.AT_SIGNS"]]
        return self.telling_words.intersection(phrases_of("\n".join(rows)))

    def _faults(self, reference: dict[str, Any]) -> Iterator[tuple[str, str]]:
        for name, value in self.entries.items():
            if name not in reference:
                yield name, "is no entry of the English file"
            elif type(value) is not type(reference[name]):
                yield name, f"must be {_TYPE_NAMES[type(reference[name])]}"
        for name in reference:
            if name.startswith("phrases.") and not self.entries.get(name):
                yield name, "is missing"


@cache
def language(code: str) -> Language:
    return Language(code, read_pack(code))


def phrase(key: str, code: str) -> str:
    """One of the sentences that earguard itself says."""
    text: str = language(code)[f"phrases.{key}"]
    return text
