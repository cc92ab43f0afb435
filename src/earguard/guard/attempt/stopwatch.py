"""The first three stages of a turn, which only the driver can time."""

from collections.abc import Callable
from time import perf_counter

from msgspec.structs import replace

from earguard.core.turns.session.record import TurnRecord


class Stopwatch:
    __slots__ = ("_clock", "arrived", "first_chunk", "first_speech", "routed", "spoke_ms")

    def __init__(self, clock: Callable[[], int]) -> None:
        self._clock = clock
        self.arrived = perf_counter()
        self.routed: float | None = None
        self.first_chunk: float | None = None
        self.first_speech: float | None = None
        # The same moment by the guard's clock, or 0.
        self.spoke_ms = 0

    def note_first_speech(self) -> None:
        self.first_speech, self.spoke_ms = perf_counter(), self._clock()

    def timed(self, record: TurnRecord) -> TurnRecord:
        return replace(
            record,
            route_ms=_ms(self.arrived, self.routed),
            first_chunk_ms=_ms(self.routed, self.first_chunk),
            first_speech_ms=_ms(self.first_chunk or self.routed, self.first_speech),
        )


def _ms(start: float | None, end: float | None) -> float | None:
    return None if start is None or end is None else int(max(end - start, 0) * 1e6) / 1000
