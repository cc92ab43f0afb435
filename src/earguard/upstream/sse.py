"""Server-sent events, read from bytes however the network cut them."""

from codecs import BOM_UTF8

from earguard.upstream import UpstreamError

MAX_EVENT_BYTES = 8 << 20

SseEvent = tuple[bytes, bytes]
"""An event's name (empty when it has none) and its data."""


class EventReader:
    """Comments, ids and events without data are keep-alives, and yield nothing."""

    def __init__(self) -> None:
        self._unfinished_line = bytearray()
        self._after_carriage_return = False
        self._name = b""
        self._data: list[bytes] = []
        self._bytes_since_event = 0

    def feed(self, received: bytes) -> list[SseEvent]:
        events = []
        for line in self._whole_lines(received):
            if not line:
                if data := b"\n".join(self._data):
                    events.append((self._name, data))
                self._name, self._data = b"", []
                continue
            field, _, value = line.removeprefix(BOM_UTF8).partition(b":")
            if field == b"data":
                self._data.append(value.removeprefix(b" "))
            elif field == b"event":
                self._name = value.strip()
        self._bytes_since_event = 0 if events else self._bytes_since_event + len(received)
        if self._bytes_since_event > MAX_EVENT_BYTES:
            raise UpstreamError(f"the model sent over {MAX_EVENT_BYTES >> 20} MB without ending an event")
        return events

    def finish(self) -> list[SseEvent]:
        """The last event, from a server that left out the blank line after it."""
        return self.feed(b"\n\n")

    def _whole_lines(self, received: bytes) -> list[bytes]:
        # A CRLF cut in two is one line ending, not a line ending and a blank line.
        if self._after_carriage_return:
            received = received.removeprefix(b"\n")
        ending = received[-1:]
        self._after_carriage_return = ending == b"\r"
        lines = received.splitlines()
        rest = b"" if ending in b"\r\n" else lines.pop()
        if self._unfinished_line and lines:
            lines[0] = bytes(self._unfinished_line) + lines[0]
            self._unfinished_line.clear()
        if rest:
            self._unfinished_line += rest
        return lines
