"""An argument's value as people say it. A value that can't be said safely and whole is refused."""

import re
import unicodedata
from datetime import date, time
from decimal import Decimal

from earguard.core.languages import topic
from earguard.core.pii import TOKEN
from earguard.core.tools.moments import Moment, parse_moment, todays
from earguard.core.tools.phrase_lists import entries, split
from earguard.core.tools.words import bare, listed, name_words, words_of

LONGEST_VALUE = 120
LONGEST_QUOTATION = 1000
# A voice may obey a tag instead of saying it, so its brackets are made round.
_DISARMED = str.maketrans("<>[]{}“”", "()()()''")
_TOKEN_OR_MARK = re.compile(rf"({TOKEN.pattern})|\W")
_MOST_WORDS_IN_ID = 3
_PLAIN_PUNCTUATION = frozenset(" ,.'’-_/@&#+%:()$€£¥，、·（）")
_FULL_STOP = re.compile(r"(?<!\w)(\w*)\.+(?!\w)")


class Unspeakable(Exception):
    pass


class Speaker:
    """Says values in one language."""

    def __init__(self, language: str, now_ms: int) -> None:
        self._data = topic("values")[language]
        self._names = topic("tools")[language].FIELD_NAMES
        self.comma: str = self._data.COMMA
        self._years = {today.year for today in todays(now_ms)}

    def value(self, value: object, name: str = "") -> str:
        if value is None or isinstance(value, bool):
            return str(self._data.CONSTANTS[value])
        if isinstance(value, int | float):
            return self._number(value, name)
        if isinstance(value, list):
            return self.series([self.value(item, name) for item in value]) or self.value(None)
        if isinstance(value, dict):
            fields = [self.field(key, self.value(item, key)) for key, item in value.items()]
            return self.series(fields) or self.value(None)
        if (moment := parse_moment(value)) and (said := self._moment(moment)):
            return said
        return self._data.CURRENCIES.get(value) or _plain_text(str(value), name) or self.value(None)

    def name(self, name: str) -> str:
        """The name of a tool or an argument, translated if every word of it is known."""
        words = name_words(_plain_text(name, ""))
        if all(word in self._names for word in words):
            return "".join(self._names[word] for word in words)
        return " ".join(words)

    def field(self, name: str, spoken_value: str) -> str:
        return str(self._data.FIELD.format(name=self.name(name), value=spoken_value))

    def series(self, items: list[str]) -> str:
        return str(self._data.AND.join(filter(None, [self.comma.join(items[:-1]), *items[-1:]])))

    def _number(self, number: float, name: str) -> str:
        exact = Decimal(str(abs(number)))
        text = f"{exact:f}".removesuffix(".0")
        if exact.as_tuple().exponent == -1 and "." in text and is_named(name, "MONEY_NAMES"):
            text += "0"
        if len(text) > LONGEST_VALUE:
            raise Unspeakable
        return f"{self._data.SIGNS['-'].lstrip()}{text}" if number < 0 else text

    def _moment(self, moment: Moment) -> str:
        day, clock = moment
        if clock is None:
            return self._date(day) if day else ""
        if clock.second or clock.microsecond:
            return ""
        spoken_time = self._time(clock)
        return (
            str(self._data.DATE_AND_TIME.format(date=self._date(day), time=spoken_time))
            if day
            else spoken_time
        )

    def _date(self, day: date) -> str:
        template: str = self._data.DATE if {day.year} == self._years else self._data.DATE_WITH_YEAR
        return template.format(
            weekday=split(self._data.WEEKDAYS[day.weekday()])[0],
            month_name=split(self._data.MONTHS[day.month - 1])[0],
            day=day.day,
            ordinal=self._data.ORDINAL_ENDINGS.get(day.day, "th"),
            year=day.year,
        )

    def _time(self, clock: time) -> str:
        period = self._data.PERIODS[max(start for start in self._data.PERIODS if start <= clock.hour)]
        template: str = self._data.TIME if clock.minute else self._data.WHOLE_HOUR
        said = template.format(hour=clock.hour % 12 or 12, minute=clock.minute, period=period)
        if (offset := clock.utcoffset()) is None:
            return said
        hours = offset.total_seconds() / 3600
        shift = f"{self._data.SIGNS['+' if hours > 0 else '-']}{abs(hours):g}" if hours else ""
        return str(self._data.ZONE.format(time=said, offset=shift))


def is_named(name: str, kind: str) -> bool:
    """Whether a field's name ends in a word of this kind, as booking_id does in one of ID_NAMES."""
    return any(word in entries("tools", kind) for word in name_words(name)[-1:])


def quotation(text: str) -> str:
    """A free text, to be read out whole before the question. It can't close its own quotation marks."""
    if len(text) > LONGEST_QUOTATION:
        raise Unspeakable
    text = _TOKEN_OR_MARK.sub(lambda found: found[1] or found[0].translate(_DISARMED), " ".join(text.split()))
    if not text.isprintable() or listed("tools", "PROMPTING").occur_in(bare(words_of(text))):
        raise Unspeakable
    return text.removesuffix(".").removesuffix("。")


def _plain_text(text: str, name: str) -> str:
    """Text that can only be heard as a value, never as the end of the question or the start of another."""
    if len(text) > LONGEST_VALUE:
        raise Unspeakable
    text = text.strip(" ").removesuffix(".").removesuffix("。")
    is_plain = all(
        char in _PLAIN_PUNCTUATION or unicodedata.category(char)[0] in "LNM" for char in TOKEN.sub("", text)
    )
    abbreviations = entries("tools", "ABBREVIATIONS")
    ends_sentence = any(
        not (len(word) == 1 and word.isalpha()) and word.lower() not in abbreviations
        for word in _FULL_STOP.findall(text)
    )
    is_wordy_id = is_named(name, "ID_NAMES") and (len(text.split()) > _MOST_WORDS_IN_ID or "," in text)
    steers = listed("tools", "PROMPTING", "STEERING").occur_in(words_of(text))
    if not is_plain or ends_sentence or is_wordy_id or steers:
        raise Unspeakable
    return text
