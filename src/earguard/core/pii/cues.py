"""What the words around a number, and the question before it, say that it is."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from string import ascii_lowercase

from msgspec import Struct

from earguard.core.languages import gather
from earguard.core.pii.kinds import NO_CUSTOM, Custom, Kind
from earguard.core.pii.spans import BLANK
from earguard.core.pii.words import COMMON_WORDS, either, field_words, keyed, listed, with_plurals
from earguard.core.text.folding import fold

# Cues for a number that is not personal, and for the last digits of one that is.
OTHER, ENDING = "other", "ending"


class Cue(Struct, frozen=True, gc=False):
    kind: str
    # It names the kind ("phone") and doesn't just suggest it ("call"). For OTHER: it labels the number.
    firm: bool
    # How many words that aren't glue lie between it and the number.
    distance: int


class _Node(Struct):
    """A word in a tree of phrases, which are read from their last word backwards."""

    earlier: "_Index"
    # The kind and firmness of the phrase that begins here, if one does.
    cue: tuple[str, bool] | None = None


_Index = dict[str, _Node]


_WORD = re.compile(r"[a-z]+|[0-9]+|\.(?<!\b[a-z]\.)|[?!。\n#]|[^\W_]")
_WORD_OR_CHARACTERS = re.compile(f"([一-鿿]+)|({_WORD.pattern})")
_LATIN = re.compile("[a-z0-9]")
_NO_WORD = re.compile(r"[^\w.?!。\n#]|_")
_CHARACTERS = re.compile("[一-鿿]*")
_SENTENCE = re.compile(r"[^.?!。\n]+")
_REACH, _REACH_AFTER, QUESTION_REACH = 72, 28, 240
_FARTHEST = 9
# A long cue is known by its last letters, since recognisers garble the start: "orthenticator".
STEM = 9
_ABBREVIATIONS = tuple(listed("ABBREVIATIONS"))
_LABELS = frozenset(listed("LABELS"))
_PREPOSITIONS = frozenset(listed("PREPOSITIONS"))
_GLUE = frozenset(word for phrase in listed("GLUE") for word in _WORD.findall(phrase)) | _LABELS
_EMPTY_WORDS = _GLUE.union(
    *map(
        _WORD.findall,
        [
            *listed("ENDING_CUES", "CARRY_ON", "CLOSINGS"),
            *gather("numbers", "FILLERS"),
            *gather("numbers", "CORRECTIONS"),
            ".?!。",
        ],
    )
)
_COPULA = re.compile(rf"[ ,]*{either(listed('COPULAS'))}([^0-9,.?!。{BLANK}]*)")
_CODE_SOURCE = re.compile(rf"[ ,]*{either(listed('CODE_SOURCES'))}")
UNITS = with_plurals(listed("UNITS"))
_UNIT = re.compile(rf"[ -]?{either(UNITS)}")
_LIST_JOINT = re.compile(rf"[ ,、/;]{{0,3}}{either(listed('SEPARATORS'))}?[ ,]{{0,2}}")
_ENDING = re.compile(
    either([cue.replace(" ", "") for cue in listed("ENDING_CUES")], whole=False, gap=r"[\W_]*+")
)
_WHICH = re.compile(either(listed("QUESTION_WORDS")))
_QUANTIFIERS = tuple(f" {word} " if word.isascii() else word for word in listed("QUANTIFIERS"))


def _index(entries: list[tuple[str, str, bool]]) -> _Index:
    """Of two equal phrases, the earlier wins."""
    root = _Node({})
    for phrase, kind, firm in entries:
        is_long = phrase.isalpha() and len(phrase) > STEM + 2 and kind != OTHER
        for form in [*with_plurals([phrase]), *([phrase[-STEM:]] if is_long else [])]:
            node = root
            for word in reversed(_WORD.findall(form)):
                node = node.earlier.setdefault(word, _Node({}))
            node.cue = node.cue or (kind, firm)
    misheard = {form: root.earlier[word] for word, forms in keyed("MISHEARD_CUES") for form in forms}
    return misheard | root.earlier


_ENTRIES = [
    *[(phrase, Kind[kind], True) for kind, phrases in keyed("CUES") for phrase in phrases],
    *[(phrase, Kind[kind], False) for kind, phrases in keyed("HINTS") for phrase in phrases],
    *[(phrase, OTHER, False) for phrase in listed("OTHER_CUES")],
    *[(phrase, ENDING, True) for phrase in listed("ENDING_CUES")],
]
_BUILT_IN = _index(_ENTRIES)
# A cue in characters, which is read across spaces and commas, or a letter, which may be part of any other.
_MAY_BE_CUE = re.compile(
    either(
        [*ascii_lowercase, *(phrase for phrase, _, _ in _ENTRIES if not phrase.isascii())],
        whole=False,
        gap=r"[\W_]*+",
    )
)


@lru_cache(maxsize=8)
def _index_with(custom_cues: tuple[tuple[str, str], ...]) -> _Index:
    return _index([*((fold(cue), kind, True) for kind, cue in custom_cues), *_ENTRIES])


def _words_of(text: str) -> Sequence[str]:
    """`_WORD.findall`, which speech in one script can do without."""
    if text.isascii():
        spaced = text.replace(",", " ").replace("'", " ")
        return spaced.split() if spaced.replace(" ", "").isalpha() else _WORD.findall(text)
    if _CHARACTERS.fullmatch(text):
        return text
    if not _LATIN.search(text):
        return _NO_WORD.sub("", text)
    words: list[str] = []
    for characters, word in _WORD_OR_CHARACTERS.findall(text):
        words += characters or (word,)
    return words


def _cues_in(text: str, index: _Index | None = None, farthest: int = _FARTHEST) -> Iterator[Cue]:
    """The cues in `text`, from its end backwards. The first is often enough."""
    words, index = _words_of(text), index or _BUILT_IN
    end, distance, word = len(words), 0, ""
    while end and distance <= farthest:
        following, word = word, words[end := end - 1]
        if word in index:
            node: _Node | None = index[word]
        elif word in _GLUE:
            continue
        elif len(word) <= 3:
            distance += 1
            continue
        else:
            node = index.get(word[-3:] if word.endswith(_ABBREVIATIONS) else word[-STEM:])
        # The longest phrase that ends in this word.
        found, first = None, end
        while node is not None:
            if node.cue:
                found, start = node.cue, first
            node = node.earlier.get(words[first := first - 1]) if first and node.earlier else None
        if found:
            kind, firm = found
            if kind != OTHER:
                yield Cue(kind, firm, distance)
            elif following in _LABELS or word in _LABELS or end == len(words) - 1:
                yield Cue(OTHER, True, distance)
            else:
                yield Cue(OTHER, False, distance + (words[-1] in _PREPOSITIONS))
            end, distance = start, distance + 1
        elif word not in _GLUE:
            distance += 1
            # "The locker number", with a word that no list has.
            if following in _LABELS and len(word) > 3 and word.isalpha() and word not in COMMON_WORDS:
                yield Cue(OTHER, False, distance)


class Context(Struct, gc=False):
    """A folded text, with what was asked before it. `context_of` makes one for an operator's own kinds."""

    text: str
    question: str = ""
    custom: Custom = NO_CUSTOM
    _own_cues: _Index | None = None
    # The kind of the value just found: in a list of phone numbers only the first has a cue.
    last_kind: str = ""
    _asked_cues: list[Cue] | None = None

    def __repr__(self) -> str:
        return "Context(...)"

    def before(self, start: int, floor: int = 0, farthest: int = _FARTHEST) -> Iterator[Cue]:
        """Nearest first, back to `floor` or to the last value that was hidden."""
        if floor and self.last_kind == Kind.PHONE and _LIST_JOINT.fullmatch(self.text, floor, start):
            return iter([Cue(Kind.PHONE, False, 0)])
        window = self.text[floor:start] if start <= _REACH else self.text[max(floor, start - _REACH) : start]
        if BLANK in window:
            window = window.rpartition(BLANK)[2]
        if '":' in window:
            # In JSON text, only this value's own key says what it is.
            fields, _, window = window.rpartition('":')
            return chain(_cues_in(window, self._own_cues), self._field_cue(fields.rpartition('"')[2], window))
        return _cues_in(window, self._own_cues, farthest)

    def _field_cue(self, field: str, value_so_far: str = "") -> list[Cue]:
        cues = [cue for cue in _cues_in(field, self._own_cues) if cue.firm or cue.kind == OTHER]
        return [Cue(cue.kind, True, cue.distance + len(_WORD.findall(value_so_far))) for cue in cues[:1]]

    def after(self, end: int, *, may_be_code: bool) -> list[Cue]:
        """As in "4829 is the code"."""
        if len(self.text) - end < 3:
            return []
        if may_be_code and _CODE_SOURCE.match(self.text, end):
            return [Cue(Kind.CVV, True, 1)]
        clause = _COPULA.match(self.text, end, end + _REACH_AFTER)
        if clause:
            return [Cue(cue.kind, cue.firm, 1) for cue in _cues_in(clause[1], self._own_cues)]
        is_near_end = len(self.text) - end <= _REACH_AFTER
        if may_be_code and is_near_end and len(cues := [*self.before(len(self.text), end)]) == 1:
            # Or the kind is all that follows: "482913, verification code".
            is_named = cues[0].firm and not cues[0].distance and cues[0].kind in (Kind.OTP, Kind.CVV)
            return cues if is_named and content_words(self.text[end:]) <= 3 else []
        return []

    @property
    def asked(self) -> list[Cue]:
        if self._asked_cues is None:
            self._asked_cues = self._read_question() if self.question else []
        return self._asked_cues

    def _read_question(self) -> list[Cue]:
        """What the JSON key names, or else the last sentence of the question that has any cue."""
        if field := field_words(self.question):
            return self._field_cue(field)
        for sentence in reversed(_SENTENCE.findall(fold(self.question[-QUESTION_REACH:]))):
            if not (sentence.isascii() or self.custom or _MAY_BE_CUE.search(sentence)):
                continue
            # The added word keeps "help with your booking" from labelling the answer.
            if not (found := [*_cues_in(sentence + " a", self._own_cues, QUESTION_REACH)]):
                continue
            which = _WHICH.search(sentence) is not None
            # The first that is named is what is asked for: "your phone number, so I can text a code".
            if cues := [
                Cue(cue.kind, cue.firm, 0) for cue in found[::-1] if cue.firm or which or cue.kind != OTHER
            ]:
                return sorted(cues, key=lambda cue: (cue.kind != ENDING, not cue.firm, cue.kind == OTHER))
        return []

    def is_all(self, start: int, end: int) -> bool:
        """Whether the text says nothing besides what lies between `start` and `end`."""
        is_short = len(self.text) - (end - start) <= _REACH_AFTER
        return is_short and _EMPTY_WORDS.issuperset(_words_of(f"{self.text[:start]} {self.text[end:]}"))

    def unit_follows(self, end: int) -> bool:
        return end < len(self.text) and _UNIT.match(self.text, end) is not None

    def quantifier_precedes(self, start: int) -> bool:
        before = self.text[start - 12 : start] if start > 12 else " " + self.text[:start]
        return before.endswith(_QUANTIFIERS)


def context_of(text: str, asked: str, custom: Custom) -> Context:
    if not custom:
        return Context(text, asked)
    custom = {name.upper(): kind for name, kind in custom.items()}
    cues = tuple((name, cue) for name, kind in custom.items() for cue in kind.cues)
    return Context(text, asked, custom, _index_with(cues))


def content_words(text: str) -> int:
    """How many words of a folded text say more than "um, and then the last four are"."""
    return len([word for word in _words_of(text) if word not in _EMPTY_WORDS])


def says_over(most: int, text: str) -> bool:
    """Whether a text has more than `most` `content_words`, without counting them all."""
    for word in _WORD.finditer(text):
        most -= word[0] not in _EMPTY_WORDS
        if most < 0:
            return True
    return False


def may_name_ending(text: str, start: int, asked: str) -> bool:
    """A quick test for an `ENDING` cue before `start` or in the question."""
    if _ENDING.search(text, start - _REACH, start):
        return True
    return bool(asked and _ENDING.search(fold(asked[-QUESTION_REACH:])))


def is_cue(text: str) -> bool:
    return any(cue.kind != ENDING for cue in _cues_in(text))
