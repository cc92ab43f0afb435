"""Telling the words of a name or a place from everyday ones."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from earguard.core.pii.context import Context
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.data import read_lexicon

WORD = re.compile(r"(?<![a-zß-ɏ0-9])[a-zß-ɏ]{1,30}+(?:(?:-|'(?!s\b))[a-zß-ɏ]{1,30}+){0,30}+(?![0-9])")
CLAUSE_START = re.compile(r"\A|[,.;:?!。、\0]+")
_SENTENCE_START = re.compile(r"(?:\A|[.?!¿¡\n\"])\W*\Z")
_CLAUSE_END = re.compile(r" *(?:[^\w ]|[一-鿿]|\Z)")
_LONG_WORD = 7
_TAKEN_BACK = r"[ ,.—-]*(?:{numbers.CORRECTIONS}[ ,.—-]*){1,3}(?:{pii.COPULAS} )?"
_LEAD = r"(?:[\s,.:!¡…、—-]|{identity.LEADS numbers.FILLERS}){0,40}"


class Word(NamedTuple):
    start: int
    end: int
    text: str
    # It holds a sentence together, and so ends a name or a place.
    is_function: bool
    is_everyday: bool
    is_given_name: bool
    is_surname: bool
    is_capitalised: bool
    # It has a capital that isn't owed to its place in the sentence.
    stands_out: bool

    @property
    def is_listed(self) -> bool:
        return self.is_given_name or self.is_surname

    @property
    def may_be_name(self) -> bool:
        if self.is_function:
            return self.stands_out and self.is_listed
        return self.is_listed or self.stands_out or not self.is_everyday


class Lexicon:
    """Use it as `vocabulary[Lexicon]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.given_names = read_lexicon("given_names") | vocabulary.words("identity.GIVEN_NAMES")
        self.surnames = read_lexicon("surnames") | vocabulary.words("identity.PLAIN_SURNAMES")
        lists = "pii.COMMON_WORDS", "pii.COPULAS", "identity.NOT_NAMES", "identity.TITLES", "identity.STAFF"
        self.functions = vocabulary.words(*lists, "numbers.FILLERS") | vocabulary[number_words].openers
        own = frozenset[str]().union(*(pack.words for pack in vocabulary.packs))
        # With these a caller may be asking for something, or for help.
        self.meaningful = own - self.given_names - self.surnames
        self._everyday = read_lexicon("words") | self.meaningful
        self._endings = tuple(vocabulary.words("identity.WORD_ENDINGS"))

    def is_everyday(self, word: str) -> bool:
        is_built = len(word) > _LONG_WORD and word.endswith(self._endings)
        return word in self._everyday or (
            is_built and not (word in self.given_names or word in self.surnames)
        )


def word_of(found: re.Match[str], context: Context) -> Word:
    lexicon, text, (start, end) = context.vocabulary[Lexicon], found[0], found.span()
    first, _, second = text.partition("-")
    is_contraction = "'" in text[2:] or text.startswith("i'")
    is_function = text in lexicon.functions or is_contraction or bool(second and second in lexicon.functions)
    written = context.raw[start:end]
    is_capitalised = written[0].isupper() and not written.isupper()
    return Word(
        start,
        end,
        text,
        is_function,
        is_function or all(map(lexicon.is_everyday, text.split("-"))),
        first in lexicon.given_names,
        first in lexicon.surnames,
        is_capitalised,
        is_capitalised and not _SENTENCE_START.search(context.raw[max(0, start - 8) : start]),
    )


def words_from(start: int, context: Context) -> Iterator[Word]:
    """The words in a row from `start`, with only a space between them, or the stop of an initial."""
    folded = context.folded
    while found := WORD.match(folded, start):
        yield word_of(found, context)
        is_initial = len(found[0]) == 1 and folded.startswith(". ", found.end())
        start = found.end() + is_initial
        if not folded.startswith(" ", start):
            return
        start += 1 + folded.startswith("  ", start)


def ends_clause(end: int, context: Context) -> bool:
    return _CLAUSE_END.match(context.folded, end, end + 8) is not None


def after_lead(start: int, context: Context) -> int:
    """Past the "um, sure, that would be" with which a value is given."""
    lead = context.vocabulary[_LEAD].match(context.folded, start)
    return lead.end() if lead else start


def taken_back_at(end: int, context: Context) -> int:
    """Where the new wording begins, if a correction follows `end`. Otherwise 0."""
    correction = context.vocabulary[_TAKEN_BACK].match(context.folded, end)
    return correction.end() if correction else 0


def is_for_log(context: Context) -> bool:
    return not context.hide
