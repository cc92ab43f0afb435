"""Names that are spelled out, alone or after they were said: "Smith, that's S-M-Y-T-H"."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.words import Lexicon
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import REPEAT, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_GAP = re.compile(r"[ ,.-]{1,3}")
_MOST_LETTERS, _ALIKE = 60, 0.5


class _Letters:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.names = vocabulary.keys_by_phrase("pii.LETTER_NAMES")
        self.repeats = vocabulary[number_words].with_role(REPEAT)
        self.one = vocabulary[
            rf"(?:(?P<repeat>{any_of(self.repeats)}) )?"
            rf"(?P<letter>{any_of(self.names)}|{{pii.SPELLING_ALPHABET}}|(?<![\w'])[a-z](?![\w']))"
            r"(?P<example>,? {pii.SPELLING_LINKS} (?=(?P=letter))[a-z]{3,})?"
        ]


def spelled_at(start: int, context: Context) -> tuple[list[str], int]:
    """The words that are spelled from `start`, and where they end."""
    letters, folded = context.vocabulary[_Letters], context.folded
    said: list[re.Match[str]] = []
    while len(said) < _MOST_LETTERS and (letter := letters.one.match(folded, start)):
        said.append(letter)
        if not (pause := _GAP.match(folded, letter.end())):
            break
        start = pause.end()
    gaps = [folded[one.end() : other.start()] for one, other in pairwise(said)]
    # In "L-E-E, I need a refill", the last is a word.
    is_word = said and said[-1][0] in context.words("pii.LETTER_WORDS")
    if is_word and gaps[1:] and gaps[-1] != gaps[0] and folded.startswith(" ", said[-1].end()):
        said.pop()
    words = [""]
    is_evenly_parted = len(set(gaps)) <= 2 and not any(letter["example"] for letter in said)
    for letter, gap in zip(said, [*gaps[:1], *gaps], strict=False):
        if gap != gaps[0] and is_evenly_parted:
            words.append("")
        name = letters.names.get(letter["letter"], letter["letter"])
        words[-1] += name[0] * int(letters.repeats.get(letter["repeat"], 1))
    words = words if min(map(len, words)) > 1 else ["".join(words)]
    return (words, said[-1].end()) if len(words[0]) > 1 else ([], 0)


def parted(word: str, context: Context) -> list[str]:
    """A given name and a surname that were spelled without a pause."""
    lexicon = context.vocabulary[Lexicon]
    cuts = range(3, len(word) - 2) if word not in lexicon.given_names and word not in lexicon.surnames else ()
    pairs = [[word[:cut], word[cut:]] for cut in cuts]
    fitting = [pair for pair in pairs if pair[0] in lexicon.given_names and pair[1] in lexicon.surnames]
    return fitting[0] if len(fitting) == 1 else [word]


def respelled(said: list[str], spelled: list[str]) -> list[str] | None:
    """The spelling outranks what the recogniser wrote. None if it isn't clear which word it is of."""
    said = list(said)
    for word in spelled:
        plain = ["".join(filter(str.isalpha, fold(each))) for each in said]
        if word in "".join(plain) and not any(each != word == each[:-1] for each in plain):
            continue
        likeness, place = max(
            (SequenceMatcher(None, each, word).ratio(), at) for at, each in enumerate(plain)
        )
        if likeness < _ALIKE or SequenceMatcher(None, "".join(plain), word).ratio() > likeness:
            return None
        said[place] = word
    return said
