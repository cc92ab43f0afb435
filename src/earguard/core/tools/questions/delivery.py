"""Evidence that a question was heard, for platforms that report no playback."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from math import ceil

from earguard.core.text.characters import HAN_CHARACTER
from earguard.core.text.dates import is_day_name
from earguard.core.text.numerals.quantities import HOUR_MARK, ORDINAL_MARK, is_number, with_numbers_joined
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import terms_of
from earguard.core.text.text import read

# Comparing takes quadratic time. Whoever heard this much of a question's end sat through the rest.
_COMPARED_TERMS, _SEARCHED_CHARS = 250, 3000
_LEAST_SHARE = 0.75


def speaking_time_ms(text: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> int:
    """The least time that a voice needs to say `text`. Figures and marks go at the rate of Latin letters."""
    packs = (language(REFERENCE), *reversed(read(text, languages).vocabulary.packs))
    rates = {pack.script: pack.chars_per_second for pack in packs}
    han = len(HAN_CHARACTER.findall(text)) if "Han" in rates else 0
    return ceil(1000 * (han / rates.get("Han", 1) + (len(text) - han) / rates["Latin"]))


def holds_question(history_text: str, question: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> bool:
    """Whether a platform's record of the agent's speech holds `question` to its last word.

    The record may be a new transcription, so some words may differ, but no number or day.
    """
    vocabulary = read(question, languages).vocabulary
    heard, asked = _heard(history_text[-_SEARCHED_CHARS:], vocabulary), _heard(question, vocabulary)
    asked = asked[-_COMPARED_TERMS:]
    heard = heard[-2 * _COMPARED_TERMS :] if len(asked) == _COMPARED_TERMS else heard
    matched = 0
    for change, start, end, *instead in SequenceMatcher(None, asked, heard, False).get_opcodes():
        missed, is_last = asked[start:end], end == len(asked)
        has_value = any(is_number(term) or is_day_name(term) for term in missed)
        if change == "equal" or _sounds_like(missed, heard[slice(*instead)], is_last, has_value):
            matched += end - start
        elif missed and (is_last or has_value):
            return False
    return bool(asked) and matched >= _LEAST_SHARE * len(asked)


def _heard(text: str, vocabulary: Vocabulary) -> list[str]:
    terms = terms_of(text, vocabulary)
    roots = terms.like(with_numbers_joined(terms)).bare().stems()
    return [root for root in roots if root not in (ORDINAL_MARK, HOUR_MARK)]


def _sounds_like(missed: list[str], instead: list[str], is_last: bool, must_be_exact: bool) -> bool:
    """Like "Smyth" for "Smith" or "check up" for "checkup", but not a word that was cut short."""
    wanted = "".join(missed)
    for said in ("".join(instead[:count]) for count in range(1, len(missed) + 4)):
        may_differ = not must_be_exact and not (is_last and wanted.startswith(said))
        if said == wanted or (may_differ and SequenceMatcher(None, wanted, said).ratio() >= _LEAST_SHARE):
            return True
    return False
