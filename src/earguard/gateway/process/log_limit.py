"""Keeps an outage, in which every turn fails alike, from burying the rest of the log."""

import logging
from dataclasses import dataclass

LINES_PER_WINDOW = 20
WINDOW_S = 10


@dataclass(slots=True)
class _Window:
    opened: float
    lines: int = 0


class LogLimit(logging.Filter):
    """Counts by the statement that logs. Its first line after a flood says how many were left out."""

    def __init__(self) -> None:
        super().__init__()
        self._windows: dict[tuple[str, int], _Window] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        window = self._windows.setdefault((record.pathname, record.lineno), _Window(record.created))
        if not 0 <= record.created - window.opened < WINDOW_S:
            if (left_out := window.lines - LINES_PER_WINDOW) > 0:
                record.msg, record.args = "%s (%d like it were left out)", (record.getMessage(), left_out)
            window.opened, window.lines = record.created, 0
        window.lines += 1
        return window.lines <= LINES_PER_WINDOW
