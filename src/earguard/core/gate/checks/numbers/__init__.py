"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
import string
from collections.abc import Iterator

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.checks.numbers.early_words import EarlyWords
from earguard.core.gate.checks.numbers.ordinary import CURRENCY_SIGNS, OrdinaryNumbers
from earguard.core.gate.checks.numbers.phone_leads import PHONE_LEADS, phone_start, with_lead
from earguard.core.gate.checks.numbers.pieces import is_telling_piece
from earguard.core.gate.checks.numbers.private_digits import TELLING_DIGITS, PrivateNumber
from earguard.core.gate.checks.numbers.unknown_numbers import MIN_NEVER_SAID_DIGITS, never_said
from earguard.core.gate.context import END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.wording import known_value, unsaid_value
from earguard.core.pii import Entry, Kind
from earguard.core.pii.kinds.phone import LOCAL_DIGITS, NATIONAL_DIGITS
from earguard.core.text.characters import INVISIBLE
from earguard.core.text.dates import YEAR
from earguard.core.text.numerals.runs import NumberRun, open_number, read_numbers
from earguard.core.text.numerals.words import PAUSES, number_words

_LONGEST_PHONE = NATIONAL_DIGITS + 3
# To the number reader these end a run, but a speaker would only pause.
_LINE_OR_QUOTE = re.compile("[\r\n|\"`“”'](?<![a-z]')")
# So would any other mark, such as a colon or an emoji. A price, a rate and the reply's end stand apart.
_OTHER_MARK = re.compile(rf"[^\w{re.escape(PAUSES)}{CURRENCY_SIGNS}% \t'{INVISIBLE}{END}]")
_YEAR = re.compile(YEAR)
_REST_OF_WORD = re.compile("(?<=[A-Za-z])[A-Za-z]+")
_EXCLAMATION = "{numbers.ZEROS}[,.!?…]"
_ZERO_BEFORE, _ZERO_AFTER = r"{numbers.ZEROS}\W{1,3}\Z", r"\W{1,3}{numbers.ZEROS}"

# Where a value was said, and which. None is a piece of one.
_Hits = Iterator[tuple[int, int, Entry | None]]


class Numbers(Scanner):
    is_for_each_language = True

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        words = settings.vocabulary[number_words].openers
        signs = string.digits + PHONE_LEADS
        return [*map(Opening, words), *(Opening(sign, is_whole_word=False) for sign in signs)]

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._vocabulary = context.settings.vocabulary
        self._ordinary = self._vocabulary[OrdinaryNumbers]
        self._private = [number for number in map(PrivateNumber, context.private) if number.digits]
        self._fewest_digits = min(
            [MIN_NEVER_SAID_DIGITS, *[number.fewest_telling for number in self._private]]
        )

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        """Judges all the complete numbers from `start` on. Offsets in `text` count from there."""
        if self._vocabulary[_EXCLAMATION].match(reply.folded, start):
            return None
        text = _OTHER_MARK.sub(",", _LINE_OR_QUOTE.sub(" ", reply.folded[start:]))
        if not (complete := with_lead(reply.folded, start, open_number(text, self._vocabulary))):
            return WAIT
        runs = read_numbers(text[:complete], self._vocabulary)
        if not any(self._may_tell(run) or self._is_in_private(run) for run in runs):
            return Swap(start + complete, None)
        speech, done, previous = "", self.spoken_anyway(reply, start), 0
        for run in runs:
            first = previous + open_number(text[previous : run.end], self._vocabulary)
            first = max(previous, with_lead(reply.folded, start, first))
            if self._needs_next_word(run) and self._ordinary.is_undecided(reply, start + run.end):
                return Swap(start + first, speech + reply.raw[done : start + first]) if previous else WAIT
            for begin, end, entry in sorted(self._hits(reply, start, run), key=lambda hit: (hit[0], -hit[1])):
                if entry and entry.kind == Kind.PHONE:
                    begin = phone_start(reply.folded, start + first, begin, end)
                # The "on" of "one" may have been spoken, so it always is, however the reply was cut.
                if (cut := max(begin, self.spoken_anyway(reply, start + first))) >= end:
                    continue
                if cut >= done:
                    form = self._words_for(entry, reply, cut)
                    is_in_word = cut > begin and reply.folded[cut - 1] in string.ascii_letters
                    speech += reply.raw[done:cut] + (" " if is_in_word else "") + form
                speech += self.context.voice_tags.paired_in(reply.raw[max(done, cut) : end])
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

    def _words_for(self, entry: Entry | None, reply: ReplySoFar, start: int) -> str:
        if entry is None:
            return unsaid_value(self.context, None, reply, start)
        return known_value(self.context, entry, reply, start)

    def _is_in_private(self, run: NumberRun) -> bool:
        return any(run.said in number.digits for number in self._private)

    def _needs_next_word(self, run: NumberRun) -> bool:
        """Whether it has the digits of a short code, or of a piece, and so may be an ordinary number."""
        short = (number.digits for number in self._private if len(number.digits) < TELLING_DIGITS)
        is_piece = len(run.said) > 1 and self._is_in_private(run)
        return is_piece or any(code in run.said or code == run.digits for code in short)

    def _pieces(self, reply: ReplySoFar, offset: int, run: NumberRun) -> _Hits:
        start, end, before = offset + run.start, offset + run.end, reply.before(offset + run.start)
        holders = (number for number in self._private if run.said in number.digits != run.said)
        is_telling = any(is_telling_piece(run.said, number, before, self._vocabulary) for number in holders)
        if is_telling and not (len(run.said) > 1 and self._is_ordinary(reply, start, end, run.said)):
            yield start, end, None

    def _is_ordinary(self, reply: ReplySoFar, start: int, end: int, digits: str) -> bool:
        """A PIN may also be the ending of a card, which is said."""
        is_ending = any(digits == number.ending for number in self._private)
        if is_ending and self.settings.cues.closes("LAST_DIGITS_CUES", reply.before(start)):
            return True
        return self._ordinary.has(reply, start, end, is_year=bool(_YEAR.fullmatch(digits)))

    def _hits(self, reply: ReplySoFar, offset: int, run: NumberRun) -> _Hits:
        """A private value is followed across any mark. A list of times is no card, though."""
        if len(run.said) < TELLING_DIGITS:
            yield from self._pieces(reply, offset, run)
        if not self._may_tell(run):
            return
        if own := self._said_as_amount(run):
            yield offset + run.start, offset + run.end, own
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
        is_allowed = any(run.digits in PrivateNumber(entry).digits for entry in public)
        return not is_allowed or self._said_as_amount(run) is not None

    def _said_as_amount(self, run: NumberRun) -> Entry | None:
        """A phone that may be read back, if it is written as one block, which a voice takes for an amount."""
        if run.size == 1 and run.is_written and len(run.digits) >= LOCAL_DIGITS:
            for entry in filter(self.context.may_be_said, self.context.vault.entries):
                number = PrivateNumber(entry)
                is_same = number.digits.endswith(run.digits[-NATIONAL_DIGITS:])
                if number.is_phone and is_same and not entry.public and len(run.digits) <= _LONGEST_PHONE:
                    return Entry("", entry.kind, run.digits, entry.owner)
        return None

    def _private_hits(self, reply: ReplySoFar, offset: int, run: NumberRun) -> _Hits:
        folded, start, end = reply.folded, offset + run.start, offset + run.end
        for number in self._private:
            is_short = len(number.digits) < TELLING_DIGITS
            for at, to in number.places_in(run):
                is_in_phone = is_short and Kind.PHONE.is_whole(run.said)
                if not (
                    is_in_phone
                    or (is_short and self._is_ordinary(reply, offset + at, offset + to, number.digits))
                ):
                    yield offset + at, offset + to, number.entry
            # The reader leaves out an "oh" that a mark sets off at either end: "oh, four, eight".
            if number.digits.strip("0") in run.said in number.digits != run.said and (
                self._vocabulary[_ZERO_BEFORE].search(reply.before(start))
                or self._vocabulary[_ZERO_AFTER].match(folded, end)
            ):
                yield start, end, number.entry
