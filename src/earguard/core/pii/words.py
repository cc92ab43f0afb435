"""Every language's word lists, as sets and patterns."""

import re
from collections.abc import Iterable
from string import ascii_letters
from typing import Any

from earguard.core.languages import gather, topic


def listed(*constants: str) -> list[str]:
    return [word for constant in constants for word in gather("pii", constant)]


def keyed(constant: str) -> list[tuple[str, Any]]:
    return [item for module in topic("pii").values() for item in getattr(module, constant).items()]


def either(phrases: Iterable[str], *, whole: bool = True, gap: str = "") -> str:
    """A pattern for any of `phrases`, the longest first. `whole` keeps a Latin phrase out of longer words.

    `gap` is a pattern for what may stand between two characters.
    """
    rests: dict[str, list[str]] = {}
    for phrase in sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase)):
        closing = "(?![a-z])" if whole and "a" <= phrase[-1] <= "z" else ""
        rests.setdefault(phrase[0], []).append(
            "".join(gap + re.escape(char) for char in phrase[1:]) + closing
        )
    # Each first letter stands once, ahead of its look-behind, so that the engine can rule most out at once.
    alternatives = (
        f"{re.escape(first)}{'(?<![a-z].)' if whole and 'a' <= first <= 'z' else ''}(?:{'|'.join(rest)})"
        for first, rest in rests.items()
    )
    return f"(?:{'|'.join(alternatives)})"


# Lower-cases letters and turns every other byte into a space.
_LATIN = bytes(ord(chr(byte).lower()) if chr(byte) in ascii_letters else ord(" ") for byte in range(256))


def latin_words(text: str) -> list[bytes]:
    """In lower case, and several times sooner than a pattern finds them."""
    return text.encode("ascii", "replace").translate(_LATIN).split()


def with_plurals(phrases: Iterable[str]) -> list[str]:
    return [
        form for phrase in phrases for form in ((phrase, phrase + "s") if _may_add_s(phrase) else (phrase,))
    ]


def _may_add_s(phrase: str) -> bool:
    return len(phrase) > 1 and phrase[-2:].isascii() and phrase[-2:].isalpha()


_FIELD_NAME = re.compile(r"[A-Za-z_$][A-Za-z0-9_.-]*(?<!\.)")
_FIELD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.-]")


def field_words(asked: str) -> str:
    """A JSON key as plain words, or "" if `asked` is a sentence."""
    return _FIELD_BREAK.sub(" ", asked).lower() if " " not in asked and _FIELD_NAME.fullmatch(asked) else ""


COMMON_WORDS = frozenset(listed("COMMON_WORDS"))
