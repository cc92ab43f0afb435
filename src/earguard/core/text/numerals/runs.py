"""Finding the runs of digits in a folded text, in any mix of words and figures."""

from earguard.core.private import Private
from earguard.core.text.numerals.amounts import NumberWord, Part, parts_of
from earguard.core.text.numerals.corrections import readings_of
from earguard.core.text.numerals.words import (
    COUNTER,
    JOINER,
    NUMBER,
    PAUSE,
    REPEAT,
    SCALE,
    SOUNDALIKE,
    WRITTEN,
    ZERO,
    NumberWords,
    number_words,
)
from earguard.core.text.packs.vocabulary import Vocabulary

# How many words and marks in a row may stand between two digits of one run.
_LONGEST_GAP = 9


class NumberRun(Private, frozen=True):
    """Digits said or written in one go. Its `parts` are the same words, read as quantities."""

    shown = ("start", "end")

    start: int
    end: int
    # With self-corrections applied.
    digits: str
    parts: list[Part]
    # The digits of each part.
    groups: list[str]

    @property
    def said(self) -> str:
        """Every digit, including those that were taken back."""
        return "".join(self.groups)

    @property
    def size(self) -> int:
        return len(self.parts)

    @property
    def is_written(self) -> bool:
        """Whether it begins in figures."""
        return self.parts[0].role == WRITTEN

    @property
    def is_corrected(self) -> bool:
        return "" in self.groups


def run_of(parts: list[Part]) -> NumberRun:
    groups = [part.digits for part in parts]
    digits = readings_of(parts)[0] if "" in groups else "".join(groups)
    return NumberRun(parts[0].start, parts[-1].end, digits, parts, groups)


def read_numbers(
    folded: str, vocabulary: Vocabulary, start: int = 0, end: int | None = None
) -> list[NumberRun]:
    """The runs that begin between two offsets. None goes on past the end of a line."""
    known, runs, stop = vocabulary[number_words], [], start
    while opener := known.find_opener(folded, stop, len(folded) if end is None else end):
        words, stop = _stretch(folded, opener.start(), known)
        if parts := parts_of(_trimmed(words), known):
            runs.append(run_of(parts))
    return runs


def open_number(folded: str, vocabulary: Vocabulary) -> int:
    """The offset of a run that more text could still extend or start, or else the length of the text."""
    known, stop = vocabulary[number_words], 0
    word_starts, opener_starts, longest = vocabulary[_beginnings]
    while opener := known.opener.search(folded, stop):
        words, stop = _stretch(folded, opener.start(), known)
        places = (stop, *(word.start for word in words[-2:])) if len(folded) - stop <= longest else ()
        if stop == len(folded) or any(folded[place:] in word_starts for place in places):
            return opener.start()
    for start in range(max(0, len(folded) - longest), len(folded)):
        if folded[start:] in opener_starts and not "a" <= folded[start - 1 : start] <= "z":
            return start
    return len(folded)


def _beginnings(vocabulary: Vocabulary) -> tuple[set[str], set[str], int]:
    """How the words within a number begin, how those that open one do, and the length of the longest."""
    known = vocabulary[number_words]
    within, opening = (
        {word[:end] for word in words for end in range(1, len(word) + 1)}
        for words in (known.meanings, known.openers)
    )
    return within, opening, max(map(len, within))


def _stretch(text: str, start: int, known: NumberWords) -> tuple[list[NumberWord], int]:
    """The words from `start` on that can be in a number, and the offset of the first that can't."""
    words: list[NumberWord] = []
    meanings, gap, previous = known.meanings, 0, PAUSE
    for match in known.word.finditer(text, start):
        said = match[0]
        if not (meaning := (WRITTEN, said) if "0" <= said < ":" else meanings.get(said)):
            return words, match.start()
        role, digits = meaning
        word = NumberWord(match.start(), match.end(), said, role, digits)
        gap = gap + 1 if role > ZERO else 0
        is_joint = role is JOINER or previous is JOINER
        if gap > _LONGEST_GAP or (is_joint and words and not _is_joined(words[-1], word, known)):
            return words, word.start
        words.append(word)
        previous = role
    return words, len(text)


def _is_joined(previous: NumberWord, word: NumberWord, known: NumberWords) -> bool:
    """A joiner is inside one amount: "two hundred and five" or "treinta y dos", but not "two and five"."""
    if word.role != JOINER:
        return previous.text in known.scale_joiners or len(word.digits) == 1
    return previous.role == SCALE if word.text in known.scale_joiners else previous.text in known.joined_tens


def _trimmed(words: list[NumberWord]) -> list[NumberWord]:
    """From the first digit to the last. "Oh" counts at an edge only when it touches a digit."""
    last = len(words) - 1
    while last >= 0 and not (words[last].role <= SCALE or (last and _is_closing_digit(words, last))):
        last -= 1
    first = 0
    while first < last and not _is_opening_digit(words[first], words[first + 1]):
        first += 1
    return words[first : last + 1]


def _is_closing_digit(words: list[NumberWord], index: int) -> bool:
    word, before = words[index], words[index - 1]
    if word.role == COUNTER:
        is_count = before.role <= NUMBER and len(before.digits) <= 2 and int(before.digits) < 20
        return is_count and word.digits != ""
    if word.role not in (ZERO, SOUNDALIKE):
        return False
    if word.role == SOUNDALIKE or before.role == REPEAT:
        return before.role == REPEAT
    return before.role <= SCALE or (before.role == ZERO and index > 1 and words[index - 2].role <= ZERO)


def _is_opening_digit(word: NumberWord, following: NumberWord) -> bool:
    if word.role == ZERO:
        return following.role in (WRITTEN, NUMBER, ZERO, REPEAT)
    return word.role <= SCALE or word.role == REPEAT
