"""Finding values again once they are known, however they are spelled or introduced."""

from collections.abc import Iterable

from earguard.core.pii.kinds import Span


class KnownValues:
    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        self._values = dict.fromkeys(values)

    def add(self, kind: str, value: str) -> None:
        self._values[kind, value] = None

    def find(self, text: str, asked: str) -> list[Span]:
        return []
