"""A vault's entries, what may be said of one, and the index that finds them."""

from collections.abc import Collection, Hashable, Iterable
from typing import TypeVar

from earguard.core.pii.kinds import record_of
from earguard.core.pii.kinds.identity.mentions import pieces_of
from earguard.core.private import Private
from earguard.core.text.packs.language import language as pack_of

# This many characters in a row from a known value are no coincidence.
TELLING = 7
# Each costs time, so a document full of like values mustn't make them countless.
_MOST_CANDIDATES = 64

# The places of entries, by key. A place stays when its entry is revised, so a reader checks what it finds.
Layer = dict[Hashable, list[int]]
_Key = TypeVar("_Key")


class Entry(Private, frozen=True):
    shown = ("token", "public")

    token: str
    kind: str
    value: str
    # The speaker who gave it. None if no speaker did, as with a tool's result.
    owner: str | None = None
    # The business's own, which is said aloud as `written`.
    public: bool = False
    written: str = ""
    # It is unfinished, garbled or taken back, so it stays hidden but no tool gets it.
    is_unsure: bool = False
    part: str = ""


def safe_form(entry: Entry, language: str) -> str:
    """What anyone may be told of an entry, or "" if no part of it may be said."""
    record = record_of(entry.kind)
    if record.spoken_whole:
        return record.spoken_whole(entry.value, language)
    if entry.public:
        return entry.written or entry.value
    part = record.spoken_part(entry.value) if record.spoken_part else ""
    return str(pack_of(language)["pii.SAFE_FORMS"][record.spoken_form]).format(part) if part else ""


def stretches_of(value: str) -> list[str]:
    """Each telling stretch of a value, or all of it if it is shorter."""
    return [value[start : start + TELLING] for start in range(max(1, len(value) - TELLING + 1))]


class Index:
    """Some entries, indexed. It reads the `layers` that it was given, and writes only in one of its own.

    So vaults can share their layers, and a long history isn't indexed again for each text.
    """

    def __init__(self, entries: Iterable[Entry], layers: tuple[Layer, ...]) -> None:
        self.added: Layer = {}
        self.entries, self._layers = list(entries), (*layers, self.added)
        self._spelled: list[Entry] | None = None

    def put(self, entry: Entry, place: int | None = None) -> Entry:
        """Add `entry`, or let it take the place of another."""
        record, keys = record_of(entry.kind), list[Hashable]()
        if place is None:
            place, keys = len(self.entries), [entry.token, ("count", entry.kind, entry.public)]
        self.entries[place : place + 1], self._spelled = [entry], None
        digits = record.digits_of(entry.value)
        keys += [("value", entry.kind, record.normal_form(entry.value))]
        stretches = stretches_of(digits or entry.value)
        keys += [*((entry.public, stretch) for stretch in stretches), *map(hash, stretches)]
        keys += ["spelled"] if record.is_sought_again and digits != entry.value.lstrip("+") else []
        for pieces in filter(None, map(pieces_of, record.mentions(entry.value))):
            keys += [("opens", pieces[0]), ("mention", pieces)]
        for key in keys:
            self.added.setdefault(key, []).append(place)
        return entry

    def under(self, *keys: Hashable) -> dict[int, Entry]:
        """The latest entries under each key, by their places, in order."""
        places: set[int] = set()
        for key in keys:
            rows = (layer[key][-_MOST_CANDIDATES:] for layer in self._layers if key in layer)
            places.update([place for row in rows for place in row][-_MOST_CANDIDATES:])
        return {place: self.entries[place] for place in sorted(places)}

    def among(self, keys: Collection[_Key]) -> set[_Key]:
        """Those that any entry is under."""
        return {key for layer in self._layers for key in keys if key in layer}

    def spelled(self) -> list[Entry]:
        """The entries that are sought by their letters."""
        if self._spelled is None:
            self._spelled = list(self.under("spelled").values())
        return self._spelled

    def next_token(self, kind: str, public: bool) -> str:
        """The business's values are numbered apart, so that the model can tell them from the caller's."""
        count = sum(len(layer.get(("count", kind, public), ())) for layer in self._layers)
        return f"[{'PUBLIC_' * public}{kind}_{count + 1}]"

    def layers(self) -> tuple[Layer, ...]:
        """For the next vault. Layers of like size are merged, so that they stay few."""
        layers = list(self._layers)
        while len(layers) > 1 and len(layers[-2]) <= 2 * len(layers[-1]):
            newer, older = layers.pop(), layers.pop()
            layers.append(older | {key: older.get(key, []) + places for key, places in newer.items()})
        return tuple(layers)
