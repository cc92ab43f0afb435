"""An argument's name and value as people say them. What can't be said safely and whole is refused."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

from earguard.core.pii import TOKEN
from earguard.core.text.dates import parse_moment, todays
from earguard.core.text.packs.language import REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.spoken_language import language_of
from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import is_named

LONGEST_VALUE = 120
# A voice may obey a tag instead of saying it, so its brackets are made round.
_DISARMED = str.maketrans("<>[]{}“”", "()()()''")
_TOKEN_OR_MARK = re.compile(rf"({TOKEN.pattern})|\W")
_MOST_WORDS_IN_ID = 3
_PLAIN_PUNCTUATION = frozenset(" ,.'’-_/@&#+%:()$€£¥，、·（）")
_FULL_STOP = re.compile(r"(?<!\w)(\w*)\.+(?!\w)")
_CLAUSE_END = re.compile(r"[,.;:(\n，。；：（！]")
_LONGEST_LABEL = {"Latin": 30, "Han": 8}


class Unspeakable(Exception):
    pass


class Phraser:
    """Says values in one language. `vocabulary` has those that the caller may understand."""

    def __init__(self, code: str, vocabulary: Vocabulary, now_ms: int) -> None:
        self.pack, self.vocabulary = language(code), vocabulary
        # Tools and their arguments are mostly named in English.
        self.is_native = code == REFERENCE
        self._years = {today.year for today in todays(now_ms)}

    def say(self, template: str, **parts: Any) -> str:
        """One of the pack's templates, filled in."""
        return str(self.pack[template].format(**parts))

    def value(self, value: object, name: str = "") -> str:
        if value is None or isinstance(value, bool):
            return str(self.pack["values.CONSTANTS"]["null" if value is None else str(value).lower()])
        if isinstance(value, int | float):
            is_money = is_named(name, "MONEY_NAMES", self.vocabulary)
            return self.number(Decimal(str(value)), is_money=is_money)
        if isinstance(value, list):
            said = self.series([self.value(item, name) for item in value])
        elif isinstance(value, dict):
            said = self.series([self.field(key, self.value(item, key)) for key, item in value.items()])
        else:
            currency = self.pack["values.CURRENCIES"].get(value)
            said = currency or self._moment(value) or self._plain(str(value), name)
        return said or self.value(None)

    def name(self, name: str) -> str:
        words = key_words(self._plain(name, ""))
        return self.translated(words) or " ".join(words)

    def translated(self, words: Sequence[str], heads: str = "tools.FIELD_NAMES") -> str:
        """A name in the pack's words, or "" unless it has them all. Its main noun is looked up in `heads`."""
        for at in range(len(words)):
            if head := self.pack[heads].get("_".join(words[at:])):
                kind = self.translated(words[:at])
                return head if not at else kind and self.say("tools.COMPOUND_NAME", kind=kind, head=head)
        return ""

    def field(self, name: str, spoken_value: str) -> str:
        return self.say("values.FIELD", name=self.name(name), value=spoken_value)

    def choice(self, value: object) -> str:
        """One of a program's options, such as gluten_free."""
        said = self.value(value)
        if said != value or TOKEN.search(said) or "@" in said:
            return said
        return self.pack["questions.OPTIONS"].get("_".join(key_words(said))) or said.replace("_", " ")

    def own_clauses(self, description: str) -> list[str]:
        """The clauses of an operator's description that are in this language."""
        codes = [pack.code for pack in self.vocabulary.packs]
        clauses = (clause.strip() for clause in _CLAUSE_END.split(description[:LONGEST_VALUE]))
        return [each for each in clauses if each and language_of(each, REFERENCE, codes) == self.pack.code]

    def label(self, words: Sequence[str], about: str = "", is_needed: bool = False) -> str:
        """What to call an argument. One with no name in this language goes without, unless `is_needed`."""
        name = " ".join(words)
        if self.is_native or not name.isascii():
            return name
        clauses = self.own_clauses(about)[:1]
        own = next((each for each in clauses if len(each) <= _LONGEST_LABEL[self.pack.script]), "")
        is_readable = is_needed or self.pack.script == "Latin"
        return self.translated(words) or own or (name if is_readable else "")

    def labelled(self, words: Sequence[str], said: str, about: str = "", is_needed: bool = False) -> str:
        label = self.label(words, about, is_needed)
        return self.say("questions.LABELLED", name=label, value=said) if label else said

    def plural(self, noun: str) -> str:
        endings = self.pack["questions.PLURALS"]
        ending = max((end for end in endings if noun.endswith(end)), key=len, default=None)
        return (
            noun if ending is None or not noun[-1:].islower() else noun.removesuffix(ending) + endings[ending]
        )

    def counted(self, count: str, thing: str) -> str:
        is_phrase = "," in thing or any(map(str.isdigit, thing))
        thing = " ".join(word.lower() if word.istitle() else word for word in thing.split(" "))
        thing = thing if count == "1" or is_phrase else self.plural(thing)
        count = self.pack["questions.COUNTS"].get(count, count)
        return self.say("questions.TIMES" if is_phrase else "questions.SEVERAL", count=count, thing=thing)

    def series(self, items: list[str]) -> str:
        comma = self.pack["values.COMMA"]
        if any(comma in item for item in items[:-1]):
            return str(self.pack["questions.SEMICOLON"].join(items))
        parts = [comma.join(items[:-1]), *items[-1:]]
        return str(self.pack["values.AND"].join(filter(None, parts)))

    def quotation(self, text: str) -> str:
        """A free text, to be read out whole before the question. It can't close its own quotation marks."""
        text = " ".join(text.split())
        text = _TOKEN_OR_MARK.sub(lambda found: found[1] or found[0].translate(_DISARMED), text)
        if not text.isprintable() or terms_of(text, self.vocabulary).bare().has("tools.PROMPTING"):
            raise Unspeakable
        return text.removesuffix(".").removesuffix("。") or self.value(None)

    def _plain(self, text: str, name: str) -> str:
        """Text that can only be heard as a value, never as the end of a question or the start of one."""
        if len(text) > LONGEST_VALUE:
            raise Unspeakable
        text = text.strip(" ").removesuffix(".").removesuffix("。")
        marks = set(TOKEN.sub("", text)) - _PLAIN_PUNCTUATION
        is_plain = all(unicodedata.category(mark)[0] in "LNM" for mark in marks)
        stopped = {word.lower() for word in _FULL_STOP.findall(text) if len(word) != 1 or not word.isalpha()}
        ends_sentence = not stopped <= self.vocabulary.words("tools.ABBREVIATIONS")
        is_wordy = len(text.split()) > _MOST_WORDS_IN_ID or "," in text
        is_wordy_id = is_wordy and is_named(name, "ID_NAMES", self.vocabulary)
        steers = terms_of(text, self.vocabulary).has("tools.PROMPTING tools.STEERING")
        if not is_plain or ends_sentence or is_wordy_id or steers:
            raise Unspeakable
        return text

    def number(self, number: Decimal, *, is_money: bool = False) -> str:
        text = f"{number.copy_abs():f}".removesuffix(".0").removesuffix(".00")
        if text[-2:-1] == "." and is_money:
            text += "0"
        if len(text) > LONGEST_VALUE:
            raise Unspeakable
        return f"{self.pack['values.SIGNS']['-'].lstrip()}{text}" if number < 0 else text

    def _moment(self, value: object) -> str:
        day, clock = parse_moment(value) or (None, None)
        if clock is None:
            return self._date(day) if day else ""
        if clock.second or clock.microsecond:
            return ""
        said = self._time(clock)
        return self.say("values.DATE_AND_TIME", date=self._date(day), time=said) if day else said

    def _date(self, day: date) -> str:
        return self.say(
            "values.DATE" if {day.year} == self._years else "values.DATE_WITH_YEAR",
            weekday=self.pack["values.WEEKDAYS"][str(day.isoweekday())].partition(",")[0],
            month_name=self.pack["values.MONTHS"][str(day.month)].partition(",")[0],
            day=day.day,
            ordinal=self._by_number("values.ORDINAL_ENDINGS", day.day),
            year=day.year,
        )

    def _time(self, clock: time) -> str:
        template = "values.TIME" if clock.minute else "values.WHOLE_HOUR"
        period = self._by_number("values.PERIODS", clock.hour)
        said = self.say(template, hour=clock.hour % 12 or 12, minute=clock.minute, period=period)
        if (offset := clock.utcoffset()) is None:
            return said
        hours = offset.total_seconds() / 3600
        shift = f"{self.pack['values.SIGNS']['+' if hours > 0 else '-']}{abs(hours):g}" if hours else ""
        return self.say("values.ZONE", time=said, offset=shift)

    def _by_number(self, table: str, number: int) -> str:
        """Each row of such a table holds from its own number up to the next row's."""
        rows = self.pack[table]
        return next((rows[str(start)] for start in range(number, -1, -1) if str(start) in rows), "")
