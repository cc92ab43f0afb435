"""Finding where the checks' candidates begin.

A check lists its openings once. From that list come both its own search and the gate's prefilter, so a check
is never asleep for a candidate that it would have found.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from earguard.core.text.matching.matcher import WORD_START, Matcher, any_of


class Opening(NamedTuple):
    """Folded text with which a candidate begins: where a word starts, or inside one `after` some letters."""

    text: str
    is_whole_word: bool = True
    after: str = ""


def beginnings_of(phrase: str) -> list[str]:
    return [phrase[:end] for end in range(1, len(phrase) + 1)]


def matcher_of(openings: Iterable[Opening]) -> Matcher:
    """Matches the first character of each of the openings, whole or cut off."""
    alike = defaultdict(list)
    for text, is_whole_word, after in openings:
        alike[after, is_whole_word and not after].append(text)
    if not alike:
        return Matcher(any_of(()))
    patterns = []
    for (after, whole), texts in alike.items():
        lead = f"(?<={re.escape(after)})" if after else "" if whole else f"(?:{WORD_START}|(?![a-z]))"
        patterns.append(lead + any_of(texts, whole=whole, cut_off=True))
    initials = re.escape("".join({text[0] for texts in alike.values() for text in texts}))
    leads = "".join(f"(?<!{re.escape(after)}(?s:.))" for after, _ in alike if after)
    # The search skips whatever is no initial at once, and the inside of a word in one step.
    return Matcher(f"[{initials}](?<![a-z][a-z]{leads})(?<=(?={'|'.join(patterns)})(?s:.))")
