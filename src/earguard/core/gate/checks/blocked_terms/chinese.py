"""Finding blocked terms in Chinese, which has two scripts, many characters to a sound, and no spaces."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

from earguard.core.gate.check import WAIT, Ruling
from earguard.core.gate.context import ReplySoFar
from earguard.core.gate.prefilter import Opening
from earguard.core.replies import Reason
from earguard.core.text.characters import HAN, INVISIBLE, fold
from earguard.data import read_toml
from earguard.data.mandarin import DICTIONARY_WORDS, mandarin

_GAP = re.compile(rf"[\s*·_.{INVISIBLE}-]{{0,3}}")
# The characters on either side that decide where the words are.
_CHARS_BEFORE, _CHARS_AFTER = 8, 3
_BEFORE, _AFTER = re.compile(rf"[{HAN}]*\Z"), re.compile(f"[{HAN}]{{0,{_CHARS_AFTER}}}")
# Chance rarely gives three syllables a term's sounds, or four characters its spelling.
_TELLING_SOUNDS, _TELLING_CHARS = 3, 4
# Characters that meet more often than this, as 见人 do, are taken at their word.
_USUAL = 100
_ABOVE_CHANCE = 3


class _Term(NamedTuple):
    text: str
    reading: list[str]


class ChineseTerms:
    def __init__(self, terms: Iterable[str]) -> None:
        self._mandarin = known = mandarin()
        texts = {known.simplified(term.replace(" ", "")) for term in terms}
        lists = read_toml("chinese_terms.toml")
        self._particles = lists["PARTICLES"]
        for insult, disguises in lists["RESPELLINGS"].items():
            for text in [text for text in texts if insult in text]:
                texts |= {text.replace(insult, disguise) for disguise in disguises.split(", ")}
        # A character's sound is its usual one, without the tone, even in a term that reads it otherwise.
        self._terms = defaultdict[tuple[str, ...], list[_Term]](list)
        for text in sorted(texts):
            term = _Term(text, known.reading_of(text))
            for sounds in {tuple(map(fold, each)) for each in (map(known.syllable, text), term.reading)}:
                self._terms[sounds].append(term)
        self._beginnings = {sounds[:end] for sounds in self._terms for end in range(1, len(sounds) + 1)}
        # Load the dictionary before a reply needs it. A long term does only at a rare homophone.
        if min(map(len, texts)) < _TELLING_CHARS:
            known.is_word("")
        # Only for the characters that sound like some part of a term. Any other stands for itself.
        wanted = {sound for sounds in self._terms for sound in sounds}
        self._sounds = {
            character: sound
            for syllable, characters in known.characters.items()
            if (sound := fold(syllable)) in wanted
            for character in characters
        }

    def openings(self) -> list[Opening]:
        first = {sounds[0] for sounds in self._terms}
        characters = {*self._sounds, *(term.text[0] for each in self._terms.values() for term in each)}
        return [Opening(each, is_whole_word=False) for each in characters if self._sound(each) in first]

    def _sound(self, character: str) -> str:
        return self._sounds.get(character, character)

    def ruling(self, reply: ReplySoFar, start: int) -> Ruling:
        folded, position = reply.folded, start
        written, sounds = "", tuple[str, ...]()
        while position < len(folded):
            if (sounds := (*sounds, self._sound(folded[position]))) not in self._beginnings:
                return None
            written += self._mandarin.simplified(folded[position])
            for term in self._terms.get(sounds, ()):
                if self._stands_for(written, term) and (
                    ruling := self._in_context(written, term, reply, start, position + 1)
                ):
                    return ruling
            position = _end_of(_GAP, folded, position + 1)
        return WAIT

    def _stands_for(self, written: str, term: _Term) -> bool:
        """Two syllables are a homophone only with the term's tones, and if they mean nothing as written."""
        known = self._mandarin
        if written == term.text or len(written) >= _TELLING_SOUNDS:
            return True
        has_tones = all(
            each == meant or each in known.characters.get(syllable, "")
            for each, meant, syllable in zip(written, term.text, term.reading, strict=True)
        )
        return (
            len(written) > 1
            and has_tones
            and not known.is_word(written)
            and known.usualness(written) <= _USUAL
        )

    def _in_context(self, written: str, term: _Term, reply: ReplySoFar, start: int, end: int) -> Ruling:
        """Its characters don't count if they belong to the words on either side, as in 路口交通."""
        known, is_exact = self._mandarin, written == term.text
        if is_exact and len(written) >= _TELLING_CHARS:
            return Reason.MODERATION
        after = reply.folded[end : _end_of(_AFTER, reply.folded, end)]
        if len(after) < _CHARS_AFTER and end + len(after) == len(reply.folded):
            return WAIT
        before = _BEFORE.findall(reply.before(start, _CHARS_BEFORE))[0]
        text = known.simplified(before + written + after)
        first, last = len(before), len(before) + len(written)
        edges = [0, *accumulate(map(len, known.words_in(text)))]
        around = [
            (left, at, right) for left, right in pairwise(edges) for at in (first, last) if left < at < right
        ]
        if not (joined := [each for each in around if not is_exact or self._is_joined(text, *each)]):
            return Reason.MODERATION
        # It may be the stem of one longer word, as in 赌博机, unless that word has other parts.
        may_be_stem = len(written) > 1 and (known.is_word(written) or after[:1] in self._particles)
        is_stem = is_exact and may_be_stem and not any(first < edge < last for edge in edges)
        parts = (text[left : at + 1] if at == first else text[at - 1 : right] for left, at, right in joined)
        return Reason.MODERATION if is_stem and not any(map(known.is_word, parts)) else None

    def _is_joined(self, text: str, left: int, at: int, right: int) -> bool:
        """The dictionary also lists words that merely often meet, such as 想去."""
        if self._mandarin.is_word(text[at - 1 : at + 1]):
            left, right = at - 1, at + 1
        usualness = self._mandarin.usualness
        by_chance = usualness(text[left:at]) * usualness(text[at:right]) / DICTIONARY_WORDS
        return usualness(text[left:right]) > _ABOVE_CHANCE * by_chance


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
