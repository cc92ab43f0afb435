"""What a correction says: the right digits, the wrong ones, and where they belong."""

import re
from functools import cached_property

from earguard.core.pii.context import Context
from earguard.core.pii.cues import Cue
from earguard.core.pii.dictation.continuing import is_quantity
from earguard.core.pii.mending.formatted import as_figures
from earguard.core.text.numerals.runs import NumberRun, read_numbers, run_of

FIRST, LAST, ELSEWHERE = "first", "last", "elsewhere"
# How many of a number's last digits the agent says.
READ_BACK = 4
_PLACE = "pii.PLACES.elsewhere pii.PLACES.first pii.PLACES.last"
RETRACTION = f"numbers.CORRECTIONS pii.RETRACTIONS pii.DENIALS pii.REPLACED_BY {_PLACE}"
# These part one run from the next, though the reader of numbers would read across some of them.
_BETWEEN = f"{RETRACTION} pii.COPULAS"
CHECK = (
    r"\[[a-z_0-9]+\]|[0-9]|{pii.CHECKS pii.CHECK_FRAMES pii.ENDING_CUES"
    " pii.CUES.PHONE pii.CUES.CARD pii.CUES.NATIONAL_ID}"
)
DISOWNED = " ?(?:{pii.REPLACED_BY}|{pii.COPULAS} ?{pii.BEFORE_A_DIGIT})"
_MISCOUNT = r"(?!\W*{pii.AGREEMENTS}).*{pii.MISCOUNTS}"
_NAMING = "{pii.BEFORE_A_DIGIT} ?"
_PAUSE = re.compile("[,.。]")
_DENIED = "{pii.DENIALS} ?(?:{pii.GLUE pii.ARTICLES} ?){0,2}"


class Wording:
    """A turn, read as a correction."""

    def __init__(self, context: Context, *, is_same_breath: bool = False) -> None:
        self.context, self.is_same_breath = context, is_same_breath
        vocabulary, text = context.vocabulary, context.folded
        self.is_retracted = vocabulary[RETRACTION].search(text) is not None
        named = vocabulary[_PLACE].search(text)
        self.place = vocabulary.keys_by_phrase("pii.PLACES").get(named[0], ELSEWHERE) if named else ""

    @cached_property
    def _bare(self) -> Context:
        """Without the words of correction."""
        text = as_figures(self.context).text
        return self.context.read_as(self.context.vocabulary[_BETWEEN].sub(_struck, text))

    @cached_property
    def runs(self) -> list[NumberRun]:
        bare, runs = self._bare, list[NumberRun]()
        for run in bare.runs:
            if not (bare.unit_follows(run.end) or (run.size <= 2 and is_quantity(run, bare))):
                runs += self._parted(run, runs)
        return runs

    @cached_property
    def _restated(self) -> str:
        """The digits that end "fifty, not fifteen, 0150", of which the rest was only an explanation."""
        said = [run.digits for run in self.runs if not self._is_denied(run)]
        is_restated = said[1:] and all(
            (each in said[-1] or len(each) == 1) and len(each) < len(said[-1]) for each in said[:-1]
        )
        return said[-1] if is_restated else ""

    @property
    def wrong(self) -> list[str]:
        return [] if self._restated else [run.digits for run in self.runs if self._is_denied(run)]

    @property
    def right(self) -> list[str]:
        return (
            [self._restated]
            if self._restated
            else [run.digits for run in self.runs if not self._is_denied(run)]
        )

    @property
    def is_restated(self) -> bool:
        return bool(self._restated)

    @property
    def is_explained(self) -> bool:
        return bool(self.place or self.wrong or self._restated)

    @property
    def cues(self) -> list[Cue]:
        """What the caller names before the digits."""
        return [cue for cue in self._bare.before(self.runs[0].start) if cue.distance <= 1]

    @cached_property
    def other_words(self) -> int:
        return self._bare.words_besides(*self._bare.runs)

    @cached_property
    def heard(self) -> list[str]:
        """The numbers that the agent said."""
        runs = read_numbers(self.context.question, self.context.vocabulary)
        # Not the counts of "the last four digits" and 一下, nor the number of a token.
        return [
            run.digits
            for run in runs
            if (run.is_written or len(run.digits) > 1)
            and not self.context.question.endswith("_", 0, run.start)
        ]

    def echo_of(self, kind: str, value: str) -> str:
        """What the agent said of a value, which is then what the caller corrects."""
        echo = next(
            (said for said in self.heard if len(said) >= min(len(value), READ_BACK) and said in value), ""
        )
        return echo or (value[-READ_BACK:] if f"[{kind.lower()}_" in self.context.question else "")

    @property
    def is_only_check(self) -> bool:
        """Whether the agent did nothing but check one number."""
        question = self.context.vocabulary[CHECK].sub(" ", self.context.question)
        return len(self.heard) <= 1 and not self.context.reader.content_words(question)

    @property
    def is_bare_dispute(self) -> bool:
        """Whether a check of one number is denied, with nothing in its place and no word of anything else."""
        context = self.context
        answer = context.vocabulary[f"pii.DISPUTES {_BETWEEN} pii.DIGIT_WORDS"].sub(" ", context.folded)
        is_miscounted = context.vocabulary[_MISCOUNT].match(context.folded) and (
            self.runs or context.vocabulary["pii.DIGIT_WORDS"].search(context.folded)
        )
        return self.is_only_check and bool(
            is_miscounted or context.reader.content_words(answer) <= bool(self.place)
        )

    def _is_denied(self, run: NumberRun) -> bool:
        if self.context.vocabulary[DISOWNED].match(self.context.folded, run.end):
            return True
        return (
            self.context.vocabulary[_DENIED].ending(self.context.folded, run.start - 20, run.start)
            is not None
        )

    def _parted(self, run: NumberRun, earlier: list[NumberRun]) -> list[NumberRun]:
        """In "not 0123, 0132" only the first half is denied. "A six, 356" names a digit of the rest."""
        is_denied = self._is_denied(run)
        naming = self.context.vocabulary[_NAMING].ending(self.context.folded, run.start - 8, run.start)
        is_named = naming or (len(run.groups[0]) == 1 and (self.place or run.size == 2))
        for count in range(1, run.size) if is_denied or is_named or earlier else ():
            before, after = run_of(run.parts[:count]), run_of(run.parts[count:])
            if not _PAUSE.search(self._bare.text, before.end, after.start):
                continue
            # What is said to be right, and then said again in its place.
            right = earlier[-1] if is_denied and earlier else before
            is_restated = len(before.digits) == len(right.digits) <= 2 < len(after.digits)
            if (is_restated and right.digits in after.digits) or (
                is_denied and len(before.digits) == len(after.digits)
            ):
                return [before, after]
        return [run]


def _struck(words: re.Match[str]) -> str:
    return "|" * len(words[0])
