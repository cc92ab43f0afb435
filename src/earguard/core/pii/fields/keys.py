"""What a JSON key, with the keys above it, or a column's title says that a value is."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import NamedTuple

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.kinds import Kind, phone, record_of
from earguard.core.pii.kinds.identity.asking import part_of_key
from earguard.core.pii.search import DEFAULT_SEARCH, Search
from earguard.core.text.characters import fold
from earguard.core.text.packs.language import REFERENCE
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.tokens import key_words

# The key under which no number is personal.
ID = "id"
_ALONE: Mapping[str, object] = MappingProxyType({})
_FIGURE = re.compile("[0-9]")
_BARE = re.compile("[0-9]{6,}")
_PROSE = re.compile("[a-z]{3} |[一-鿿]{2}")
# How programs write keys. Any other key is somebody's label: "Desk lamp".
_PROGRAMS_KEY = re.compile(r"[a-z_$@][\w.-]*|\w+_\w+", re.ASCII)
_MOST_KEYS, _LONGEST_KEY, _NEAREST_KEYS, _MOST_BESIDE = 4096, 80, 4, 40


class _Key(NamedTuple):
    # In snake case, which is how a `Context` knows a key from a question.
    name: str
    # A kind, OTHER or "", and whether it is the key's last word that names it.
    kind: str
    is_head: bool
    may_be_contact: bool


class Fields:
    """Reads the keys of one text or file, each once."""

    def __init__(self, search: Search = DEFAULT_SEARCH) -> None:
        # Programs write their keys in English, whatever was spoken.
        self._search = search._replace(languages=(*search.languages, REFERENCE))
        self._packs = [vocabulary_of([code]) for code in dict.fromkeys(self._search.languages)]
        self._read = lru_cache(_MOST_KEYS)(self._read_key)
        self._is = lru_cache(_MOST_KEYS)(self._is_listed)

    def key_for(self, path: Sequence[str], value: str, beside: Mapping[str, object] = _ALONE) -> str:
        """The key that decides what `value` is, to be given to a finder as `asked`. `ID` if it is an id.

        `path` is the keys from the top down, without places in lists, or a column's title alone. It ends in
        "" for a value that is itself a key. `beside` is the rest of the value's record or row.
        """
        if self._search.hide and path and path[-1] and (part := self._identity(path, beside)):
            return part
        *above, written = self._telling(path[-_NEAREST_KEYS:], beside) or [""]
        if not _FIGURE.search(value):
            return self._read(written).name if " " in written else written
        key, parents = self._read(written), [self._read(name) for name in reversed(above)]
        if key.kind == OTHER and self._is("pii.ACCOUNT_WORDS", written) and self._is_at_bank(above, beside):
            return f"bank_{key.name}"
        if _BARE.fullmatch(value):
            return self._for_figures(value, written, parents, beside)
        if key.kind == OTHER and not key.is_head and (key.may_be_contact or _PROSE.search(value)):
            return ""
        return key.name

    def _identity(self, path: Sequence[str], beside: Mapping[str, object]) -> str:
        vocabulary = vocabulary_of(self._search.languages, self._search.languages[-2])
        return part_of_key(path, vocabulary, beside)

    def _telling(self, path: Sequence[str], beside: Mapping[str, object]) -> list[str]:
        """The path without keys that say nothing, and with "number" joined to the key above it."""
        keys: list[str] = []
        for place, key in enumerate(path, 1):
            is_empty, is_part = self._is("^{fields.EMPTY}$", key), self._is("^{fields.PARTS}$", key)
            if (is_empty or is_part) and place == len(path):
                keys += self._named_beside(beside)
            if keys and is_part:
                keys[-1] = f"{self._read(keys[-1]).name}_{key}"
            elif not (keys and is_empty):
                keys.append(key)
        return keys

    def _named_beside(self, beside: Mapping[str, object]) -> list[str]:
        """As in {"type": "mobile", "value": ...}."""
        names = (
            name for key, name in islice(beside.items(), _MOST_BESIDE) if self._is("^{fields.NAMING}$", key)
        )
        return [name for name in names if isinstance(name, str) and self._read(name).kind][:1]

    def _for_figures(
        self, value: str, written: str, parents: list[_Key], beside: Mapping[str, object]
    ) -> str:
        """Figures with no layout are an id, unless a key or a checksum says otherwise."""
        key, is_label = self._read(written), not _PROGRAMS_KEY.fullmatch(written[-_LONGEST_KEY:])
        if key.kind == OTHER:
            return "" if key.may_be_contact and not key.is_head else ID
        if is_label and self._is_catalogue(value, written, beside):
            return ID
        if key.kind:
            return key.name
        parent = next((parent for parent in parents if parent.kind), None)
        if parent and record_of(parent.kind, self._search.custom).is_whole(value):
            return parent.name
        if key.may_be_contact or (parents and parents[0].may_be_contact and parents[0].kind != OTHER):
            return key.name
        is_listed_id = is_label and parents and parents[0].kind == OTHER
        is_telling = Kind.CARD.is_whole(value) or (len(value) > 9 and Kind.NATIONAL_ID.is_whole(value))
        return (
            key.name if not is_listed_id and (is_telling or re.fullmatch(phone.CHINESE_MOBILE, value)) else ID
        )

    def _is_catalogue(self, value: str, written: str, beside: Mapping[str, object]) -> bool:
        """Among names of things with ids, "Phone" and "Gift card" are things too."""
        others = [(key, str(each)) for key, each in islice(beside.items(), _MOST_BESIDE) if key != written]
        alike = [self._read(key) for key, each in others if len(each) == len(value) and each.isdigit()]
        things = sum(not (key.may_be_contact or key.kind in Kind.__members__) for key in alike)
        return things >= 2 and 2 * things > len(others)

    def _is_at_bank(self, above: list[str], beside: Mapping[str, object]) -> bool:
        return any(self._is("pii.BANK_TALK", key) for key in (*above, *islice(beside, _MOST_BESIDE)))

    def _read_key(self, written: str) -> _Key:
        name = "_".join(key_words(written[-_LONGEST_KEY:]))
        named = Context("", "", *self._search).changed(vocabulary=self._packs[0])
        cues = [cue for pack in self._packs for cue in named.changed(vocabulary=pack).key_cue(fold(name))]
        cue = min(cues, key=lambda cue: (cue.distance, cue.kind == OTHER), default=None)
        may_be_contact = self._is("{fields.CONTACTS}$|^{identity.GIVEN_NAMES identity.SURNAMES}", written)
        if self._is("{fields.IDS}$", written) and not (cue and not cue.distance):
            return _Key(ID, OTHER, True, False)
        kind = "" if not cue else OTHER if cue.kind == ENDING else cue.kind
        return _Key(name, kind, bool(cue and not cue.distance), may_be_contact)

    def _is_listed(self, shape: str, key: str) -> bool:
        words = fold(" ".join(key_words(key[-_LONGEST_KEY:])))
        return any(pack[shape].search(words) for pack in self._packs)
