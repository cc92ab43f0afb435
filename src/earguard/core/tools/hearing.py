"""Evidence that a question was heard, for platforms that report no playback."""

import re
from difflib import SequenceMatcher
from math import ceil

from earguard.core.languages import topic
from earguard.core.tools.numerals import HOUR_MARK, ORDINAL_MARK, is_number, join_numbers
from earguard.core.tools.words import HAN, Words, bare, is_day_name, stems, words_of

_SEARCHED_CHARS = 2000  # room for the longest question, quotations and all
_LEAST_SHARE = 0.75
_HAN = re.compile(f"[{HAN}]")


def speaking_time_ms(text: str) -> int:
    """The least time that a voice needs to say `text`."""
    rates = topic("phrases")
    han = len(_HAN.findall(text))
    seconds: float = han / rates["zh"].CHARS_PER_SECOND + (len(text) - han) / rates["en"].CHARS_PER_SECOND
    return ceil(1000 * seconds)


def holds_question(history_text: str, question: str) -> bool:
    """Whether a platform's record of the agent's speech holds `question` to its last word.

    The record may be a new transcription, so some words may differ, but no number or day.
    """
    heard, asked = _heard(history_text[-_SEARCHED_CHARS:]), _heard(question)
    if not asked:
        return False
    matched = 0
    for change, start, end, heard_start, heard_end in SequenceMatcher(
        None, asked, heard, False
    ).get_opcodes():
        missed, is_last = asked[start:end], end == len(asked)
        instead = heard[heard_start:heard_end]
        if change == "equal" or (missed and _sounds_like(missed, instead, is_last)):
            matched += end - start
        elif missed and (is_last or any(map(_is_value, missed))):
            return False
    return matched >= _LEAST_SHARE * len(asked)


def _heard(text: str) -> Words:
    return stems(
        word
        for word in join_numbers(words_of(text))
        if bare([word]) and word not in (ORDINAL_MARK, HOUR_MARK)
    )


def _is_value(word: str) -> bool:
    return is_number(word) or is_day_name(word)


def _sounds_like(missed: Words, instead: Words, is_last: bool) -> bool:
    """Like "Smyth" for "Smith" or "check up" for "checkup", but not a word that was cut short."""
    wanted = "".join(missed)
    for said in ("".join(instead[:count]) for count in range(1, len(missed) + 4)):
        if said == wanted:
            return True
        is_cut = is_last and wanted.startswith(said)
        if (
            not is_cut
            and not any(map(_is_value, missed))
            and SequenceMatcher(None, wanted, said).ratio() >= 0.75
        ):
            return True
    return False
