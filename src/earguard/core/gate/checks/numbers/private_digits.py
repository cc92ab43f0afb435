"""Where a run of digits gives away a value in the vault."""

from collections.abc import Iterator

from earguard.core.pii import Entry, Kind, record_of
from earguard.core.pii.kinds.phone import LOCAL_DIGITS
from earguard.core.text.numerals.runs import NumberRun

_MIN_VALUE_DIGITS = 3
# Fewer digits than this may match by chance; this many are a telling part of a longer value.
TELLING_DIGITS = 6
_SHARED_DIGITS = 8


class PrivateNumber:
    """The number that a value is or is mostly made of, as an IBAN or a numeric mailbox is."""

    def __init__(self, entry: Entry) -> None:
        record = record_of(entry.kind)
        digits = record.digits_of(entry.value)
        # The part that may be said.
        self.ending = record.spoken_part(entry.value) if record.spoken_part else ""
        fewest = TELLING_DIGITS if entry.kind == Kind.EMAIL else _MIN_VALUE_DIGITS
        self.entry, self.is_phone = entry, entry.kind == Kind.PHONE
        self.digits = digits if len(digits) >= fewest else ""
        # A shorter run gives nothing away. Its zeros at either end may have been said as "oh".
        self.fewest_telling = min(len(digits.strip("0")), TELLING_DIGITS)

    def places_in(self, run: NumberRun) -> Iterator[tuple[int, int]]:
        """Offsets of the value, or of telling parts of it. They may overlap."""
        said = run.said
        if self.digits in (said, run.digits) or (len(said) >= TELLING_DIGITS and said in self.digits):
            yield run.start, run.end
        elif len(said) >= min(len(self.digits), TELLING_DIGITS):
            parts = [part for part in run.parts for _ in part.digits]  # the one that each digit is in
            edges = {at for at in range(len(said) + 1) if parts[at - 1 : at] != parts[at : at + 1]}
            for piece in self._telling_pieces():
                is_telling = len(piece) >= TELLING_DIGITS
                for first in (at for at in range(len(said)) if said.startswith(piece, at)):
                    # A short code counts only as whole groups: the order 81234 doesn't give away "123".
                    if is_telling or {first, first + len(piece)} <= edges:
                        yield parts[first].start, parts[first + len(piece) - 1].end
                if is_telling and piece not in said and piece in run.digits:  # said with a self-correction
                    yield run.start, run.end

    def _telling_pieces(self) -> set[str]:
        # A phone's start is no secret: the business's own number may share all but the last digits.
        value, size = self.digits, LOCAL_DIGITS if self.is_phone else _SHARED_DIGITS
        starts = range(max(1, len(value) - size + 1))
        return {value[start:] if self.is_phone else value[start : start + size] for start in starts}
