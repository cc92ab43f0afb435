"""A vault's entries, and the index that finds them by value."""

from collections.abc import Iterable

from earguard.core.pii.kinds import Kind
from earguard.core.pii.known import KnownValues, stretches_of
from earguard.core.pii.spans import BLANK
from earguard.core.private import Private

_NATIONAL_PHONE_DIGITS = 10
_SHORTEST_OVERLAP = 7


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


class EntryIndex:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.by_token: dict[str, Entry] = {}
        self._counts: dict[str, int] = {}
        self._tokens: dict[tuple[str, str], list[str]] = {}
        # Few texts need these two, so each is built when one first does.
        self._known: KnownValues | None = None
        self._private: _PrivateValues | None = None
        for entry in entries:
            self.put(entry)

    @property
    def known(self) -> KnownValues:
        if self._known is None:
            self._known = KnownValues()
            for entry in self.by_token.values():
                self._known.add(entry.kind, entry.value)
        return self._known

    def put(self, entry: Entry) -> None:
        """Add `entry`, or let it take the place of the one with its token."""
        old, self.by_token[entry.token] = self.by_token.get(entry.token), entry
        if old is None:
            label = _label(entry.kind, entry.public)
            self._counts[label] = self._counts.get(label, 0) + 1
        elif old.value == entry.value:
            return
        else:
            self._tokens[_identity(old.kind, old.value)].remove(old.token)
        self._tokens.setdefault(_identity(entry.kind, entry.value), []).append(entry.token)
        if self._known is not None:
            if old:
                self._known.remove(old.kind, old.value)
            self._known.add(entry.kind, entry.value)
        if self._private is not None:
            if old:
                self._private.count(old, -1)
            self._private.count(entry, 1)

    def overlaps_private(self, value: str) -> bool:
        """A caller's number doesn't become the business's by gaining or losing an area code."""
        if self._private is None:
            self._private = _PrivateValues()
            for entry in self.by_token.values():
                self._private.count(entry, 1)
        return self._private.overlap(value.lstrip("+"))

    def same_as(self, kind: str, value: str) -> list[Entry]:
        return [self.by_token[token] for token in self._tokens.get(_identity(kind, value), ())]

    def next_token(self, kind: str, public: bool) -> str:
        label = _label(kind, public)
        return f"[{label}_{self._counts.get(label, 0) + 1}]"


class _PrivateValues:
    """Those that are long enough to be known inside another."""

    def __init__(self) -> None:
        self._by_length: dict[int, dict[str, int]] = {}
        # A value can lie inside one of them only if all its stretches are here.
        self._stretches: set[str] = set()

    def count(self, entry: Entry, change: int) -> None:
        value = entry.value.lstrip("+")
        if not entry.public and len(value) >= _SHORTEST_OVERLAP:
            counts = self._by_length.setdefault(len(value), {})
            counts[value] = counts.get(value, 0) + change
            if not counts[value]:
                del counts[value]
            self._stretches.update(stretches_of(value, _SHORTEST_OVERLAP))

    def overlap(self, value: str) -> bool:
        may_lie_inside = self._stretches.issuperset(stretches_of(value, _SHORTEST_OVERLAP))
        return any(
            may_lie_inside and value in BLANK.join(others)
            if length > len(value)
            else not others.keys().isdisjoint(stretches_of(value, length))
            for length, others in self._by_length.items()
        )


def _label(kind: str, public: bool) -> str:
    """The business's values are numbered apart, so that the model can tell them from the caller's."""
    return f"PUBLIC_{kind}" if public else kind


def _identity(kind: str, value: str) -> tuple[str, str]:
    """A phone number is the same with or without its country code."""
    return kind, value.lstrip("+")[-_NATIONAL_PHONE_DIGITS:] if kind == Kind.PHONE else value
