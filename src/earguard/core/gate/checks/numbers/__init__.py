"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
import string
from collections.abc import Iterator

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.checks.numbers.early_words import EarlyWords
from earguard.core.gate.checks.numbers.private_digits import TELLING_DIGITS, PrivateNumber
from earguard.core.gate.checks.numbers.unknown_numbers import MIN_NEVER_SAID_DIGITS, never_said
from earguard.core.gate.context import END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.wording import known_value
from earguard.core.pii import Entry
from earguard.core.pii.kinds.phone import LOCAL_DIGITS
from earguard.core.text.characters import INVISIBLE
from earguard.core.text.numerals.runs import NumberRun, open_number, read_numbers
from earguard.core.text.numerals.words import PAUSES, number_words

_CURRENCY_SIGNS = tuple("$£€¥")
# To the number reader these end a run, but a speaker would only pause.
_LINE_OR_QUOTE = re.compile("[\r\n|\"`“”'](?<![a-z]')")
# So would any other mark, such as a colon or an emoji. A price, a rate and the reply's end stand apart.
_OTHER_MARK = re.compile(rf"[^\w{re.escape(PAUSES)}{''.join(_CURRENCY_SIGNS)}% \t'{INVISIBLE}{END}]")
_QUANTITY = re.compile(r"\d+[.,:]\d{2,3}")
_REST_OF_WORD = re.compile("(?<=[A-Za-z])[A-Za-z]+")
_EXCLAMATION = "{numbers.ZEROS}[,.!?…]"
_ZERO_BEFORE, _ZERO_AFTER = r"{numbers.ZEROS}\W{1,3}\Z", r"\W{1,3}{numbers.ZEROS}"

# Where a value was said, and which.
_Hits = Iterator[tuple[int, int, Entry]]


class Numbers(Scanner):
    is_for_each_language = True

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        words = settings.vocabulary[number_words].openers
        return [*map(Opening, words), *(Opening(digit, is_whole_word=False) for digit in string.digits)]

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._vocabulary = context.settings.vocabulary
        self._private = [number for number in map(PrivateNumber, context.private) if number.digits]
        self._fewest_digits = min(
            [MIN_NEVER_SAID_DIGITS, *[number.fewest_telling for number in self._private]]
        )

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        """Judges all the complete numbers from `start` on. Offsets in `text` count from there."""
        if self._vocabulary[_EXCLAMATION].match(reply.folded, start):
            return None
        text = _OTHER_MARK.sub(",", _LINE_OR_QUOTE.sub(" ", reply.folded[start:]))
        if not (complete := open_number(text, self._vocabulary)):
            return WAIT
        if not any(map(self._may_tell, runs := read_numbers(text[:complete], self._vocabulary))):
            return Swap(start + complete, None)
        speech, done, previous = "", self.spoken_anyway(reply, start), 0
        for run in runs:
            for begin, end, entry in sorted(self._hits(reply, start, run), key=lambda hit: (hit[0], -hit[1])):
                # The "on" of "one" may have been spoken, so it always is, however the reply was cut.
                first = previous + open_number(text[previous : run.end], self._vocabulary)
                if (cut := max(begin, self.spoken_anyway(reply, start + first))) >= end:
                    continue
                if cut >= done:
                    form = known_value(self.context, entry, reply, cut)
                    is_in_word = cut > begin and reply.folded[cut - 1] in string.ascii_letters
                    speech += reply.raw[done:cut] + (" " if is_in_word and form else "") + form
                done = max(done, end)
            previous = run.end
        return Swap(start + complete, speech + reply.raw[done : start + complete])

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        early = self._vocabulary[EarlyWords].end(reply, start, self._private)
        return max(early, self.settings.in_force_from(reply, start))

    def rest_of_word(self, spoken: str) -> str:
        """The "ty" of a held "forty", whose "for" didn't wait."""
        found = _REST_OF_WORD.match(spoken[-1:] + self._held, 1) if spoken else None
        return found[0] if found else ""

    def _hits(self, reply: ReplySoFar, offset: int, run: NumberRun) -> _Hits:
        """A private value is followed across any mark. A list of times is no card, though."""
        if not self._may_tell(run):
            return
        yield from self._private_hits(reply, offset, run)
        start = offset + run.start
        text = _LINE_OR_QUOTE.sub(" ", reply.folded[start : offset + run.end + 1])
        for part in filter(self._may_tell, read_numbers(text[:-1], self._vocabulary)):
            yield from self._private_hits(reply, start, part)
            if len(part.said) >= MIN_NEVER_SAID_DIGITS:
                # An identity number may end in a check letter.
                number = text[part.start : part.end + (text[part.end] == "x")]
                before = reply.raw_before(start + part.start)
                for span in never_said(self.context, before, number):
                    shift, entry = start + part.start - len(before), Entry("", span.kind, span.value)
                    yield shift + max(span.start, len(before)), shift + span.end, entry

    def _may_tell(self, run: NumberRun) -> bool:
        """Not a number that may be said, nor one that is too short to be of any kind."""
        if len(run.digits) < LOCAL_DIGITS:
            return len(run.said) >= self._fewest_digits
        public = filter(self.context.may_be_said, self.context.vault.entries)
        return all(run.digits not in PrivateNumber(entry).digits for entry in public)

    def _private_hits(self, reply: ReplySoFar, offset: int, run: NumberRun) -> _Hits:
        folded, start, end = reply.folded, offset + run.start, offset + run.end
        is_quantity = folded.endswith(_CURRENCY_SIGNS, 0, start) or _QUANTITY.fullmatch(folded, start, end)
        for number in self._private:
            if len(number.digits) >= TELLING_DIGITS or not is_quantity:
                yield from ((offset + at, offset + to, number.entry) for at, to in number.places_in(run))
                # The reader leaves out an "oh" that a mark sets off at either end: "oh, four, eight".
                if number.digits.strip("0") in run.said in number.digits and (
                    self._vocabulary[_ZERO_BEFORE].search(reply.before(start))
                    or self._vocabulary[_ZERO_AFTER].match(folded, end)
                ):
                    yield start, end, number.entry
