"""What a JSON key, with the keys above it, or a column's title says that a value is."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from types import MappingProxyType

from earguard.core.pii.cues import OTHER
from earguard.core.pii.fields.reading import ID, Key, read_key
from earguard.core.pii.kinds import CODES, Kind, phone, record_of
from earguard.core.pii.kinds.identity.asking import part_of_key
from earguard.core.pii.search import DEFAULT_SEARCH, Search
from earguard.core.text.packs.language import REFERENCE
from earguard.core.text.packs.vocabulary import vocabulary_of

_Record = Mapping[str, object]
_ALONE: _Record = MappingProxyType({})
_FIGURE = re.compile("[0-9]")
_BARE = re.compile("[0-9]{6,}")
_ROW_NUMBER = re.compile("[0-9]{1,5}")
_PROSE = re.compile("[a-z]{3} |[一-鿿]{2}")
_SENTENCE = re.compile(r"(?:\S++ ){10}|[^0-9].{0,200}?(?: [a-z]{2,}+|[一-鿿]{3})[.!。！]")
_MOST_KEYS, _NEAREST_KEYS, _MOST_BESIDE = 4096, 4, 40


def _is_code(value: str, kind: str) -> bool:
    """Whether figures under a code's key are one, though their own key says nothing."""
    return kind in CODES and value.isdigit() and record_of(kind).is_whole(value)


class Fields:
    """Reads the keys of one text or file, each once."""

    def __init__(self, search: Search = DEFAULT_SEARCH) -> None:
        # Programs write their keys in English, whatever was spoken.
        self._search = search._replace(languages=(*search.languages, REFERENCE))
        own, languages = tuple(search.custom.items()), tuple(dict.fromkeys(self._search.languages))
        self._read = lru_cache(_MOST_KEYS)(lambda key: read_key(key, own, languages))

    def key_for(self, path: Sequence[str], value: str, beside: _Record = _ALONE) -> str:
        """The key that decides what `value` is, to be given to a finder as `asked`. `ID` if it is an id.

        `path` is the keys from the top down, without places in lists, or a column's title alone. It ends in
        "" for a value that is itself a key. `beside` is the rest of the value's record or row.
        """
        # A data frame writes a column as an object whose keys are the rows' numbers.
        if len(path) > 1 and _ROW_NUMBER.fullmatch(path[-1]):
            path = path[:-1]
        # An answer in a sentence is a help page's, and no form's.
        if path and "answer" in self._read(path[-1]).traits and _SENTENCE.match(value):
            beside = _ALONE
        if self._search.hide and path and path[-1] and (part := self._identity(path, beside)):
            return part
        has_figure = _FIGURE.search(value)
        if not (has_figure or (path and path[-1])):
            return ""
        *above, written = self._telling(path[-_NEAREST_KEYS:], beside) or [""]
        key = self._read(written)
        if "version" in key.traits and above and (parent := self._read(above[-1])).kind:
            return parent.name
        if not has_figure:
            return key.name if " " in written else written
        parents = [self._read(name) for name in reversed(above)]
        is_account = key.kind == OTHER and "account" in key.traits and not key.name.endswith(ID)
        if is_account and self._is_at_bank(parents, beside):
            return f"bank_{key.name}"
        if not key.kind and key.traits >= {"part", "contact"} and self._is_at_bank([], beside):
            return "bank_account_number"  # {"type": "checking", "number": ...}
        if not key.kind and parents and parents[0].is_head and _is_code(value, parents[0].kind):
            return parents[0].name
        if _BARE.fullmatch(value):
            is_thing = key.is_label and self._is_catalogue(written, beside)
            return ID if is_thing else self._for_figures(value, key, parents)
        if key.kind == OTHER and not key.is_head and ("contact" in key.traits or _PROSE.search(value)):
            return ""
        return key.name

    def is_telling(self, title: str) -> bool:
        return bool((key := self._read(title)).kind) or "empty" in key.traits

    def _identity(self, path: Sequence[str], beside: _Record) -> str:
        vocabulary = vocabulary_of(self._search.languages, self._search.languages[-2])
        is_filled_in = self._read(path[-1]).traits & {"empty", "answer"}
        labels = self._names_beside(beside) if is_filled_in else []
        parts = (part_of_key([*path[:-1], key], vocabulary, beside) for key in (*labels, path[-1]))
        return next(filter(None, parts), "")

    def _telling(self, path: Sequence[str], beside: _Record) -> list[str]:
        """The path without keys that say nothing, and with "number" joined to the key above it."""
        keys: list[str] = []
        for place, key in enumerate(path, 1):
            traits = self._read(key).traits
            if place == len(path) and traits & {"empty", "part", "answer"}:
                keys += (named := [name for name in self._names_beside(beside) if self._read(name).kind][:1])
                if named and "answer" in traits:
                    break
            if keys and "part" in traits:
                keys[-1] = f"{self._read(keys[-1]).name}_{key}"
            elif not (keys and "empty" in traits):
                keys.append(key)
        return keys

    def _names_beside(self, beside: _Record) -> list[str]:
        """As in {"type": "mobile", "value": ...}."""
        names = (
            name for key, name in islice(beside.items(), _MOST_BESIDE) if "naming" in self._read(key).traits
        )
        return [name for name in names if isinstance(name, str)]

    def _for_figures(self, value: str, key: Key, parents: list[Key]) -> str:
        """Figures with no layout are an id, unless a key or a checksum says otherwise."""
        if key.kind == OTHER:
            return "" if "contact" in key.traits and not key.is_head else ID
        if key.kind:
            return key.name
        named = next((parent for parent in parents if parent.kind), None)
        if named and record_of(named.kind, self._search.custom).is_whole(value):
            return named.name
        is_among_ids = bool(parents) and parents[0].kind == OTHER
        if "contact" in key.traits or (parents and "contact" in parents[0].traits and not is_among_ids):
            return key.name
        is_resident = len(value) > 9 and Kind.NATIONAL_ID.is_whole(value)
        is_telling = is_resident or Kind.CARD.is_whole(value) or re.fullmatch(phone.CHINESE_MOBILE, value)
        return key.name if is_telling and not (key.is_label and is_among_ids) else ID

    def _is_catalogue(self, written: str, beside: _Record) -> bool:
        """Among names of things with ids, "Phone" and "Gift card" are things too."""
        others = [(key, each) for key, each in islice(beside.items(), _MOST_BESIDE) if key != written]
        alike = [
            self._read(key)
            for key, each in others
            if isinstance(each, str | int) and _BARE.fullmatch(str(each))
        ]
        things = sum(not ("contact" in key.traits or key.is_head) for key in alike)
        return things >= 2 and 2 * things >= len(others)

    def _is_at_bank(self, parents: list[Key], beside: _Record) -> bool:
        keys = list(parents)
        for name, value in islice(beside.items(), _MOST_BESIDE):
            keys.append(key := self._read(name))
            # As in {"account_type": "checking"}.
            if isinstance(value, str) and "naming" in self._read(key.name.rpartition("_")[2]).traits:
                keys.append(self._read(value.title()))
        return any("bank" in key.traits for key in keys)
