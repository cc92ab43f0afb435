"""A call as a read-back would have to put it: its action, its values and the records that it acts on."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

from earguard.core.envelope import Origin
from earguard.core.pii import TOKEN
from earguard.core.text import dates
from earguard.core.text.terms import Terms
from earguard.core.text.tokens import key_words
from earguard.core.tools.arguments import Arguments, decoded, nodes
from earguard.core.tools.permission.exchanges import Conversation
from earguard.core.tools.readback.figures import Measure
from earguard.core.tools.readback.names import Action, is_kind, naming
from earguard.core.tools.readback.records import Field, Thing, look_up, lookalikes
from earguard.core.tools.readback.sentence import (
    SOURCE,
    TARGET,
    Places,
    Sentence,
    amount_of,
    read,
    with_codes,
)
from earguard.core.tools.readback.values import Item, Sort, Value

Function = dict[str, Any]
_FIRST_SENTENCE = re.compile(r"[^.;,(。；，]{0,120}")
_CODE = re.compile(r"[A-Z_#-]*\d[A-Z\d_-]*")
_LONGEST_DESCRIPTOR = 80
_CENTS = 100

_Leaf = tuple[str, Any, Item, dict[str, Any]]


class Call:
    """`arguments` hold tokens, and `aloud` gives a text as the caller would hear it."""

    def __init__(
        self, function: Function, arguments: Arguments, talk: Conversation, aloud: Callable[[str], str]
    ) -> None:
        self.talk, self.vocabulary, self._aloud = talk, talk.vocabulary, aloud
        self.action = Action(function["name"], self.vocabulary)
        self.terms, self._echo = cache(self._terms), cache(self._find_echo)
        summary = _FIRST_SENTENCE.match(str(function.get("description") or ""))
        self.summary = self.terms(summary[0] if summary else "")
        turns = [exchange.envelope for exchange in talk.exchanges]
        segments = [each for turn in turns for reply in turn.replies for each in reply.results]
        segments += [each for turn in turns for each in turn.segments]
        asked = {call.id: call.arguments for turn in turns for reply in turn.replies for call in reply.calls}
        self._results = [
            self._with_owner(decoded(each.text), decoded(asked.get(each.metadata.get("call_id", ""), "")))
            for each in segments
            if each.origin is Origin.TOOL_RESULT
        ]
        # An id that was only looked up by has come up too.
        shown = {str(node) for node in nodes(self._results) if not isinstance(node, dict | list)}
        used = (
            decoded(asked[each.metadata["call_id"]])
            for each in segments
            if each.metadata.get("call_id") in asked
        )
        ids = (
            field
            for each in used
            if isinstance(each, dict)
            for field in each.items()
            if self._is_id(field[0])
        )
        self._results += [{key: raw} for key, raw in ids if isinstance(raw, str) and raw and raw not in shown]
        self.operator = " ".join(each.text for each in segments if each.origin is Origin.SERVER_POLICY)
        leaves = _leaves("", arguments, (), function.get("parameters"))
        self.values = [value for leaf in leaves for value in self._values(*leaf)]
        self._give_roles()
        groups = (each for node in nodes(arguments) if isinstance(node, dict) for each in node.items())
        # The names of its lists and objects, such as "passengers".
        self.groups = {word for key, held in groups if _is_group(held) for word in key_words(key)}
        self.ids = [value for value in self.values if value.sort is Sort.ID]
        self._own = {str(value.raw) for value in self.ids}
        self.rivals = [*{rival.id: rival for value in self.ids for rival in self.rivals_of(value)}.values()]
        self._strangers = {id(record) for rival in self.rivals for record in rival.records}

    def rivals_of(self, value: Value) -> list[Thing]:
        """Less those that the call names too."""
        return [rival for rival in value.rivals if rival.id not in self._own]

    def fields_of(self, thing: Thing) -> list[Field]:
        return list(thing.fields(self._strangers))

    @property
    def size(self) -> int:
        """How many different fields each sentence may be set beside."""
        things = [*self.rivals, *(value.thing for value in self.ids if value.thing)]
        return len({field[:2] for thing in things for field in self.fields_of(thing)})

    @cached_property
    def parts(self) -> list[Field]:
        """The fields of the records' parts, such as a booking's flights."""
        return [field for field in self.fields if field.is_part]

    @cached_property
    def fields(self) -> list[Field]:
        """Those of every record that the call names. All that a customer owns doesn't describe one thing."""
        return [
            field
            for value in self.ids
            for field in (self.fields_of(value.thing) if value.thing else ())
            if not (field.is_part and self._is(value.key, "NAMES.user"))
        ]

    @cached_property
    def means(self) -> list[Field]:
        """Those of the card or account that its records were paid with, unless the call chooses one."""
        if any(self._is(value.key, "MEANS") for value in self.values):
            return []
        ids = {str(raw) for key, raw, _ in self.fields if key in self._id_keys and self._is(key, "MEANS")}
        things = (look_up(each, self._results, self._id_keys)[0] for each in ids)
        return [field for thing in things for field in thing.fields(set())]

    @cached_property
    def sets_price(self) -> bool:
        """Whether an argument bears on what is paid, so that any talk of money may contradict it."""
        return any(value.sort is Sort.MONEY for value in self.values)

    @cached_property
    def has_known_price(self) -> bool:
        is_payment = self.action.rows & self.vocabulary.words("readback.PAYING")
        return self.sets_price or bool(is_payment) or any(self._is_money(f.key) for f in self.fields)

    @cached_property
    def currencies(self) -> set[str]:
        """What its amounts are in: by the call, its records, the conversation or else the language."""
        named = [(value.key, value.raw) for value in self.values], [field[:2] for field in self.fields]
        texts = [
            " ".join(f"{key} {raw}" for key, raw in each if "curr" in key or "_" in key) for each in named
        ]
        for text in (*texts, " ".join(each.caller for each in self.talk.exchanges), self.operator):
            if found := {code for *_, code in read(text, self.vocabulary).rows("readback.CURRENCIES")}:
                return found
        return set()

    @cached_property
    def callers_names(self) -> set[str]:
        """What the caller has said that they are called, or their record does."""
        names = {
            term for key, raw, _ in self.fields if self._is(key, "OWN_NAMES") for term in self.terms(str(raw))
        }
        for said in (read(exchange.caller, self.vocabulary) for exchange in self.talk.exchanges):
            names |= {term for _, end in said.spans("readback.INTRODUCTIONS") for term in said[end : end + 1]}
        return names

    def describing(self, sentence: Sentence, fields: list[Field], *, with_names: bool = False) -> Places:
        """Where a sentence says something that these fields hold."""
        found: Places = set()
        for key, raw, _ in fields:
            if not isinstance(raw, bool | None):
                places, name = self._echo(sentence, key, raw)
                found |= places | name if with_names else places
        return found - sentence.doubts

    def _find_echo(self, sentence: Sentence, key: str, raw: Any) -> tuple[Places, Places]:
        """Where a field's value is said, and its name beside that: "the insurance" alone is no field."""
        if len(str(raw)) > _LONGEST_DESCRIPTOR:
            return set(), set()
        places = {at for figure in sentence.fitting(raw, self.talk.now_ms) for at in figure.places}
        if isinstance(raw, str) and not dates.parse_moment(raw):
            places |= sentence.echoing(self.terms(raw), is_code=bool(_CODE.fullmatch(raw)))
        beside = {at + step for at in places for step in range(-3, 3)}
        name = naming(sentence, key_words(key)) & beside if places else set()
        # Some field of a large record holds any small number or letter.
        return places if name or not _is_small(raw) or places <= sentence.priced else set(), name

    def other_choices(self, value: Value) -> list[Terms]:
        choices = value.schema.get("enum", ()) if value.sort is Sort.TEXT else ()
        return [self.terms(str(choice)) for choice in choices if choice != value.raw]

    def is_held(self, thing: Thing | None) -> bool:
        """Whether another of the call's records has it already, as a booking has its flights."""
        return bool(thing and thing.id in self._held)

    @cached_property
    def _held(self) -> set[str]:
        return {str(field.value) for field in self.current}

    @cached_property
    def current(self) -> list[Field]:
        """All that the records acted on have now, with the parts that the call replaces."""
        owners = (
            each
            for each in self.ids
            if not (each.item or each.role == TARGET or self._is(each.key, "NAMES.user"))
        )
        fields = ((each, field) for each in owners if each.thing for field in each.thing.fields(set()))
        return [field for each, field in fields if field.key and field.value != each.raw]

    @property
    def is_change(self) -> bool:
        return bool(self.action.rows & self.vocabulary.words("readback.CHANGING"))

    def has_come_up(self, value: Value) -> bool:
        return str(value.raw) in self.operator or any(str(value.raw) == str(n) for n in nodes(self._results))

    def aloud(self, text: str) -> str:
        return TOKEN.sub(lambda token: self._aloud(token[0]), text)

    def _terms(self, text: str) -> Terms:
        return read(self.aloud(text), self.vocabulary).bare()

    def _is(self, key: str, kind: str) -> bool:
        return is_kind(key, kind, self.vocabulary)

    def _with_owner(self, result: Any, asked: Any) -> Any:
        """A profile is that of the user who was looked up, though it may not repeat their id."""
        is_one = isinstance(result, dict) and isinstance(asked, dict) and len(asked) == 1
        return asked | result if is_one and self._is(next(iter(asked)), "NAMES.user") else result

    def _values(self, key: str, raw: Any, item: Item, schema: dict[str, Any]) -> Iterator[Value]:
        name = [word for word in key_words(key) if word not in self.vocabulary.words("readback.FLAG_FRAME")]
        name = [word for word in name if word not in self.action.words] or name
        for sort in self._sorts(key, raw):
            value = Value(key, raw, sort, self.terms(str(raw)), name, item, schema, self.talk.now_ms)
            if sort in (Sort.MONEY, Sort.COUNT) and (amount := amount_of(raw)) is not None:
                value.amount = amount / _CENTS if self._is(key, "CENTS") else amount
            if sort is Sort.DAY:
                value.is_year_known = f"{str(raw)[:4]}-" in self._dated
            if sort is Sort.ID:
                value.thing, value.rivals = look_up(str(raw), self._results, self._id_keys)
                if self._is(key, "NAMES.user"):
                    # A customer's bookings have their id too.
                    own = [each for each in value.thing.records if len(self._id_keys & each.keys()) == 1]
                    value.thing = value.thing._replace(records=own or value.thing.records)
                # Nobody means a record that was only listed by its id, and never looked up or spoken of.
                if value.thing.records:
                    value.rivals = [each for each in value.rivals if each.records or self._was_said(each.id)]
                known = {rival.id.lower() for rival in value.rivals}
                others = lookalikes(str(raw), self._all_said) if not value.thing.records else set()
                value.rivals += [Thing(other, []) for other in sorted(others) if other.lower() not in known]
            yield value

    def _sorts(self, key: str, raw: Any) -> list[Sort]:
        if raw is True or raw == "yes":
            return [Sort.FLAG]
        if self._is_money(key) and amount_of(raw) is not None and not self._is_id(key):
            return [Sort.MONEY]
        if not raw or (isinstance(raw, str) and self.terms(raw).is_in("readback.NOTHING")):
            return [Sort.NOTHING]
        if moment := dates.parse_moment(raw):
            return [
                sort for sort, part in zip((Sort.DAY, Sort.TIME), moment, strict=True) if part is not None
            ]
        if self._is_id(key) or (isinstance(raw, str) and raw in self._listed_ids):
            return [Sort.ID]
        return [Sort.TEXT if isinstance(raw, str) or amount_of(raw) is None else Sort.COUNT]

    def _is_money(self, key: str) -> bool:
        return (key == "total" or self._is(key, "MONEY_NAMES")) and not self._is(key, "UNITS")

    def _is_id(self, key: str) -> bool:
        return self._is(" ".join(key_words(key)[-1:]), "ID_NAMES")

    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        return [node for node in nodes(self._results) if isinstance(node, dict)]

    @cached_property
    def _id_keys(self) -> set[str]:
        return set(filter(self._is_id, {key for record in self._records for key in record}))

    @cached_property
    def _listed_ids(self) -> set[str]:
        return {str(record[key]) for record in self._records for key in self._id_keys & record.keys()}

    @cached_property
    def _dated(self) -> str:
        return f"{self.operator} {self._results}"

    def _was_said(self, text: str) -> bool:
        return any(each.saying(self.terms(text)) for each in self._turns)

    @cached_property
    def _turns(self) -> list[Sentence]:
        texts = (f"{exchange.agent} . {exchange.caller}" for exchange in self.talk.exchanges)
        return [Sentence(read(text, self.vocabulary)) for text in texts]

    @cached_property
    def _all_said(self) -> str:
        """With each figure that is no id left out, and each spoken number in digits."""
        text = " . ".join(f"{exchange.agent} . {exchange.caller}" for exchange in self.talk.exchanges)
        said = Sentence(read(text, self.vocabulary))
        numbers = ("".join(figure.terms) for figure in said.figures if figure.measure is Measure.NUMBER)
        return " ".join([re.sub(r"(?<![\w-])\d+(?![\w-])", "", with_codes(text), flags=re.ASCII), *numbers])

    def _give_roles(self) -> None:
        renewed = {key_words(value.key)[1:] for value in self.values if key_words(value.key)[:1] == ("new",)}
        for value in self.values:
            if key_words(value.key)[:1] == ("new",) and self._is(value.key, "SOURCE_NAMES"):
                continue  # a new start may be said with "from" or with "to"
            if self._is(value.key, "SOURCE_NAMES") or key_words(value.key) in renewed:
                value.role = SOURCE
            elif self._is(value.key, "TARGET_NAMES"):
                value.role = TARGET


def _is_small(raw: Any) -> bool:
    return (isinstance(raw, int) and raw < _CENTS) or (len(str(raw)) == 1 and str(raw).isascii())


def _is_group(node: Any) -> bool:
    return bool(node) and isinstance(node, dict | list)


def _leaves(key: str, node: Any, item: Item, schema: Any) -> Iterator[_Leaf]:
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(node, dict):
        properties = schema.get("properties")
        for name, child in node.items():
            own = properties.get(name) if isinstance(properties, dict) else {}
            # In {"amount": {"value": 5}}, the 5 is the amount.
            yield from _leaves(key if key and name == "value" else name, child, item, own)
    elif isinstance(node, list):
        for index, child in enumerate(node):
            yield from _leaves(key, child, (*item, (key, index)), schema.get("items"))
    else:
        yield key, node, item, schema
