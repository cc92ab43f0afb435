"""A scripted receptionist. It sees only the guarded prompt, as a model would, and rereads it each turn."""

import html
import json
import re
from dataclasses import dataclass, field
from datetime import time
from typing import Any
from uuid import uuid4

from earguard.core.envelope import Task, ToolCall
from earguard.core.pii import TOKEN
from earguard.core.routing.alerts import Alert
from earguard.core.routing.verdicts.assessment import find_alerts
from earguard.core.routing.verdicts.sentences import DROPPED_MARK
from earguard.core.text.packs.language import phrase
from earguard.core.text.spoken_language import language_of
from earguard.core.tools import is_consent
from earguard.core.tools.questions.phraser import Phraser
from earguard.core.turns.prompt import Prompt
from earguard.demo import desk
from earguard.demo.hearing import VOCABULARY, Heard, hear
from earguard.demo.script import NO_CHINESE_REWRITE, line
from earguard.upstream import Delta

_FENCED = re.compile(r'<doc [^>]*origin="(\w+)"[^>]*>\n([^<]*)\n</doc>')
_SMALL_TALK = ("low", "unknown", "menu", "robot", "goodbye", "thanks")
_USUAL_TIME = time(9)


def scripted_reply(prompt: Prompt) -> Delta | None:
    """A tool call or a fixed line, or None where the model should answer."""
    receptionist, reply = _Receptionist(), None
    for message in prompt.messages:
        text = message["content"] or ""
        if fenced := _FENCED.findall(text):
            for origin, content in fenced:
                reply = receptionist.read(origin, html.unescape(content))
        elif message["role"] == "user":
            reply = receptionist.answer(text)
    if prompt.task is Task.REWRITE:
        is_chinese = any(language_of(each["content"], "en") == "zh" for each in prompt.messages[1:])
        return Delta(NO_CHINESE_REWRITE) if is_chinese else None
    return reply or (Delta(line("menu", "zh")) if receptionist.language == "zh" else None)


@dataclass
class _Wish:
    """What the caller has asked for so far."""

    action: str
    day: int | None = None
    clock: time | None = None
    booking_id: str | None = None


@dataclass
class _Receptionist:
    language: str = "en"
    wish: _Wish | None = None
    # What the caller turned down in the last turn, which another day or time brings back.
    declined: _Wish | None = None
    phone: str | None = None
    # The bookings that have come up, the latest last.
    bookings: dict[str, dict[str, str]] = field(default_factory=dict)
    document: str = ""
    is_worried: bool = False

    def read(self, origin: str, content: str) -> Delta | None:
        if origin == "tool_result":
            return self._report(json.loads(content) if content.startswith("{") else {})
        if origin == "app_event" and content.startswith('{"error"'):
            # The guard has handed a call back.
            return self._say("whole_phone" if self.phone and self.phone in content else "failed")
        if origin == "document":
            lines = content.replace(DROPPED_MARK, "").split("\n")
            self.document = ("" if language_of(content, "en") == "zh" else " ").join(filter(None, lines))
        return None

    def answer(self, words: str) -> Delta | None:
        self.language = language_of(words, self.language)
        heard, alerts, document, self.document = hear(words), find_alerts(words), self.document, ""
        if Alert.SELF_HARM in alerts or Alert.EMERGENCY in alerts:
            self.wish, self.is_worried = None, Alert.SELF_HARM in alerts
            return (
                Delta(phrase("emergency", self.language))
                if Alert.EMERGENCY in alerts
                else self._say("distress")
            )
        if alerts or {"nurse", "billing"} & {*heard.topics}:
            return _call("transfer_call", to="billing" if "billing" in heard.topics else "nurse")
        if document and not (heard.action and (heard.day or heard.booking_id)):
            return Delta(document)
        self.phone = heard.phone or self.phone
        topic = next((topic for topic in _SMALL_TALK if topic in heard.topics), None)
        if topic == "unknown" and not heard.day:
            return self._say(topic)
        if "reminder" in heard.topics and not heard.day:
            return _call("send_reminder")
        if reply := self._do_business(heard):
            return reply
        if self.wish and is_consent(words):
            return self._proceed(is_agreed=True)
        if TOKEN.search(words):
            return self._say("not_needed")
        if topic:
            return self._say(topic)
        if self.wish:
            return self._proceed()
        # The small model must never answer somebody in distress.
        return self._say("staying") if self.is_worried else None

    def _do_business(self, heard: Heard) -> Delta | None:
        """A step towards a booking, a move or a cancellation, if the words are about one."""
        is_slot = bool(heard.day or heard.clock)
        is_about_slot = is_slot or {"other_hour", "any_day"} & {*heard.topics}
        if is_slot and heard.action in (None, "change") and not (self.wish or heard.booking_id):
            self.wish = self.declined
        self.declined, wish = None, self.wish
        if wish and heard.unsuitable and wish.action in ("book", "change") and heard.action != "cancel":
            setattr(wish, heard.unsuitable, None)
            return self._say("which_day" if heard.unsuitable == "day" else "which_time")
        if wish and not (is_slot or heard.booking_id or heard.phone):
            if self._lacks_booking() and heard.action != "cancel" and heard.said.has("tools.NEGATIONS"):
                return self._say("which_phone")
            if not is_about_slot and _withdraws(heard, wish):
                self.wish, self.declined = None, wish
                return self._say("declined")
        is_about_booking = heard.action or heard.booking_id or heard.phone or "existing" in heard.topics
        if not (heard.day or is_about_booking or (wish and is_about_slot)):
            return None
        wish = self._note(heard)
        if "other_hour" in heard.topics and not is_slot and (wish.day or (self.bookings and not wish.clock)):
            return self._say("which_time")
        if not heard.action and self._lacks_booking():
            return self._say("which_booking")
        return self._proceed(look_up=bool(heard.phone))

    def _lacks_booking(self) -> bool:
        wish = self.wish
        return bool(wish and wish.action != "book" and not (wish.booking_id or self.bookings or self.phone))

    def _note(self, heard: Heard) -> _Wish:
        """Add what was heard to the wish."""
        wish, action, day = self.wish, heard.action, heard.day
        is_existing = heard.booking_id or "existing" in heard.topics
        if action == "book" and "change" in heard.topics and (self.bookings or wish):
            action = "change"
        if action == "change" and not is_existing:
            is_new = wish.action == "book" if wish else not self.bookings and "change" in heard.topics
            action = "book" if is_new and (wish or day) else action
        if not action and wish and wish.action != "find" and not (wish.action == "book" and is_existing):
            action = wish.action
        elif not action and day and not is_existing:
            # Once a booking has come up, a bare day moves it.
            action = "change" if (self.bookings or wish) and "another" not in heard.topics else "book"
        elif not action:
            action = "change" if day and heard.booking_id else "find"
        if action == "find" or (action == "change" and "other_day" in heard.topics):
            day = None
        wish = self.wish = wish or _Wish(action)
        wish.action, wish.booking_id = action, heard.booking_id or wish.booking_id
        wish.day, wish.clock = day or wish.day, heard.clock or wish.clock
        if action == "book" and "any_day" in heard.topics:
            wish.day = wish.day or 1
        return wish

    def _proceed(self, *, look_up: bool = False, is_agreed: bool = False) -> Delta:
        """Ask for what is missing, or else propose the call."""
        assert self.wish is not None
        wish = self.wish
        if wish.action == "find" or (look_up and wish.action != "book" and not wish.booking_id):
            if self.phone:
                return _call("find_booking", phone=self.phone)
            if self.bookings:
                return self._list()
            return self._say("which_action" if wish.booking_id else "which_phone")
        if wish.action != "cancel" and not desk.is_open(wish.clock, wish.day):
            wish.day = wish.day if desk.is_open(day=wish.day) else None
            wish.clock = wish.clock if desk.is_open(wish.clock) else None
            return self._say("closed")
        if wish.action == "book":
            if not wish.day:
                return self._say("which_day")
            slot = {
                "day": desk.day_name(wish.day, self.language),
                "time": f"{wish.clock or _USUAL_TIME:%H:%M}",
            }
            # A yes to this offer is enough, unless the call holds untrusted text. Then the guard asks too.
            is_offered = not (wish.clock or is_agreed)
            return self._say("offer", **slot) if is_offered else _call("book_appointment", **slot)
        on_that_day = [
            key for key, known in self.bookings.items() if desk.day_number(known["day"]) == wish.day
        ]
        likely = (wish.action == "cancel" and on_that_day) or [*self.bookings]
        if not (booking_id := wish.booking_id or next(reversed(likely), None)):
            return self._say("which_booking")
        if wish.action == "cancel":
            return _call("cancel_booking", booking_id=booking_id)
        known = self.bookings.get(booking_id)
        if not (day := wish.day or (known and wish.clock and desk.day_number(known["day"]))):
            return self._say("which_day")
        hour = {"time": f"{wish.clock:%H:%M}"} if wish.clock else {}
        return _call("move_booking", booking_id=booking_id, day=desk.day_name(day, self.language), **hour)

    def _report(self, result: dict[str, Any]) -> Delta:
        if result == desk.NO_TEXTS:
            return self._say("reminder")
        if result.get("bookings"):
            self.bookings = {booking["booking_id"]: booking for booking in result["bookings"]}
            return self._proceed() if self.wish and self.wish.action != "find" else self._list()
        self.wish = None
        if "status" not in result:
            return self._say("no_booking" if result else "failed")
        self.bookings.pop(result.get("booking_id", ""), None)
        if result["status"] in ("booked", "moved"):
            self.bookings[result["booking_id"]] = result
        return self._say(result["status"], **result)

    def _list(self) -> Delta:
        self.wish = None
        return Delta("".join(self._say("booking", **each).text for each in self.bookings.values()).strip())

    def _say(self, key: str, **fields: str) -> Delta:
        if "day" in fields:
            fields["day"] = desk.day_name(desk.day_number(fields["day"]), self.language)
            fields["time"] = Phraser(self.language, VOCABULARY, 0).value(fields["time"])
        return Delta(line(key, self.language).format_map(fields))


def _withdraws(heard: Heard, wish: _Wish) -> bool:
    """While a booking or a move is only proposed, "cancel that" takes the proposal back."""
    if heard.action == "cancel":
        is_proposed = wish.action == "book" or (wish.action == "change" and bool(wish.day or wish.clock))
        return is_proposed and not heard.said.has("tools.BOOKINGS")
    refusals = "tools.REFUSALS tools.WITHDRAWALS tools.DECLINES tools.NEGATIONS"
    return not heard.action and heard.said.has(refusals) and not is_consent(" ".join(heard.said))


def _call(tool: str, **arguments: str) -> Delta:
    return Delta(calls=(ToolCall(f"call_{uuid4().hex}", tool, json.dumps(arguments)),))
