"""The packs that one text is read with, and everything that is compiled from them.

Packs in different scripts can't be confused, so they are read together, as callers mix them. Of those in one
script a text gets the one whose words it shows: "once" is 11 only among Spanish words.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, overload

from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import REFERENCE, Language, language
from earguard.core.text.tokens import tokens_of

_Built = TypeVar("_Built")

_NAME = r"[a-z_]+\.[A-Z_]+(?:\.\w+)?"
_NAMES = re.compile(f"{_NAME}(?: {_NAME})*")
_LONGEST_NAME = 3
_LISTS_IN_SHAPE = re.compile(rf"\{{(~?)({_NAMES.pattern})\}}")


class Vocabulary(dict[Any, Any]):
    """Builds each thing that is looked up in it once, and keeps it.

    - `vocabulary["pii.UNITS pii.LABELS"]` is the `Matcher` of one word list or several.
    - `vocabulary["{pii.UNITS} ?$"]` is that of a shape: a regular expression in which `{NAME}` stands for a
      list's phrases as whole words, and `{~NAME}` for them anywhere. "pii.CUES.CARD" names a table's row.
      An entry that is an array of shapes stands for any one of them.
    - `vocabulary[build]` is `build(vocabulary)`.

    Keys are written in the code, never taken from a text, so it can't grow without bound.
    """

    def __init__(self, packs: Sequence[Language]) -> None:
        self.packs = tuple(packs)
        self._words: dict[tuple[str, ...], frozenset[str]] = {}
        self._keys: dict[str, dict[str, str]] = {}

    if TYPE_CHECKING:

        @overload  # type: ignore[no-overload-impl]
        def __getitem__(self, key: str) -> Matcher: ...
        @overload
        def __getitem__(self, key: Callable[["Vocabulary"], _Built]) -> _Built: ...

    def __missing__(self, key: str | Callable[["Vocabulary"], object]) -> object:
        return self.setdefault(key, Matcher(self.pattern(key)) if isinstance(key, str) else key(self))

    # It is known by its packs, whatever has been built so far.
    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"Vocabulary({', '.join(pack.code for pack in self.packs)})"

    def pattern(self, shape: str) -> str:
        """The regular expression for a shape, or for the names of some lists."""
        if _NAMES.fullmatch(shape):
            shape = f"{{{shape}}}"
        return _LISTS_IN_SHAPE.sub(self._pattern_of, shape)

    def _pattern_of(self, lists: re.Match[str]) -> str:
        if isinstance(language(REFERENCE).entries.get(lists[2]), list):
            return f"(?:{'|'.join(map(self.pattern, self.arrays(lists[2]))) or '(?!)'})"
        return any_of(sorted(self.words(*lists[2].split())), whole=not lists[1])

    def words(self, *names: str) -> frozenset[str]:
        """The folded phrases of some lists."""
        if names not in self._words:
            self._words[names] = frozenset(phrases_of(self.lists(*names)))
        return self._words[names]

    def lists(self, *names: str) -> str:
        """Some lists as one, in their notation."""
        return "\n".join(self._list(*name.split(".")) for name in names)

    def table(self, name: str) -> dict[str, Any]:
        """Every pack's rows. Word lists under one key are joined; of other values the first wins."""
        rows: dict[str, Any] = {}
        for table in self._entries(name):
            for key, value in table.items():
                is_joined = key in rows and isinstance(value, str)
                rows[key] = f"{rows[key]}\n{value}" if is_joined else rows.get(key, value)
        return rows

    def keys_by_phrase(self, name: str) -> dict[str, str]:
        """A table of word lists, turned round: each phrase, and the key that it is listed under."""
        if name not in self._keys:
            rows = self.table(name).items()
            self._keys[name] = {phrase: key for key, listed in rows for phrase in phrases_of(listed)}
        return self._keys[name]

    def arrays(self, name: str) -> list[Any]:
        """The items of an array, from every pack."""
        return [item for array in self._entries(name) for item in array]

    def _list(self, topic: str, key: str, row: str = "") -> str:
        entries = self._entries(f"{topic}.{key}")
        return "\n".join(entry.get(row, "") if row else entry for entry in entries)

    def _entries(self, name: str) -> list[Any]:
        if name not in language(REFERENCE).entries:
            raise KeyError(f"no pack has an entry {name}")
        return [pack.entries[name] for pack in self.packs if name in pack.entries]


def vocabulary_of(languages: Sequence[str], lead: str = "") -> Vocabulary:
    """For text that is known to be in the language `lead`, or in none in particular."""
    return _led_by(tuple(languages), lead)


def vocabulary_for(
    folded: str, languages: Sequence[str], after: str = "", *, widest: bool = False
) -> Vocabulary:
    """`after` is what was said just before, which shows the language of an answer too short to show it.

    A few words are enough to choose a pack, since it reads what it borrows too. Unless the `widest` reading
    is wanted, they aren't if they may be a name, as in "this is Mia".
    """
    rivals = _rivals(languages := tuple(languages))
    for text in (folded, fold(after)) if rivals else ():
        tokens = set(tokens_of(text))
        count, code = max((len(tokens & pack.telling_words), pack.code) for pack in rivals)
        if count and (widest or not _may_be_name(tokens, language(code))):
            return _led_by(languages, code)
    return _led_by(languages, "")


def _may_be_name(tokens: set[str], pack: Language) -> bool:
    """Whether the pack's words are few, amid those that it borrows. A number or a cue is never a name."""
    own = tokens & pack.telling_words
    borrowed = {word for code in pack.borrows for word in tokens & language(code).words} - pack.words
    return len(own) <= min(len(borrowed), _LONGEST_NAME) and own.isdisjoint(pack.value_words)


@cache
def _rivals(languages: tuple[str, ...]) -> list[Language]:
    """The packs that borrow from another of their own script."""
    packs = map(language, languages)
    return [pack for pack in packs if any(language(code).script == pack.script for code in pack.borrows)]


@cache
def _led_by(languages: tuple[str, ...], lead: str) -> Vocabulary:
    packs = [language(code) for code in languages]
    ranked = sorted(packs, key=lambda pack: (pack.code != lead, pack in _rivals(languages)))
    scripts = dict.fromkeys(pack.script for pack in packs)
    chosen = [next(pack for pack in ranked if pack.script == script) for script in scripts]
    codes = [*(pack.code for pack in chosen), *(code for pack in chosen for code in pack.borrows)]
    return _with_packs(tuple(dict.fromkeys(codes)))


@cache
def _with_packs(codes: tuple[str, ...]) -> Vocabulary:
    return Vocabulary([language(code) for code in codes])
