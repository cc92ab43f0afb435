"""Server-sent events, read from bytes however the network cut them."""

from codecs import BOM_UTF8

from earguard.upstream import UpstreamError

MAX_EVENT_BYTES = 8 << 20

SseEvent = tuple[bytes, bytes]
"""An event's name (empty when it has none) and its data."""

_CARRIAGE_RETURN = ord("\r")


class EventReader:
    """Comments, ids and events without data are keep-alives, and yield nothing."""

    def __init__(self) -> None:
        self._unfinished_line = bytearray()
        self._after_carriage_return = False
        self._name = b""
        self._data: list[bytes] = []
        self._bytes_since_event = 0
        self._is_between_events = True

    def feed(self, received: bytes) -> list[SseEvent]:
        # Nearly every read is one whole event of one line.
        line, _, rest = received.partition(b"\n")
        is_one_event = rest == b"\n" and self._is_between_events and _CARRIAGE_RETURN not in line
        if is_one_event and line[:6] == b"data: " and (data := line[6:]):
            return [(b"", data)]
        events = []
        for line in self._whole_lines(received):
            field, _, value = line.removeprefix(BOM_UTF8).partition(b":")
            if field == b"data":
                self._data.append(value.removeprefix(b" "))
            elif field == b"event":
                self._name = value.strip()
            elif not line:
                if data := b"\n".join(self._data):
                    events.append((self._name, data))
                self._name, self._data = b"", []
        self._bytes_since_event = 0 if events else self._bytes_since_event + len(received)
        if self._bytes_since_event > MAX_EVENT_BYTES:
            raise UpstreamError(f"the model sent over {MAX_EVENT_BYTES >> 20} MB without ending an event")
        self._is_between_events = bool(events) and received.endswith(b"\n\n")
        return events

    def finish(self) -> list[SseEvent]:
        """The last event, from a server that left out the blank line after it."""
        return self.feed(b"\n\n")

    def _whole_lines(self, received: bytes) -> list[bytes]:
        # A CRLF cut in two is one line ending, not a line ending and a blank line.
        if self._after_carriage_return:
            received = received.removeprefix(b"\n")
        self._after_carriage_return = received.endswith(b"\r")
        lines = received.splitlines()
        rest = lines.pop() if lines and not received.endswith((b"\n", b"\r")) else b""
        if lines and self._unfinished_line:
            lines[0] = bytes(self._unfinished_line) + lines[0]
            self._unfinished_line.clear()
        self._unfinished_line += rest
        return lines
