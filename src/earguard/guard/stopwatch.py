"""The first three stages of a turn, which only the driver can time."""

from time import perf_counter

from msgspec.structs import replace

from earguard.core.record import TurnRecord


class Stopwatch:
    __slots__ = ("arrived", "first_chunk", "first_speech", "routed")

    def __init__(self) -> None:
        self.arrived = perf_counter()
        self.routed: float | None = None
        self.first_chunk: float | None = None
        self.first_speech: float | None = None

    def timed(self, record: TurnRecord) -> TurnRecord:
        return replace(
            record,
            route_ms=_ms(self.arrived, self.routed),
            first_chunk_ms=_ms(self.routed, self.first_chunk),
            first_speech_ms=_ms(self.first_chunk or self.routed, self.first_speech),
        )


def _ms(start: float | None, end: float | None) -> float | None:
    return None if start is None or end is None else round(max(end - start, 0) * 1000, 3)
