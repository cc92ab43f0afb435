"""Patterns built from word lists, including ones that also match a phrase's unfinished start."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby, takewhile

from earguard.core.gate.stage import Beginning
from earguard.core.languages import gather

HAN = "\u3400-\u9fff"
# Boundaries for spaced scripts. The "t" of "don't" starts no word.
WORD_START = r"(?<![A-Za-z0-9])(?<![A-Za-z]['’])"
STARTS_WORD = rf"(?:{WORD_START}|(?![A-Za-z0-9]))"  # in any script
WORD_END = r"(?![A-Za-z0-9])"
BEGAN_WORD = r"(?<![A-Za-z0-9]{2})(?<![A-Za-z]['’][A-Za-z])"
_FIRST_WORD = re.compile(r"[^\W_]+|.", re.DOTALL)
_LOOSE_STEPS = {" ": r"[\s*_-]{1,4}", "'": "['’]"}


@cache
def cue(name: str) -> re.Pattern[str]:
    """One of the gate's word lists, from every language."""
    return re.compile(any_of(gather("gate", name)))


@cache
def closing_cue(name: str) -> re.Pattern[str]:
    """Like `cue`, but only as the last words of a text."""
    return re.compile(rf"{cue(name).pattern}[\s(（]*\Z")


def any_of(phrases: Iterable[str], *, or_start: bool = False) -> str:
    """Any of the phrases, as whole words in any case; with `or_start`, also one cut off by the text's end."""
    ordered = sorted({phrase.lower() for phrase in phrases})
    branches = (
        f"(?<={re.escape(first)}){_after(list(group), 1, or_start)}"
        for first, group in groupby(ordered, key=lambda phrase: phrase[0])
    )
    if not ordered:
        return "(?!)"
    return f"(?:{one_of(phrase[0] for phrase in ordered)}{BEGAN_WORD}(?i:{'|'.join(branches)}))"


def beginning_of(phrase: str) -> Beginning:
    """How `any_of` finds a phrase to begin: as its first word, since what parts words may vary."""
    word = _FIRST_WORD.findall(phrase)[0]
    if not word.isalnum():
        return Beginning(word)
    return Beginning(
        word, followed_by="mark" if word != phrase else "no letter" if word[-1].isascii() else "anything"
    )


def one_of(chars: Iterable[str]) -> str:
    """A class of characters in both cases. A pattern that starts with one skips other text at full speed."""
    cased = {form for char in chars for form in (char, char.upper()) if len(form) == 1}
    return f"[{re.escape(''.join(sorted(cased)))}]"


def or_end(steps: Iterable[str]) -> str:
    """All the steps in order, or as many as fit before the text ends."""
    return "".join(rf"(?:{step}|\Z)" for step in steps)


def _after(phrases: list[str], done: int, or_start: bool) -> str:
    """What remains of sorted phrases that share their first `done` characters. Longer ones come first."""
    first, last = phrases[0], phrases[-1]
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(first[done:], last[done:], strict=False))
    steps = [_LOOSE_STEPS.get(char) or re.escape(char) for char, _ in pairs]
    done += len(steps)
    longer = (phrase for phrase in phrases if len(phrase) > done)
    options = [
        _after(list(group), done, or_start) for _, group in groupby(longer, key=lambda each: each[done])
    ]
    if len(first) == done:
        options.append(WORD_END if first[-1].isascii() and first[-1].isalnum() else "")
    return (or_end(steps) if or_start else "".join(steps)) + f"(?:{'|'.join(options)})"
