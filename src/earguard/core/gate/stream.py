"""The text that passes one point of the gate, watched on behalf of the stages after that point."""

from earguard.core.gate.lineup import LENGTH, RECITALS, SPELLED_VALUES, Lineup
from earguard.core.gate.passages import KEY_LETTERS, letters_of

_KEPT_LETTERS = KEY_LETTERS - 1
_NO_LETTERS = " " * _KEPT_LETTERS


class Stream:
    __slots__ = ("_chars", "_earlier", "_letters", "_lineup", "_pieces", "_state")

    def __init__(self, lineup: Lineup) -> None:
        self._lineup = lineup
        self._pieces: list[str] = []
        self._chars = 0
        self._state, self._letters = self._earlier = lineup.lookout.start, _NO_LETTERS

    def add(self, text: str) -> int:
        """Returns the stages that have to see `text`. An ordinary chunk costs only this."""
        lineup, state, letters = self._lineup, self._state, self._letters
        self._earlier = state, letters
        self._pieces.append(text)
        self._chars += len(text)
        alerts = if_cut = 0
        columns = lineup.lookout.columns
        try:
            for char in text:
                state, reached, if_cut = state[columns[ord(char)]]
                if reached:
                    alerts |= reached
        except IndexError:  # beyond the table, and so unusual
            state, if_cut, _ = lineup.lookout.lost[0]
        self._state = state
        if lineup.passages:
            letters += letters_of(text)
            self._letters = letters[-_KEPT_LETTERS:]
            if lineup.passages.has_key_in(letters):
                alerts |= RECITALS
        if lineup.spelled and lineup.spelled.candidates.search(text, 0):
            alerts |= SPELLED_VALUES
        if self._chars > lineup.most_chars:
            alerts |= LENGTH
        return alerts | if_cut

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
        other._pieces.append(before := self.before_last())
        other._chars = len(before)
        other._state, other._letters = self._earlier
        return other

    def equals(self, other: "Stream") -> bool:
        return self._chars == other._chars and self.text() == other.text()
