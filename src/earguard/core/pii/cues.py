"""What the words around a number, and the question before it, say that it is."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from earguard.core.pii.kinds import BLANK, Custom, Kind
from earguard.core.pii.words import either, field_words, keyed, listed, with_plurals
from earguard.core.text.folding import fold

# Cues for a number that is not personal, and for the last digits of one that is.
OTHER, ENDING = "other", "ending"


class Cue(NamedTuple):
    kind: str
    # It names the kind ("phone"), rather than suggesting it ("call"). For OTHER: it plainly labels the number.
    firm: bool
    # How many words that aren't glue lie between it and the number.
    distance: int


_Index = dict[str, list[tuple[list[str], str, bool]]]

_WORD = re.compile(r"[a-z]+|[0-9]+|[.?!。\n#]|[^\W_]")
_SENTENCE = re.compile(r"[^.?!。\n]+")
_REACH, _REACH_AFTER, _QUESTION_REACH = 72, 28, 240
_FARTHEST = 9
# A long cue is known by its last letters, since recognisers garble the start: "orthenticator".
_STEM = 9
_LABELS = frozenset(listed("LABELS"))
_GLUE = frozenset(word for phrase in listed("GLUE") for word in _WORD.findall(phrase)) | _LABELS
_COPULA = re.compile(rf"[ ,]*{either(listed('COPULAS'))}([^0-9,.?!。{BLANK}]*)")
_UNIT = re.compile(rf"[ -]?{either(with_plurals(listed('UNITS')))}")
_LIST_JOINT = re.compile(rf"[ ,、/;]{{0,3}}{either(listed('SEPARATORS'))}?[ ,]{{0,2}}")
_QUANTIFIERS = tuple(f" {word} " if word.isascii() else word for word in listed("QUANTIFIERS"))


def _index(entries: list[tuple[str, str, bool]]) -> _Index:
    """Phrases by their last word, the longest first. Of two equal ones, the earlier wins."""
    index: _Index = {}
    for phrase, kind, firm in entries:
        for form in with_plurals([phrase]):
            if words := _WORD.findall(form):
                index.setdefault(words[-1], []).append((words, kind, firm))
        if phrase.isalpha() and len(phrase) > _STEM + 2 and kind != OTHER:
            index.setdefault(phrase[-_STEM:], []).append(([phrase], kind, firm))
    for phrases in index.values():
        phrases.sort(key=lambda entry: -len(entry[0]))
    return index


_ENTRIES = [
    *[(phrase, Kind(kind), True) for kind, phrases in keyed("CUES") for phrase in phrases],
    *[(phrase, Kind(kind), False) for kind, phrases in keyed("HINTS") for phrase in phrases],
    *[(phrase, OTHER, False) for phrase in listed("OTHER_CUES")],
    *[(phrase, ENDING, True) for phrase in listed("ENDING_CUES")],
]
_BUILT_IN = _index(_ENTRIES)


@lru_cache(maxsize=8)
def _index_with(custom_cues: tuple[tuple[str, str], ...]) -> _Index:
    return _index([*((fold(cue), kind, True) for kind, cue in custom_cues), *_ENTRIES])


def _cues_in(text: str, index: _Index, farthest: int = _FARTHEST) -> Iterator[Cue]:
    """The cues in `text`, from its end backwards."""
    words = _WORD.findall(text)
    end, distance, labelled = len(words), 0, False
    while end and distance <= farthest:
        word = words[end - 1]
        for phrase, kind, firm in index.get(word) or index.get(word[-_STEM:], ()):
            if len(phrase) == 1 or words[max(0, end - len(phrase)) : end] == phrase:
                if kind == OTHER:
                    firm = labelled or word in _LABELS or end == len(words)
                yield Cue(kind, firm, distance)
                end -= len(phrase)
                distance += 1
                break
        else:
            end -= 1
            distance += word not in _GLUE
        labelled = word in _LABELS


class Context:
    """A folded text, with what was asked before it."""

    def __init__(self, text: str, asked: str, custom: Custom) -> None:
        self.text = text
        self.custom = {name.upper(): kind for name, kind in custom.items()}
        # The kind of the value just found: in a list of phone numbers only the first has a cue.
        self.last_kind = ""
        self._asked = asked
        cues = tuple((name, cue) for name, kind in self.custom.items() for cue in kind.cues) if custom else ()
        self._index = _index_with(cues) if cues else _BUILT_IN

    def before(self, start: int, floor: int = 0) -> Iterator[Cue]:
        """Nearest first, back to `floor` or to the last value that was hidden."""
        if floor and self.last_kind == Kind.PHONE and _LIST_JOINT.fullmatch(self.text, floor, start):
            return iter([Cue(Kind.PHONE, False, 0)])
        return _cues_in(self.text[max(floor, start - _REACH) : start].rpartition(BLANK)[2], self._index)

    def after(self, end: int) -> list[Cue]:
        """As in "4829 is the code"."""
        clause = _COPULA.match(self.text, end, end + _REACH_AFTER)
        return [cue._replace(distance=1) for cue in _cues_in(clause[1], self._index)] if clause else []

    @cached_property
    def asked(self) -> list[Cue]:
        """What the JSON key names, or else the last sentence of the question that has any cue."""
        if field := field_words(self._asked):
            cues = [cue for cue in _cues_in(field, self._index) if cue.firm or cue.kind == OTHER]
            return [cue._replace(firm=True) for cue in cues[:1]]
        for sentence in reversed(_SENTENCE.findall(fold(self._asked[-_QUESTION_REACH:]))):
            # The added word keeps "help with your booking" from labelling the answer.
            if cues := [Cue(kind, firm, 0) for kind, firm, _ in self._all_cues(sentence + " a")]:
                return sorted(cues, key=lambda cue: (cue.kind != ENDING, not cue.firm, cue.kind == OTHER))
        return []

    def _all_cues(self, sentence: str) -> Iterator[Cue]:
        return _cues_in(sentence, self._index, farthest=_QUESTION_REACH)

    def unit_follows(self, end: int) -> bool:
        return _UNIT.match(self.text, end) is not None

    def quantifier_precedes(self, start: int) -> bool:
        return f" {self.text[max(0, start - 12) : start]}".endswith(_QUANTIFIERS)


def is_cue(word: str) -> bool:
    return any(_cues_in(word, _BUILT_IN))
