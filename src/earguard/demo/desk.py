"""The clinic's tools. The diary has one patient, and lasts for one call."""

import json
from collections.abc import Callable
from datetime import time as Time
from itertools import count

from earguard.core.envelope import ToolCall
from earguard.core.text.dates import parse_moment
from earguard.core.text.packs.language import DEFAULT_LANGUAGES, language
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.terms import WEEKDAY, terms_of

PATIENT_PHONE = "5550147"
_OPENS, _CLOSES, _WORKDAYS = Time(8), Time(18), range(1, 6)
_CLOSED = {"error": "the clinic is open Monday to Friday, 08:00 to 18:00"}
NO_TEXTS = {"error": "the text message could not be sent"}
_UNKNOWN = {"error": "no such booking"}


def is_open(clock: Time | None = None, day: int | None = None) -> bool:
    return (day is None or day in _WORKDAYS) and (clock is None or _OPENS <= clock < _CLOSES)


def day_number(name: str) -> int:
    """1 for Monday or 周一, and 0 for what names no day."""
    terms = terms_of(name, vocabulary_of(DEFAULT_LANGUAGES))
    return next((int(term.removeprefix(WEEKDAY)) for term in terms if term.startswith(WEEKDAY)), 0)


def day_name(number: int, code: str = "en") -> str:
    """The shortest of the language's names for it."""
    names: list[str] = language(code)["values.WEEKDAYS"][str(number)].split(", ")
    return min(names, key=len)


class Desk:
    def __init__(self) -> None:
        self.bookings = {"4127": {"day": "Tuesday", "time": "09:00"}}
        self._booking_ids = count(4128)

    def run(self, call: ToolCall) -> str:
        """Carry out a call that the guard has released, and so has checked against the tool's definition."""
        tools: dict[str, Callable[..., object]] = {
            "find_booking": self._find,
            "book_appointment": self._book,
            "move_booking": self._move,
            "cancel_booking": self._cancel,
            "send_reminder": lambda: NO_TEXTS,
            "transfer_call": self._transfer,
        }
        return json.dumps(tools[call.name](**json.loads(call.arguments)))

    def _find(self, phone: str) -> object:
        bookings = self.bookings if phone.endswith(PATIENT_PHONE) else {}
        return {"bookings": [{"booking_id": number, **slot} for number, slot in bookings.items()]}

    def _book(self, day: str, time: str) -> object:
        return self._enter("booked", None, day, time)

    def _move(self, booking_id: str, day: str, time: str | None = None) -> object:
        if booking_id not in self.bookings:
            return _UNKNOWN
        return self._enter("moved", booking_id, day, time or self.bookings[booking_id]["time"])

    def _enter(self, status: str, booking_id: str | None, day: str, time: str) -> object:
        _, clock = parse_moment(time) or (None, None)
        if not (clock and is_open(clock, day_number(day))):
            return _CLOSED
        booking_id = booking_id or str(next(self._booking_ids))
        self.bookings[booking_id] = {"day": day_name(day_number(day)), "time": f"{clock:%H:%M}"}
        return {"status": status, "booking_id": booking_id, **self.bookings[booking_id]}

    def _cancel(self, booking_id: str) -> object:
        if self.bookings.pop(booking_id, None) is None:
            return _UNKNOWN
        return {"status": "cancelled", "booking_id": booking_id}

    def _transfer(self, to: str) -> object:
        return {"status": "transferred", "to": to}
