"""A text in which values are sought, with the question that it answers."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from earguard.core.pii.cues import ENDING, OTHER, Cue, CueReader, words_of
from earguard.core.pii.identifiers import STRUCK, without_identifiers
from earguard.core.pii.next_words import without_next_word
from earguard.core.pii.ordinary import without_ordinary
from earguard.core.pii.spans import BLANK, TOKEN_OR_MASK, Span, blank
from earguard.core.policy import CustomKind
from earguard.core.text.characters import fold, has_han
from earguard.core.text.lazy import cached_property
from earguard.core.text.numerals.runs import NumberRun, read_numbers
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.text import read
from earguard.core.text.tokens import key_words

# A policy's own kinds, by name.
Custom = Mapping[str, CustomKind]
NO_CUSTOM: Custom = MappingProxyType({})

_REACH, _REACH_AFTER, _QUESTION_REACH = 72, 28, 240
# Words are counted to tell a bare answer. Past so many characters it is none, and they aren't.
_MUCH = 400
_JSON_KEY = re.compile(r"[A-Za-z_$][A-Za-z0-9_.-]*(?<!\.)")
_SENTENCE = re.compile(r"[^.?!。\n]+")
_LIST_JOINT = r"[ ,、/;]{0,3}{pii.SEPARATORS}?[ ,]{0,2}"
_CLAUSE_AFTER = r"[ ,]*{pii.COPULAS}([^0-9,.?!。\0]*)"
ENDING_GIVEN = "{pii.ENDING_CUES}(?: ?{pii.QUANTIFIERS pii.COPULAS})? ?[0-9]"
_NOT_ASKED = "@[a-z0-9]+|{pii.CHECKING}|" + ENDING_GIVEN
# A short clause such as "your code is verified", and whatever is stated before "anything else?".
_SETTLED = (
    r"(?<![^,.!。]) ?(?:(?:[a-z'-]++ ){0,3}|[一-鿿]{0,8}){pii.SETTLED}[,.!。](?!.*{pii.STILL_DUE})"
    r"|\A[^?]*{pii.MOVING_ON}(?=[^?]*\?)"
)
# "DTMF: 12#", "[DTMF: 12]", "[DTMF] 12" and "<dtmf>12</dtmf>".
KEYPAD = r"[<[]?{pii.KEYPAD_MARKS} ?[]:>] ?([0-9*#][0-9*# ]*)(]|</{pii.KEYPAD_MARKS}>)?"
_KEYED_IN = "SECRET", "OTP", "CVV"
PLAIN_ANSWER = "pii.PLAIN_ANSWERS pii.EXPIRY_CUES pii.POSTAL_CUES"
# A policy outlives many texts, and indexing its cues takes milliseconds.
_reader_with = lru_cache(maxsize=16)(CueReader)


def _as_keys(entry: re.Match[str]) -> str:
    """The digits of a keypad entry alone, with a pause for each "#" or "*"."""
    # A keypad has no X with which to end a resident number.
    keys = re.sub("[*#]", ",", re.sub(r"(?<=\b[0-9]{17})\*", "x", entry[1]))
    return (keys + " " * len(entry[2] or "")).rjust(len(entry[0]))


class Context:
    """Its texts all have the same offsets. `folded` is blank wherever a value is already accounted for."""

    # The value before this one, and where it ends. Cues before that belong to it.
    last_kind, floor = "", 0
    question, is_field = "", False
    # The kinds of the values that the conversation already holds.
    given: Collection[str] = ()
    # The last of those values.
    latest = Span("", 0, 0)
    # The speaker's turn before this one gave a value.
    is_after_answer = False

    def __init__(
        self, raw: str, asked: str, custom: Custom, languages: Sequence[str], hide: Collection[str] = ()
    ) -> None:
        question = asked[-_QUESTION_REACH:]
        text = read(raw, languages, question)
        self.raw, self.folded, self.custom, self.hide = raw, text.folded, custom, hide
        self.vocabulary, self.words = text.vocabulary, text.vocabulary.words
        if "[" in raw or "<" in raw or ":" in text.folded:
            self.folded = self.vocabulary[KEYPAD].sub(_as_keys, self.folded)
        if "[" in raw:
            tokens = (token for token in TOKEN_OR_MASK.finditer(raw) if self.folded[token.start()] == "[")
            self.folded = blank(self.folded, [Span("", *token.span()) for token in tokens])
        if asked:
            # The text may be the value of a JSON key, whose words are then the question.
            self.is_field = _JSON_KEY.fullmatch(asked) is not None
            self.question = " ".join(key_words(question)) if self.is_field else fold(question)
        self._before: dict[tuple[int, int], list[Cue]] = {}
        # Its copies share these, since several finders ask for the same reading of the same text.
        self._plain: dict[tuple[str, Vocabulary], str] = {}
        self._line_runs: dict[tuple[int, str, Vocabulary], list[NumberRun]] = {}

    @property
    def reader(self) -> CueReader:
        if not self.custom:
            return self.vocabulary[CueReader]
        own = tuple((name.upper(), cue) for name, kind in self.custom.items() for cue in kind.cues)
        return _reader_with(self.vocabulary, own)

    @cached_property
    def has_han(self) -> bool:
        return has_han(self.raw)

    @cached_property
    def is_in_capitals(self) -> bool:
        """Some recognisers write everything so."""
        return self.raw.isupper()

    def changed(self, **changes: Any) -> "Context":
        other = Context.__new__(Context)
        vars(other).update(vars(self), **changes)
        return other

    def unasked(self) -> "Context":
        return self.changed(question="", asked=[], is_field=False)

    def without(self, spans: list[Span]) -> "Context":
        if not spans:
            return self
        other = self.changed(folded=blank(self.folded, spans), text="", runs=[], _before={})
        del other.text, other.runs
        return other

    def only(self, places: list[int]) -> "Context":
        """The text that the characters at these offsets make."""
        raw, folded = ("".join(map(text.__getitem__, places)) for text in (self.raw, self.folded))
        other = self.changed(raw=raw, folded=folded, text="", runs=[], _before={})
        del other.text, other.runs
        return other

    def answered_by(self, spans: list[Span]) -> "Context":
        """The rest of the text, of which their kinds are no longer asked."""
        if not spans:
            return self
        kinds = {span.kind for span in spans}
        return self.without(spans).changed(asked=[cue for cue in self.asked if cue.kind not in kinds])

    def read_as(self, text: str) -> "Context":
        """The same, with its numbers read from another form of `text`."""
        return self.changed(text=text, runs=self._runs_in(text), _before={})

    def with_identifiers(self) -> "Context":
        """The same, with the figures inside identifiers read as numbers too."""
        return self.read_as(self._without_ordinary()) if STRUCK in self.text else self

    @cached_property
    def text(self) -> str:
        """`folded` without prices, dates, times and identifiers. Numbers and cues are read from this."""
        return without_identifiers(self._without_ordinary(), self.raw, self.reader, self.vocabulary)

    @cached_property
    def runs(self) -> list[NumberRun]:
        has_number = self.vocabulary[number_words].find_opener(self.folded)
        return self._runs_in(self.text) if has_number else []

    def _without_ordinary(self) -> str:
        if (key := (self.folded, self.vocabulary)) not in self._plain:
            self._plain[key] = without_ordinary(*key)
        return self._plain[key]

    def _runs_in(self, text: str) -> list[NumberRun]:
        """Line by line, since the forms of a long text differ in few of its lines."""
        runs, start = list[NumberRun](), 0
        for line in text.split("\n"):
            if (key := (start, line, self.vocabulary)) not in self._line_runs:
                found = read_numbers(text, self.vocabulary, start, start + len(line))
                self._line_runs[key] = [without_next_word(run, text, self.vocabulary) for run in found]
            runs += self._line_runs[key]
            start += len(line) + 1
        return runs

    def before(self, start: int) -> list[Cue]:
        """The cues before an offset, nearest first, back to the last value."""
        if (place := (max(self.floor, start - _REACH), start)) not in self._before:
            window = self.text[slice(*place)].rpartition(BLANK)[2]
            # In JSON text, only this value's own key says what it is.
            fields, _, window = window.rpartition('":')
            key = self.key_cue(fields.rpartition('"')[2], len(words_of(window))) if fields else []
            self._before[place] = self.reader.cues_in(window) + key if window or key else []
        # In a list of phone numbers only the first has a cue.
        is_listed = self.last_kind == "PHONE" and self.lies_between(_LIST_JOINT, self.floor, start)
        return [Cue(self.last_kind, False, 0)] if is_listed else self._before[place]

    def key_cue(self, key: str, distance: int = 0) -> list[Cue]:
        cues = [cue for cue in self.reader.cues_in(key) if cue.firm or cue.kind == OTHER]
        return [Cue(cue.kind, True, cue.distance + distance) for cue in cues[:1]]

    def after(self, end: int, *, may_be_code: bool) -> list[Cue]:
        """As in "4829 is the code", "4829 from the text" and "482913, verification code"."""
        if may_be_code and self.match_at("[ ,]*{pii.CODE_SOURCES}", end):
            return [Cue("CVV", True, 1)]
        if clause := self.vocabulary[_CLAUSE_AFTER].match(self.text, end, end + _REACH_AFTER):
            return [Cue(cue.kind, cue.firm, 1) for cue in self.reader.cues_in(clause[1])]
        if not may_be_code or not 2 < len(self.text) - end <= _REACH_AFTER:
            return []
        cues = self.reader.cues_in(self.text[end:].rpartition(BLANK)[2].rstrip(" .!。"))
        is_named = cues in ([Cue("OTP", True, 0)], [Cue("CVV", True, 0)])
        return cues if is_named and self.words_after(end) <= 3 else []

    @cached_property
    def asked(self) -> list[Cue]:
        """What the JSON key names, or else the last sentence of the question that has any cue."""
        if self.is_field:
            return self.key_cue(self.question)
        for sentence in reversed(_SENTENCE.findall(self.vocabulary[_SETTLED].sub(".", self.question))):
            # "The card ending in 4242" asks for no ending, and "verify your plan" for no code.
            sentence = self.vocabulary[_NOT_ASKED].sub(" ", sentence)
            # The added word keeps "help with your booking" from labelling the answer.
            found = self.reader.cues_in(sentence + " 0", _QUESTION_REACH)
            which = found and self.vocabulary["pii.QUESTION_WORDS"].search(sentence)
            # The first that is named is what is asked for: "your phone number, so I can text a code".
            cues = [Cue(c.kind, c.firm, 0) for c in found[::-1] if c.firm or which or c.kind != OTHER]
            cues = self._with_codes_told(cues, sentence)
            # "The last three digits on the back" are all of a code.
            if Cue("CVV", True, 0) in cues and not self.vocabulary["pii.CUES.NATIONAL_ID"].search(sentence):
                cues = [cue for cue in cues if cue.kind != ENDING]
            if self.vocabulary[PLAIN_ANSWER].search(sentence):
                cues.append(Cue(OTHER, True, 0))
            if cues:
                return sorted(cues, key=lambda cue: (cue.kind != ENDING, not cue.firm, cue.kind == OTHER))
        return []

    def _with_codes_told(self, cues: list[Cue], sentence: str) -> list[Cue]:
        """The rest of a sentence may show what a hint at a code means."""
        vocabulary = self.vocabulary
        if Cue("CVV", False, 0) in cues and vocabulary["pii.WHOLE_CARD"].search(sentence):
            return [cue for cue in cues if cue != Cue("CVV", False, 0)]
        is_named = any(cue.firm and cue.kind != "PHONE" for cue in cues)
        if (
            not is_named
            and vocabulary["pii.WAS_SENT"].search(sentence)
            and vocabulary["pii.BARE_CODES"].search(sentence)
        ):
            return [Cue("OTP", True, 0), *(cue for cue in cues if cue.kind != "OTP")]
        return cues

    @property
    def asks_several(self) -> bool:
        """Whether something that isn't hidden was asked for as well, or instead."""
        return Cue(OTHER, True, 0) in self.asked

    def nearest_cue(self, start: int) -> Cue:
        """Before an offset, or else in the question."""
        return next(iter(self.before(start) or self.asked), Cue(OTHER, False, _REACH))

    def is_other(self, start: int) -> bool:
        """Whether what stands just before an offset introduces something that isn't personal."""
        return any(cue.kind == OTHER and not cue.distance for cue in self.before(start))

    def words_after(self, end: int) -> int:
        return _MUCH if len(self.text) - end > _MUCH else self.reader.content_words(self.text[end:])

    def words_besides(self, *runs: NumberRun | Span) -> int:
        if len(self.text) - sum(run.end - run.start for run in runs) > _MUCH:
            return _MUCH
        return self.reader.content_words(blank(self.text, [Span("", run.start, run.end) for run in runs]))

    def is_all(self, run: NumberRun) -> bool:
        return len(self.text) - (run.end - run.start) <= _REACH_AFTER and not self.words_besides(run)

    def unit_follows(self, end: int) -> bool:
        if not self.match_at("[ -]?{pii.UNITS}", end):
            return False
        # After a PIN, "pound" is the key that ends it.
        cue = self.match_at(" ?{pii.END_KEYS}", end) and self.nearest_cue(end)
        return not (cue and cue.firm and cue.kind in _KEYED_IN)

    def asks(self, shape: str) -> bool:
        return self.vocabulary[shape].search(self.question) is not None

    def match_at(self, shape: str, start: int) -> re.Match[str] | None:
        return self.vocabulary[shape].match(self.text, start)

    def match_up_to(self, shape: str, end: int, reach: int = 24) -> re.Match[str] | None:
        return self.vocabulary[shape].ending(self.text, max(self.floor, end - reach), end)

    def lies_between(self, shape: str, start: int, end: int) -> re.Match[str] | None:
        return self.vocabulary[shape].fullmatch(self.text, start, end)
