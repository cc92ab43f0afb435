"""The clinic's tools. The diary has one patient, and lasts for one call."""

import json
from collections.abc import Callable
from itertools import count

from earguard.core.envelope import ToolCall

PATIENT_PHONE = "5550147"
WEEKDAYS = {
    "Monday": ("周一", "星期一", "礼拜一"),
    "Tuesday": ("周二", "星期二", "礼拜二"),
    "Wednesday": ("周三", "星期三", "礼拜三"),
    "Thursday": ("周四", "星期四", "礼拜四"),
    "Friday": ("周五", "星期五", "礼拜五"),
}

DeskResult = dict[str, object]


def weekday_in(text: str) -> tuple[str, str] | None:
    """A weekday that `text` names: in English, and in the text's own word."""
    for day, other_names in WEEKDAYS.items():
        for name in (day, *other_names):
            if name.lower() in text.lower():
                return day, name
    return None


class Desk:
    def __init__(self) -> None:
        self.bookings = {"4127": "Tuesday"}
        self._booking_ids = count(4128)

    def run(self, call: ToolCall) -> str:
        """Carry out a call that the guard has released, and so has checked against the tool's definition."""
        tools: dict[str, Callable[..., DeskResult]] = {
            "find_booking": self._find,
            "book_appointment": self._book,
            "cancel_booking": self._cancel,
            "transfer_call": self._transfer,
        }
        return json.dumps(tools[call.name](**json.loads(call.arguments)))

    def _find(self, phone: str) -> DeskResult:
        bookings = self.bookings if phone.endswith(PATIENT_PHONE) else {}
        return {"bookings": [{"booking_id": number, "day": day} for number, day in bookings.items()]}

    def _book(self, day: str) -> DeskResult:
        if not (weekday := weekday_in(day)):
            return {"error": "the clinic is open Monday to Friday only"}
        booking_id = str(next(self._booking_ids))
        self.bookings[booking_id] = weekday[0]
        return {"status": "booked", "booking_id": booking_id, "day": weekday[0]}

    def _cancel(self, booking_id: str) -> DeskResult:
        if self.bookings.pop(booking_id, None) is None:
            return {"error": "no such booking"}
        return {"status": "cancelled", "booking_id": booking_id}

    def _transfer(self, to: str) -> DeskResult:
        return {"status": "transferred", "to": to}
