"""The text that passes one point of the gate, watched on behalf of the stages after that point."""

from earguard.core.gate.lineup import LENGTH, RECITALS, SPELLED_VALUES, Lineup
from earguard.core.gate.passages import (
    FIRST_PROBE,
    KEY_LETTERS,
    ONE_PROBE_LETTERS,
    ends_in_opening,
    has_key_in,
)

_KEPT_LETTERS = slice(1 - KEY_LETTERS, None)
_NO_LETTERS = " " * (KEY_LETTERS - 1)


class Stream:
    """Chunks come milliseconds apart and find the CPU's caches cold, so `add` touches as little as it can."""

    __slots__ = (
        "_characters",
        "_earlier",
        "_han_openings",
        "_lineup",
        "_pieces",
        "_place",
        "_probes",
        "_room",
        "_values",
    )

    def __init__(self, lineup: Lineup) -> None:
        self._lineup, self._characters, self._values = lineup, lineup.lookout.characters, lineup.values
        self._probes = lineup.passages.index if lineup.passages else None
        self._han_openings = self._probes if lineup.passages and not lineup.passages.is_ascii else None
        self._pieces = [""]
        self._room = lineup.most_chars
        self._place = self._earlier = lineup.lookout.start, _NO_LETTERS

    def add(self, text: str) -> int:
        """Returns the stages that have to see `text`. An ordinary chunk costs only this."""
        state, letters = self._earlier = self._place
        self._pieces.append(text)
        self._room -= len(text)
        signs, if_cut, characters = LENGTH if self._room < 0 else 0, 0, self._characters
        for char in text:
            try:
                column, added = characters[char]
            except KeyError:
                column, added, odd = self._lineup.lookout.look_up(char)
                signs |= odd
            state, reached, if_cut = state[column]
            letters += added
            if reached:
                signs |= reached
        self._place = state, letters[_KEPT_LETTERS]
        probes = self._probes
        if probes and (hash(letters[FIRST_PROBE]) in probes or len(letters) > ONE_PROBE_LETTERS):
            signs |= RECITALS if has_key_in(letters, probes) else 0
        openings = self._han_openings
        if openings and hash(letters[-1]) in openings and ends_in_opening(self._pieces, letters, openings):
            signs |= RECITALS
        values = self._values
        if values and not values.lacks_initials(text) and values.are_in(text, self._pieces[-2]):
            signs |= SPELLED_VALUES
        signs |= if_cut
        return self._lineup.woken_by(signs, text) if signs and signs & self._lineup.heeded else 0

    def text(self) -> str:
        return "".join(self._pieces)

    def before_last(self) -> str:
        """All but the latest piece."""
        pieces = self._pieces
        pieces[:-1] = ["".join(pieces[:-1])]
        return pieces[0]

    def fork(self) -> "Stream":
        """A copy without the latest piece, for a stage that passes on something else."""
        other = Stream(self._lineup)
        other._pieces[0] = before = self.before_last()
        other._room -= len(before)
        other._place = self._earlier
        return other

    def equals(self, other: "Stream") -> bool:
        return self._room == other._room and self.text() == other.text()
