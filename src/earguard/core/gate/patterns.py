"""Patterns built from word lists, including ones that also match a phrase's unfinished start."""

import re
from collections.abc import Iterable
from itertools import groupby

HAN = "\u3400-\u9fff"
# Boundaries for spaced scripts. The "t" of "don't" starts no word.
WORD_START = r"(?<![A-Za-z0-9])(?<![A-Za-z]['’])"
STARTS_WORD = rf"(?:{WORD_START}|(?![A-Za-z0-9]))"  # in any script
WORD_END = r"(?![A-Za-z0-9])"
_SPACE = r"[\s*_-]{1,4}"


def any_of(phrases: Iterable[str]) -> str:
    """Any of the phrases, as whole words. Longer ones come first."""
    options = [
        (WORD_START if _is_spaced(phrase[0]) else "")
        + "".join(_steps(phrase))
        + (WORD_END if _is_spaced(phrase[-1]) else "")
        for phrase in sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    ]
    return f"(?:{'|'.join(options)})"


def start_of(steps: Iterable[str]) -> str:
    """All the steps in order, or as many as fit before the text ends."""
    first, *others = steps
    return first + or_end(others)


def or_end(steps: Iterable[str]) -> str:
    return "".join(rf"(?:{step}|\Z)" for step in steps)


def start_of_any(phrases: Iterable[str]) -> str:
    """Like `any_of`, but a phrase's start also matches at the end of the text."""
    options = []
    ordered = sorted(set(phrases), key=lambda phrase: (phrase[0], -len(phrase), phrase))
    for first, group in groupby(ordered, key=lambda phrase: phrase[0]):
        rests = (or_end(_steps(each[1:])) + (WORD_END if _is_spaced(each[-1]) else "") for each in group)
        # Looking back only after the first letter lets the engine skip most positions at once.
        boundary = r"(?<![A-Za-z0-9].)(?<![A-Za-z]['’].)" if _is_spaced(first) else ""
        options.append(f"{re.escape(first)}{boundary}(?:{'|'.join(rests)})")
    return f"(?:{'|'.join(options)})"


def _steps(phrase: str) -> list[str]:
    return [{" ": _SPACE, "'": "['’]"}.get(char) or re.escape(char) for char in phrase]


def _is_spaced(char: str) -> bool:
    return char.isascii() and char.isalnum()
