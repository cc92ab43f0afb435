"""Finding word lists and shapes in folded text, whole or as it streams."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

# What may part the words of a phrase: blanks, hyphens, and the marks of emphasis that models write.
LOOSE_GAP = r"[\s*_-]{1,4}"
# The "t" of "don't" starts no word.
WORD_START = r"(?<![a-z])(?<![a-z]')"
# No text holds this noncharacter, so a pattern that ends in it can only run out of text.
_NEVER = "\U0010fffe"

_Tree = dict[str, "_Tree"]


class Matcher:
    """A compiled pattern. It answers match, no match or, for the end of a stream, could still match."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        # `re` scans four times as fast as `regex`, which is used for the partial matches that only it has.
        compiled = re.compile(pattern)
        self.search, self.match, self.fullmatch = compiled.search, compiled.match, compiled.fullmatch
        self.finditer, self.findall = compiled.finditer, compiled.findall
        self.sub, self.split = compiled.sub, compiled.split

    def __contains__(self, phrase: str) -> bool:
        return self.fullmatch(phrase) is not None

    def ending(self, text: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        """The longest match that lies after `start` and stops exactly at `end`."""
        return self._closing.search(text, start, len(text) if end is None else end)

    def could_match(self, text: str, at: int = 0) -> bool:
        """Whether a match from `at` runs into the end of the text, so that more may make or change it."""
        return self._unending.match(text, at, partial=True) is not None

    def first_open(self, text: str, at: int = 0) -> int:
        """The first offset from `at` on at which it `could_match`, or else the length of the text."""
        found = self._unending.search(text, at, partial=True)
        return found.start() if found else len(text)

    @cached_property
    def _closing(self) -> re.Pattern[str]:
        return re.compile(rf"(?:{self.pattern})\Z")

    @cached_property
    def _unending(self) -> "regex.Pattern[str]":
        import regex  # only streams need it, and it takes a while to import

        return regex.compile(f"(?:{self.pattern}){_NEVER}")


def any_of(phrases: Iterable[str], *, whole: bool = True, gap: str = LOOSE_GAP, cut_off: bool = False) -> str:
    """A pattern for the longest of some folded phrases.

    `whole` keeps them out of longer words. With `cut_off`, as much of one as fits in the text is a match.
    """
    tree: _Tree = {}
    for phrase in filter(None, phrases):
        node = tree
        for character in phrase:
            node = node.setdefault(character, {})
        node[""] = {}
    if not tree:
        return "(?!)"
    by_guard: dict[str, _Tree] = {}
    for first in sorted(tree):
        by_guard.setdefault(_guards(first)[0] if whole else "", {})[first] = tree[first]
    branches = "|".join(guard + _branches(part, "", whole, gap, cut_off) for guard, part in by_guard.items())
    # The look-ahead rules most places out in one step.
    return f"(?:(?=[{re.escape(''.join(sorted(tree)))}])(?:{branches}))"


def _branches(tree: _Tree, last: str, whole: bool, gap: str, cut_off: bool) -> str:
    """Phrases share a branch for as long as they agree, so the engine reads each character once."""
    # Hundreds of Chinese characters may each end a phrase, and a class tries them all at once.
    ends = "".join(
        character for character, rest in tree.items() if character >= "\u3400" and rest == {"": {}}
    )
    options = [
        (gap if character == " " else re.escape(character)) + _branches(rest, character, whole, gap, cut_off)
        for character, rest in tree.items()
        if character and character not in ends
    ]
    if ends:
        options.append(f"[{ends}]")
    if "" in tree:
        options.append(_guards(last)[1] if whole else "")
    elif cut_off and last:
        options.append(r"\Z")
    return options[0] if len(options) == 1 else f"(?:{'|'.join(options)})"


def _guards(character: str) -> tuple[str, str]:
    """What must hold before a phrase that starts with this character, and after one that ends with it."""
    if "a" <= character <= "z":
        return WORD_START, "(?![a-z])"
    return ("(?<![0-9])", "(?![0-9])") if "0" <= character <= "9" else ("", "")
