"""What one utterance asks of the clinic, as the core's readers find it."""

import re
from datetime import time
from typing import NamedTuple

from earguard.core.pii import TOKEN
from earguard.core.text.dates import gives_time
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.terms import WEEKDAY, Terms, terms_of
from earguard.core.text.text import read
from earguard.core.tools.actions import first_action
from earguard.demo.desk import is_open
from earguard.demo.script import topics_of

VOCABULARY = vocabulary_of(DEFAULT_LANGUAGES)
_ACTIONS = ("book", "change", "cancel")
_BOOKING_ID_DIGITS, _PHONE_DIGITS = 4, 7
# "At two" may be either half of the day, so the clinic's own hours come first.
_CLOCKS = sorted(
    (time(hour, minute) for hour in range(24) for minute in range(0, 60, 5)), key=lambda at: not is_open(at)
)
_HALF_DAYS = {"values.MORNING": time(9), "values.AFTERNOON": time(14)}
# These would pass for one o'clock.
_NO_CLOCK = re.compile(r"(?:new|other|that|this) one|an hour|[早晚]一点|一[个下天]", re.IGNORECASE)
# Ways of speaking that the packs don't read.
_PLAINER = {
    r"(?<=day)['’]s\b": " is",
    r"\bno good": "not good",
    r"\bhalf (?!past|an? )": "half past ",
    # 行不行 and 有没有 ask, and turn nothing down.
    r"(\w)[不没]\1": r"\1",
    r"(?<=\d)\.(?=[0-5]\d\b)": ":",
}


class Heard(NamedTuple):
    said: Terms
    topics: list[str]
    action: str | None
    # Monday is 1.
    day: int | None
    clock: time | None
    booking_id: str | None
    phone: str | None
    # "day" or "clock", if one was turned down and no other named.
    unsuitable: str | None


def hear(words: str) -> Heard:
    plain = words
    for pattern, plainer in _PLAINER.items():
        plain = re.sub(pattern, plainer, plain, flags=re.IGNORECASE)
    said, topics = terms_of(plain, VOCABULARY), topics_of(words)
    numbers = [run.digits for run in read(words).numbers]
    ids = [digits for digits in numbers if len(digits) == _BOOKING_ID_DIGITS]
    # Given where a booking number was asked for, a phone number isn't masked.
    phones = [token[0] for token in TOKEN.finditer(words) if "PHONE" in token[0]]
    phones += [digits for digits in numbers if len(digits) == _PHONE_DIGITS]
    timed = terms_of("" if phones else _NO_CLOCK.sub("", plain), VOCABULARY)
    wanted = _wanted(said)
    day, clock = _day(wanted), _clock(_wanted(timed))
    unsuitable = None if day or clock else "day" if _day(said) else "clock" if _clock(timed) else None
    # "Ten thirty" is four digits too.
    booking_id = next((digits for digits in ids if not clock or digits != f"{clock:%I%M}"), None)
    if "instead" in topics and (day or clock):
        topics.append("change")
    action = _action(wanted, said, topics, day)
    return Heard(said, topics, action, day, clock, booking_id, phones[-1] if phones else None, unsuitable)


def _wanted(said: Terms) -> Terms:
    """Without what is turned down: "not Wednesday", "Friday instead of Monday", 周三不行."""
    return said.like(term for clause in said.split() for term in (*_wanted_in(clause), ","))


def _wanted_in(clause: Terms) -> Terms:
    questions = clause.places("tools.NOT_NEGATIONS") if clause[:1] != ("i",) else set()
    negations = [start for start, _ in clause.spans("tools.NEGATIONS") if start not in questions]
    if not negations:
        return clause
    names_another = any(term.startswith(WEEKDAY) or term[0].isdigit() for term in clause[negations[0] :])
    return clause.like(clause[: negations[0]] if names_another else ())


def _action(wanted: Terms, said: Terms, topics: list[str], day: int | None) -> str | None:
    if "find" in topics and (first_action(wanted) in (None, "book")) and not day:
        return "find"
    verb = first_action(wanted)
    verb = "cancel" if verb == "delete" or "cancel" in topics else verb
    hints = [action for _, _, action in said.rows("tools.ACTION_HINTS")]
    if verb in ("change", "cancel"):
        return verb
    # Somebody who can't come, and names another day, wants to move.
    if "change" in hints or (day and "cancel" in hints):
        return "change"
    action = next((action for action in (verb, *hints, *topics) if action in _ACTIONS), None)
    # "I have an appointment" asks for no new one.
    return None if action == "book" and "existing" in topics and "another" not in topics else action


def _day(said: Terms) -> int | None:
    return next((int(term.removeprefix(WEEKDAY)) for term in said[::-1] if term.startswith(WEEKDAY)), None)


def _clock(said: Terms) -> time | None:
    """The last time of day that is named. A number that counts something is none."""
    counts = {start - 1 for start, _ in said.spans("values.UNITS") if said[start] not in ("am", "pm")}
    said = said.like(term for at, term in enumerate(said) if at not in counts or not term.isdigit())
    for clause in reversed([*said.split()]):
        if clock := next((clock for clock in _CLOCKS if gives_time(clause, clock)), None):
            return clock
    said = said.without("values.NOT_MORNING")
    return next((clock for half, clock in _HALF_DAYS.items() if said.has(half)), None)
