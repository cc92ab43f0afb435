"""Saying what an id stands for, in the few short labels that tell its record from every other."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from earguard.core.text.characters import HAN, bare
from earguard.core.text.dates import parse_moment
from earguard.core.text.terms import terms_of
from earguard.core.tools.questions.money import amount_of, purpose
from earguard.core.tools.questions.names import Name
from earguard.core.tools.questions.phraser import Phraser, Unspeakable

_OPAQUE = re.compile(r"(?=.*\d)#?[A-Za-z0-9_-]{7,}")
# A word, or two Han characters.
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\s_{HAN}]+")
_MOST_WORDS_IN_LABEL = 5
_MOST_LABELS = 2
# What a description is made of, in the order said. Each is a row of FACETS in questions.toml.
_FACETS = ("label", "origin", "destination", "when", "ending")


class _Record(NamedTuple):
    id: str
    id_name: Name
    # The name of the list or field that holds it.
    place: Name
    fields: dict[str, Any]
    is_trusted: bool


class Description(NamedTuple):
    text: str
    is_trusted: bool


def is_opaque(value: object) -> bool:
    return bool(_OPAQUE.fullmatch(str(value))) and not parse_moment(value)


class Records:
    """The records in a call's results. Of one that isn't trusted, only short labels are ever said."""

    def __init__(self, results: Sequence[Any], trusted: Sequence[Any], phraser: Phraser) -> None:
        self._results, self._trusted, self._phraser = results, trusted, phraser
        self._names: dict[str, Name] = {}
        self._described: dict[int, tuple[list[str], list[str]]] = {}

    def describe(self, value: object, name: Name, *, may_be_forged: bool) -> Description | None:
        own = self._with_id(value, name)
        own = [record for record in own if record.is_trusted] or own
        own = [record for record in own if any(self._parts(record))]
        if not own:
            return None
        record = max(reversed(own), key=self._fullness)
        parts, spare = self._parts(record)
        is_disputed = any(not _heard(self._parts(other)[0]) <= _heard(parts) for other in own)
        if is_disputed and may_be_forged and not record.is_trusted:
            return None
        rivals = [_heard(*self._parts(other)) for other in self._others(record)]
        rivals = [rival for rival in rivals if _heard(parts) <= rival]
        for part in spare if parts else ():
            if any(bare(part) not in rival for rival in rivals):
                parts, rivals = [*parts, part], [rival for rival in rivals if bare(part) in rival]
        if rivals or not parts:
            return None
        return Description(self._phraser.pack["values.COMMA"].join(parts), record.is_trusted)

    def has(self, value: object, name: Name) -> bool:
        return bool(self._with_id(value, name))

    def holds_goods(self, value: object, name: Name) -> bool:
        fields = (field for record in self._with_id(value, name) for field in record.fields.items())
        lists = (key for key, held in fields if isinstance(held, list))
        return any(self._name(key).is_one_of("questions.GOODS") for key in lists)

    def is_only_one(self, value: object, name: Name) -> bool:
        own = self._with_id(value, name)
        return bool(own) and not any(self._others(own[-1]))

    def _fullness(self, record: _Record) -> tuple[bool, bool, int]:
        """A thing's own record says more of it than one that only refers to it."""
        return not record.id_name.noun, "name" in record.fields, len(self._parts(record)[0])

    def _with_id(self, value: object, name: Name) -> list[_Record]:
        found = self._by_id.get(str(value), [])
        roots = set(name.roots[-1:]) if found else set()
        alike = [record for record in found if roots & {*record.id_name.roots, *record.place.roots}]
        # Booking 12 and doctor 12 are different records.
        return found if is_opaque(value) or not (alike or str(value).isdigit()) else alike

    def _others(self, record: _Record) -> Iterator[_Record]:
        for other in (other for same in self._by_id.values() for other in same if other.id != record.id):
            nouns = record.id_name.noun[-1:], other.id_name.noun[-1:]
            # A segment_number of 1 only counts the parts of something else.
            is_position = is_opaque(record.id) and len(other.id) == 1
            if (nouns[0] == nouns[1] or not all(nouns)) and not is_position:
                yield other

    @cached_property
    def _by_id(self) -> dict[str, list[_Record]]:
        found: dict[str, list[_Record]] = {}
        for results, is_trusted in ((self._results, False), (self._trusted, True)):
            stack: list[tuple[str, Any]] = [("", list(results))]
            while stack:
                place, node = stack.pop()
                if isinstance(node, list):
                    stack += [(place, item) for item in reversed(node)]
                elif isinstance(node, dict):
                    stack += reversed(node.items())
                    if own := self._own_id(node, self._name(place)):
                        record = _Record(str(node[own.key]), own, self._name(place), node, is_trusted)
                        found.setdefault(record.id, []).append(record)
        return found

    def _own_id(self, fields: dict[str, Any], place: Name) -> Name | None:
        """A booking's patient_id doesn't make the booking a patient."""
        names = (self._name(key) for key, value in fields.items() if isinstance(value, str | int))
        ids = [name for name in names if name.is_id]
        plain = (name for name in ids if not name.noun and name.ends_in("tools.ID_NAMES"))
        placed = (name for name in ids if name.noun and place.key.lower().startswith(name.noun[-1]))
        made = (name for name in ids if name.direction == "new")
        return next(chain(plain, placed, made, ids), None)

    def _name(self, key: str) -> Name:
        if key not in self._names:
            self._names[key] = Name(key, self._phraser.vocabulary)
        return self._names[key]

    def _parts(self, record: _Record) -> tuple[list[str], list[str]]:
        """What is always said of a record, and what may be added to tell it from another."""
        if id(record) not in self._described:
            self._described[id(record)] = self._read(record)
        return self._described[id(record)]

    def _read(self, record: _Record) -> tuple[list[str], list[str]]:
        phraser, spare = self._phraser, []
        facets: dict[str, list[str]] = {facet: [] for facet in ("person", *_FACETS)}
        for name, value in self._flattened(record.fields):
            facet = next((each for each in facets if name.ends_in(f"questions.FACETS.{each}")), "")
            if not facet and name.ends_in("tools.LABEL_NAMES", "tools.WHEN_NAMES"):
                facet = "label" if name.ends_in("tools.LABEL_NAMES") else "when"
            is_code = name.is_id and not facet
            if is_code or str(value) == record.id or not (said := self._label(name, value, record)):
                continue
            if facet and not name.ends_in("questions.BESIDE_THE_POINT") and said not in facets[facet]:
                facets[facet].append(said)
            elif isinstance(value, str) or amount_of(name, value, phraser):
                spare.append(said)
        facets["label"] = [" ".join(facets["person"])] if facets["person"] else facets["label"]
        parts = [*facets["label"][:_MOST_LABELS]]
        if parts and facets["destination"]:
            spare, facets["origin"] = [*facets["origin"], *spare], []
        for facet in ("origin", "destination", "ending"):
            for said in facets[facet][:1]:
                form = phraser.pack["questions.PHRASES"][facet].format(value=said)
                parts[-1:] = ["".join([*parts[-1:], form]).strip(" ，")]
        parts += facets["when"][:_MOST_LABELS]
        # A product's variant has no name, only options.
        if not parts and isinstance(options := record.fields.get("options"), dict):
            labels = ((key, self._label(self._name(key), each, record)) for key, each in options.items())
            parts = [self._option(key, said) for key, said in labels if said in spare][:_MOST_LABELS]
        return parts, [*facets["label"][_MOST_LABELS:], *spare]

    def _option(self, key: str, said: str) -> str:
        """ "Blue" is understood alone, but "8" and "none" aren't."""
        is_clear = len(said) > 1 and not said.isdigit()
        is_clear = is_clear and said not in self._phraser.vocabulary.words("readback.NOTHING")
        words = self._name(key).words
        return said if is_clear or len(words) != 1 else self._phraser.labelled(words, said)

    def _flattened(self, fields: dict[str, Any]) -> Iterator[tuple[Name, object]]:
        """A record's own values, and then those of its parts, as an order is known by its items."""
        named = [(self._name(key), value) for key, value in fields.items()]
        yield from ((name, value) for name, value in named if isinstance(value, str | int | float))
        for name, value in named:
            if name.ends_in("questions.PARTS"):
                parts = value if isinstance(value, list) else [value]
                # The first leg of two would pass for the whole journey.
                for part in (
                    parts[:_MOST_LABELS] if len(parts) == 1 or name.is_one_of("questions.GOODS") else ()
                ):
                    inner = part.items() if isinstance(part, dict) else [("name", part)]
                    yield from ((self._name(key), each) for key, each in inner if isinstance(each, str))

    def _label(self, name: Name, value: object, record: _Record) -> str:
        """A field as it is said, or "" if it may be prose."""
        phraser = self._phraser
        try:
            if amount := amount_of(name, value, phraser):
                return phraser.labelled(purpose(name), amount.said(phraser))
            said = phraser.choice(value)
        except Unspeakable:
            return ""
        if record.is_trusted or parse_moment(value):
            return said
        is_short = len(_WORD.findall(str(value))) <= _MOST_WORDS_IN_LABEL
        return said if is_short and not terms_of(said, phraser.vocabulary).has("questions.PROSE") else ""


def _heard(*parts: list[str]) -> set[str]:
    return {bare(part) for each in parts for part in each}
