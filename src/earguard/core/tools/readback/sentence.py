"""One sentence of a read-back, and the places in it that say a value."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, groupby, pairwise, takewhile

from earguard.core.text import dates
from earguard.core.text.matching.chart import tokens_per_word
from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.sentences import AFTER_SENTENCE
from earguard.core.text.terms import BREAKS, PAUSE, QUESTION_MARK, STOP, Terms, terms_of
from earguard.core.tools.readback.figures import Figure, Measure, figures_of

Places = set[int]
SOURCE, TARGET = "source", "target"

_PRICE = re.compile(r"([$€£¥￥]) ?(\d[\d,]{0,20}(?:\.\d{1,4})?)(?<!,)")
# Terms leave currency signs out. Every pack's CURRENCIES has these codes.
_CODES = {"$": "usd", "€": "eur", "£": "gbp", "¥": "cny", "￥": "cny"}
# Terms have no dashes, so a sign becomes a mark that no list has.
_MINUS = re.compile(r"(?<![\w-])-(?=[$€£¥￥]?\d)")
_BULLET = re.compile(r"^[ \t]*(?:[-*•#]+|\d{1,2}[.)])[ \t]", re.MULTILINE)
_SENTENCE_END = re.compile(r"[.?!:。？！：][*\s]*(?:[(（].{0,12}[)）])?[*\s]*$")
_PROPER = re.compile(r"(?<=[\w,.:*] )\**([A-Z][a-z]{2,})")
_NUMBER = re.compile(r"\d{1,18}(\.\d{1,18})?")
_ID_ENDING = re.compile(r"\d{3,}$")
_MOST_LOOSE_WORDS, _LONGEST_LABEL, _PLACE_CODE = 3, 2, 3


def sentences_of(text: str, vocabulary: Vocabulary) -> list["Sentence"]:
    found: list[Sentence] = []
    heading = None
    for line in text.splitlines():
        words = _BULLET.sub("", line)
        own = _in_line(words, vocabulary)
        # A line of a form or an address needs no bullet.
        is_listed = words != line or (len(own) == 1 and "\n" in text and not _SENTENCE_END.search(words))
        for sentence in own:
            sentence.is_listed, sentence.heading = is_listed, heading if is_listed else None
            sentence.is_numbered = words != line and sentence is own[0] and line.lstrip()[0].isdigit()
        if own and (own[-1].leads_in or not is_listed):
            heading = own[-1] if own[-1].leads_in else None
        found += own
    return found


def _in_line(text: str, vocabulary: Vocabulary) -> list["Sentence"]:
    starts = [0, *(found.start() for found in AFTER_SENTENCE.finditer(text)), len(text)]
    pieces = (text[start:end].strip() for start, end in pairwise(starts))
    found = (Sentence(read(piece, vocabulary), piece) for piece in pieces)
    return [sentence for sentence in found if sentence.terms.bare()]


def read(text: str, vocabulary: Vocabulary) -> Terms:
    return terms_of(with_codes(text), vocabulary)


def with_codes(text: str) -> str:
    text = _MINUS.sub(" ⊖ ", text).replace("→", " to ")
    return _PRICE.sub(lambda price: f" {price[2]} {_CODES[price[1]]} ", text)


def amount_of(value: object) -> Decimal | None:
    return Decimal(str(value)) if _NUMBER.fullmatch(str(value)) else None


class Sentence:
    def __init__(self, terms: Terms, text: str = "") -> None:
        self.text, self.is_question = text, QUESTION_MARK in terms
        # Whether it is in an item of a list, and whether it opens a numbered one.
        self.is_listed = self.is_numbered = False
        # Whether it ends in a colon, and the last such line above an item.
        self.leads_in = text.rstrip("* ").endswith((":", "："))
        self.heading: Sentence | None = None
        # The only stops within a sentence are those of abbreviations.
        self.terms = terms.like(PAUSE if term == QUESTION_MARK else term for term in terms if term != STOP)
        self._listed: dict[str, Places] = {}
        self._said: dict[Terms, Places] = {}
        self.roots = self.terms.stems()
        self.words = [at for at, term in enumerate(self.terms) if term not in BREAKS]

    def part(self, places: Iterable[int]) -> "Sentence":
        return Sentence(self.terms.like(self.terms[at] for at in places), self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.terms)

    @cached_property
    def figure_places(self) -> Places:
        return {at for figure in self.figures for at in figure.places}

    @cached_property
    def priced(self) -> Places:
        return {at for each in self.figures if each.measure is Measure.MONEY for at in each.places}

    def listed(self, lists: str) -> Places:
        """The places of every phrase in some lists, overlapping ones too."""
        if lists not in self._listed:
            found = self.terms.phrases[lists].find(self.terms)
            self._listed[lists] = {at for start, end, _ in found for at in range(start, end)}
        return {*self._listed[lists]}

    @cached_property
    def proper(self) -> Places:
        """The places of words that are written as names."""
        names = {name.lower() for name in _PROPER.findall(self.text)}
        return {at for at, term in enumerate(self.terms) if term in names} - self.label

    @cached_property
    def label(self) -> Places:
        """The word or two before an item's colon."""
        head, colon, _ = self.text.replace("：", ":").partition(":")
        said = read(head, self.terms.vocabulary) if colon and self.is_listed else ()
        length = sum(1 / tokens_per_word(term) for term in said)
        return set(range(len(said))) if length <= _LONGEST_LABEL and PAUSE not in said else set()

    @cached_property
    def doubts(self) -> Places:
        found = self.listed("readback.DOUBTS") - self.listed("readback.NOT_DOUBTS readback.FREE")
        return found - self.label if self.terms.is_in("readback.WHEN", 0, len(self.label)) else found

    @cached_property
    def glue(self) -> Places:
        """Words that add nothing to what is proposed."""
        found = self.listed("readback.GLUE readback.NOT_DOUBTS")
        if self.terms.has("readback.STATING") and self.terms.has("readback.DISPOSING"):
            found |= self.listed("readback.AFTER_DISPOSING")
        return found - self.doubts

    @cached_property
    def waits(self) -> Places:
        """Where it says how long money takes to arrive: "within 5 to 7 business days"."""
        if not self.terms.has("readback.ARRIVING"):
            return set()
        numbers = {at for at, term in enumerate(self.terms) if is_number(term.replace("-", ""))}
        leading, found = numbers | self.listed("readback.BEFORE_WAITS"), set[int]()
        for start, end in self.terms.spans("readback.WAITS"):
            found.update(range(start, end), takewhile(leading.__contains__, range(start - 1, -1, -1)))
        return found

    @cached_property
    def roles(self) -> dict[int, str]:
        """The places that a "from" or a "to" governs."""
        marks = {
            at: role for start, end, role in self.terms.rows("readback.ROLES") for at in range(start, end)
        }
        verbs, roles, role = self.roots.places("readback.VERBS.*"), {}, ""
        if any(each.terms.ends("readback.OLD_HEADINGS") for each in (self, self.heading or self)):
            old = max(self.terms.places("readback.NEW_MARKS"), default=len(self.terms))
            return {at: SOURCE if at < old else TARGET for at in range(len(self.terms))}
        if "→" in self.text:
            marks = {len(self.label) + bool(self.label): SOURCE} | marks
        for at, term in enumerate(self.terms):
            ends_role = (term == PAUSE and at - 1 not in marks) or (at in verbs and at - 1 in marks)
            role = marks.get(at, "" if ends_role else role)
            if role in (SOURCE, TARGET):
                roles[at] = role
        return roles

    def chunks(self) -> list[Places]:
        """The items of a list, as pauses and "and" part them."""
        ands = self.terms.places("readback.AND") - self.figure_places
        items = groupby(range(len(self.terms)), lambda at: at in ands or self.terms[at] == PAUSE)
        return [set(places) for is_break, places in items if not is_break]

    def clauses(self) -> list[Places]:
        """An item of a list is one statement, whatever its commas."""
        items = groupby(range(len(self.terms)), lambda at: self.terms[at] == PAUSE and not self.is_listed)
        return [set(places) for is_break, places in items if not is_break]

    def saying(self, text: Terms) -> Places:
        """Where a whole text is said. Spacing is the writer's own: "B K one two" is BK-12."""
        if text not in self._said:
            self._said[text] = self._find(text)
        return {*self._said[text]}

    def _find(self, text: Terms) -> Places:
        wanted, (joined, edges) = "".join(text), self._joined
        found: Places = set()
        for start, first in edges.items() if wanted and wanted in joined else ():
            if joined.startswith(wanted, start) and (last := edges.get(start + len(wanted))):
                found.update(self.words[first:last])
        roots = set(text.stems())
        is_loose = len(roots) <= _MOST_LOOSE_WORDS and all(_is_word(root) for root in roots)
        if not found and is_loose and roots <= set(self.roots):
            found = {at for at, root in enumerate(self.roots) if root in roots}
        if not found:
            return found
        # "14 Birch Lane" isn't said by "2 14 Birch Lane", nor the 12 of an id by "12 dollars".
        has_figures = any(map(is_number, text))
        split = (figure for figure in self.figures if figure.places & found and not figure.places <= found)
        return set() if has_figures and any(map(_cannot_be_split, split)) else found

    def echoing(self, text: Terms, *, is_code: bool = False) -> Places:
        """Where some words of a text are said, as "the water bill" echoes City Water. A code has none."""
        roots = text.like(() if is_code else text).stems()
        words, pairs = set(filter(_is_word, roots)), set(pairwise(roots))
        found = {at for at, root in enumerate(self.roots) if root in words and len(root) > 2}
        for at, pair in enumerate(zip(self.roots, self.roots[1:], strict=False)):
            if pair in pairs and not any(map(is_number, pair)):
                found |= {at, at + 1}
        if len(text) == 1 and len(text[0]) == _PLACE_CODE:
            # Denver is DEN.
            found |= {at for at in self.proper if self.terms[at].startswith(text[0]) and self.terms[at][4:]}
        if ending := _ID_ENDING.search("".join(text)):
            for figure in self.figures:
                digits = "".join(figure.terms)
                if figure.measure is Measure.NUMBER and digits in (ending[0], ending[0][-4:]):
                    found |= figure.places
        return found | self.saying(text)

    def fitting(self, value: object, now_ms: int) -> Iterator[Figure]:
        """The figures that may mean a number, a day or a time."""
        if not self.figures:
            return
        day, clock = dates.parse_moment(value) or (None, None)
        amount = amount_of(value)
        for figure in self.figures:
            is_moment = (day and figure.fits_day(day, now_ms)) or (clock and figure.fits_time(clock))
            if is_moment or (amount is not None and figure.is_amount(amount)):
                yield figure

    @cached_property
    def _joined(self) -> tuple[str, dict[int, int]]:
        words = [self.terms[at] for at in self.words]
        return "".join(words), {edge: at for at, edge in enumerate([0, *accumulate(map(len, words))])}


def _is_word(root: str) -> bool:
    """A number, or a character of an unspaced script, means nothing out of its order."""
    return not is_number(root) and tokens_per_word(root) == 1


def _cannot_be_split(figure: Figure) -> bool:
    return figure.measure is not Measure.DAY or any(map(is_number, figure.terms))
