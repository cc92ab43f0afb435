"""A numeral that belongs to the words after a number: "356, one other thing", 088，一共."""

import re

from earguard.core.pii.cues import CueReader
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import WRITTEN
from earguard.core.text.packs.vocabulary import Vocabulary

_PAUSE = re.compile(r"[,;!。]|\. ")
_REST_OF_CLAUSE = re.compile(r" ?[^\W0-9][^,.;!?。\0]{0,40}")
_UNIT = " ?(?!{pii.END_KEYS}){pii.UNITS}"
_SHORTEST_GROUP = 3


def without_next_word(run: NumberRun, text: str, vocabulary: Vocabulary) -> NumberRun:
    """A pause parts it from a group of digits, and none from the words that follow."""
    if run.size < 2 or not (rest := _REST_OF_CLAUSE.match(text, run.end)):
        return run
    parts = run.parts
    pauses = [at for at in range(1, run.size) if _PAUSE.search(text, parts[at - 1].end, parts[at].start)]
    if not pauses:
        return run
    group, tail = parts[([0, *pauses])[-2] : pauses[-1]], parts[pauses[-1] :]
    is_group = sum(len(part.digits) for part in group) >= _SHORTEST_GROUP and group[-1].digits
    if not is_group or len(tail) > 1 + has_han(text[run.end - 1]):
        return run
    is_written = tail[0].role == WRITTEN
    is_count = len(tail) == 1 and not (is_written and len(tail[0].digits) >= _SHORTEST_GROUP)
    is_apart = is_count and vocabulary[_UNIT].match(text, run.end)
    # A recogniser that wrote the number in figures would have written its end so too.
    is_worded = group[-1].role == WRITTEN and not is_written and vocabulary[CueReader].content_words(rest[0])
    return run_of(parts[: pauses[-1]]) if is_apart or is_worded else run
