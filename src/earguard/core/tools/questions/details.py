"""Each argument of a call as a phrase: "to savings", "on Friday", "one large pepperoni and two colas"."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from earguard.core.text.dates import parse_moment
from earguard.core.tools.arguments import nodes
from earguard.core.tools.questions.descriptions import Records, is_opaque
from earguard.core.tools.questions.money import amount_of, purpose
from earguard.core.tools.questions.names import Name
from earguard.core.tools.questions.phraser import Phraser, Unspeakable

_RECIPIENTS = ("to", "recipient")
_EMPTY: tuple[object, ...] = (None, "", [], {})


class Scene(NamedTuple):
    """What the call has shown so far. `was_said` tells whether the caller gave a value themselves."""

    results: Sequence[Any]
    trusted_results: Sequence[Any]
    has_untrusted_text: bool
    was_said: Callable[[object], bool]


class Detail(NamedTuple):
    """`role` is a row of PHRASES in questions.toml, which gives the words around `text`."""

    name: Name
    role: str
    text: str
    is_described: bool = False
    # An id without its label.
    value: str = ""


class Details:
    def __init__(self, scene: Scene, phraser: Phraser) -> None:
        self._scene, self._phraser, self._pack = scene, phraser, phraser.pack
        self.records = Records(scene.results, scene.trusted_results, phraser)
        # Free texts, which are read out before the question.
        self.quotations: list[str] = []
        # Whether the call picks items. To describe their order by its items would then seem to add those.
        self.picks_goods = False

    def currency_in(self, fields: dict[str, Any]) -> tuple[str, str]:
        """The key and the code of the currency that the amounts among these fields are in."""
        names = {key: self.name(key) for key in fields}
        keys = [key for key, name in names.items() if name.words in (("currency",), ("currency", "code"))]
        code = str(fields[keys[0]]).upper() if len(keys) == 1 else ""
        has_amount = any(amount_of(names[key], value, self._phraser) for key, value in fields.items())
        return (keys[0], code) if has_amount and len(code) == 3 and code.isalpha() else ("", "")

    def usual_currency(self) -> str:
        """The one currency that the call's results name, unless untrusted text could have."""
        results = [] if self._scene.has_untrusted_text else list(self._scene.results)
        codes = {str(node["currency"]).upper() for node in nodes(results) if _has_currency(node)}
        return codes.pop() if len(codes) == 1 and codes <= set(self._pack["values.CURRENCIES"]) else ""

    def name(self, key: str) -> Name:
        self._phraser.name(key)  # It may be said, so it must be as plain as a value.
        return Name(key, self._phraser.vocabulary)

    def joined(self, details: Sequence[Detail]) -> str:
        phrases = self._pack["questions.PHRASES"]
        ordered = sorted(details, key=lambda detail: list(phrases).index(detail.role))
        return "".join(phrases[detail.role].format(value=detail.text) for detail in ordered)

    def described(self, name: Name, value: object) -> str:
        """Untrusted text could give anybody's account a friend's name, so then the id is said too."""
        is_doubtful = self._scene.has_untrusted_text
        if not (found := self.records.describe(value, name, may_be_forged=is_doubtful)):
            return ""
        if is_doubtful and not found.is_trusted and name.direction in _RECIPIENTS:
            return f"{found.text}{self._pack['values.COMMA']}{self._phraser.value(value, name.key)}"
        return found.text

    def of(self, name: Name, value: object, schema: Any, currency: str = "") -> Detail:
        phraser, about = self._phraser, part_of(schema, "description", str)
        if isinstance(value, bool) or value in ("yes", "no"):
            return Detail(name, "other", self._flag(name, value in (True, "yes"), about))
        if isinstance(value, list | dict):
            return self._several(name, value, schema, currency)
        if amount := amount_of(name, value, phraser, about, currency):
            if name.is_one_of("questions.PRICES") or not purpose(name):
                return Detail(name, "amount", amount.said(phraser))
            return Detail(name, "other", phraser.labelled(purpose(name), amount.said(phraser), about, True))
        if moment := parse_moment(value):
            return self._moment(name, phraser.value(value), about, has_day=moment[0] is not None)
        if name.is_id or (isinstance(value, str) and self.records.has(value, name)):
            return self._id(name, value, about)
        if isinstance(value, int | float):
            return self._quantity(name, value, about)
        return self._text(name, str(value), schema)

    def _flag(self, name: Name, is_on: bool, about: str) -> str:
        words = name.without("tools.FLAG_FRAME") or name.words
        form = "plain"
        if words[0] in self._phraser.vocabulary.words("questions.FLAG_VERBS"):
            form = "verb"
        elif words[-1].endswith(tuple(self._phraser.vocabulary.words("questions.ADJECTIVE_ENDINGS"))):
            form = "adjective"
        forms = self._pack["questions.FLAGS_ON" if is_on else "questions.FLAGS_OFF"]
        if words[0] in forms and words[1:]:
            form, words = words[0], words[1:]
        return str(forms.get(form, forms["plain"]).format(name=self._phraser.label(words, about, True)))

    def _moment(self, name: Name, said: str, about: str, *, has_day: bool) -> Detail:
        rest = name.without("tools.WHEN_NAMES", "questions.JUST_WHEN")
        for role in ("start", "end", "birth"):
            if " ".join(name.words) in self._phraser.vocabulary.words(f"questions.MOMENTS.{role}"):
                return Detail(name, role, said)
        if name.direction == "new" and len(rest) <= 1:
            return Detail(name, "new_day" if has_day else "new_time", said)
        if name.direction and len(rest) <= 1:
            return Detail(name, name.direction, said)
        if rest:
            return Detail(name, "other", self._phraser.labelled(name.words, said, about))
        return Detail(name, "day" if has_day else "time", said)

    def _id(self, name: Name, value: object, about: str) -> Detail:
        phraser = self._phraser
        role = name.direction or ("person" if name.is_person else "thing")
        role = "means" if name.is_one_of("questions.MEANS") and not name.direction else role
        is_known = name.ends_in("questions.KNOWN_BY_CODE") and not is_opaque(value)
        is_known = is_known or (self.picks_goods and self.records.holds_goods(value, name))
        if not is_known and not self._scene.was_said(value) and (described := self.described(name, value)):
            return Detail(name, role, described, is_described=True)
        # "Flight 12" is understood, while "confirmation 12" lacks its "number".
        is_understood = name.is_one_of("tools.THINGS") or not name.ends_in("questions.NUMBERINGS")
        words = name.noun if is_understood else name.words[bool(name.direction) :]
        said = phraser.value(value, name.key)
        return Detail(name, role, phraser.labelled(words, said, about) if words else said, value=said)

    def _quantity(self, name: Name, number: float, about: str) -> Detail:
        phraser, said = self._phraser, self._phraser.value(number)
        if name.is_one_of("questions.PARTY_SIZES"):
            return Detail(name, "party", said)
        counted = name.without("questions.COUNT_NAMES")
        if not counted:
            return Detail(name, "count", said)
        forms = self._pack["questions.COUNTED"]
        if (form := forms.get("_".join(counted))) or (counted != name.words and phraser.is_native):
            unit = form or "{count} " + " ".join(counted).removesuffix("s")
            text = unit.format(count=said)
            return Detail(name, "other", text if number == 1 else phraser.plural(text))
        return Detail(name, name.direction or "other", phraser.labelled(name.noun, said, about, True))

    def _text(self, name: Name, text: str, schema: Any) -> Detail:
        phraser, about = self._phraser, part_of(schema, "description", str)
        is_choice = text in part_of(schema, "enum", list) or name.ends_in("questions.CHOICES")
        is_code = is_choice or text.replace("_", "").isalpha()
        try:
            said = phraser.choice(text) if is_code and not is_opaque(text) else phraser.value(text)
        except Unspeakable:
            if name.direction in ("from", *_RECIPIENTS):
                raise
            label = phraser.label(name.words, about) or self._pack["questions.A_TEXT"]
            self.quotations.append(phraser.say("questions.QUOTED", name=label, text=phraser.quotation(text)))
            return Detail(name, "quoted", "")
        is_bare = name.ends_in("questions.SELF_EVIDENT", "questions.CHOICES") and not text.isdigit()
        if name.direction:
            is_bare = not name.noun or (name.direction != "new" and not text.isdigit())
            role = name.direction if is_bare or name.direction != "new" else "other"
            return Detail(name, role, said if is_bare else phraser.labelled(name.words, said, about))
        if name.is_person or name.is_one_of("questions.OWN_NAMES"):
            return Detail(name, "person" if name.is_person else "name", said)
        if is_bare or name.is_one_of("tools.WHEN_NAMES"):
            return Detail(name, "choice" if is_choice else "plain", said)
        return Detail(name, "other", phraser.labelled(name.words, said, about))

    def _several(self, name: Name, value: list[Any] | dict[str, Any], schema: Any, currency: str) -> Detail:
        phraser = self._phraser
        if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
            return self._alike(name, value, schema, currency)
        inner = part_of(schema, "items", dict) if isinstance(value, list) else schema
        items = [
            self._group(item, inner, currency) if isinstance(item, dict) else phraser.value(item)
            for item in (value if isinstance(value, list) else [value])
        ]
        said = phraser.series([item for item in items if item]) or phraser.value(None)
        if name.direction or name.is_one_of("questions.GOODS"):
            return Detail(name, name.direction or "goods", said)
        if name.is_person or name.is_one_of("questions.MEANS"):
            return Detail(name, "person" if name.is_person else "means", said)
        is_bare = name.is_one_of("questions.SELF_EVIDENT", "questions.PARTS")
        return Detail(name, "other", said if is_bare else phraser.labelled(name.words, said))

    def _alike(self, name: Name, values: list[Any], schema: Any, currency: str) -> Detail:
        """A list of single values, whose label is said once."""
        each = [self.of(name, item, part_of(schema, "items", dict), currency) for item in values]
        if not each:
            return Detail(
                name, "other", self._phraser.labelled(name.words, self._phraser.value(None), "", True)
            )
        label = self._phraser.labelled(name.words, "")
        rest = [detail.value or detail.text.removeprefix(label) for detail in each[1:]]
        text, value = (self._phraser.series([first, *rest]) for first in (each[0].text, each[0].value))
        if each[0].value and rest and self._phraser.is_native and name.noun:
            text = self._phraser.labelled([self._phraser.plural(" ".join(name.noun))], value)
        return each[0]._replace(text=text, value=each[0].value and value)

    def _group(self, fields: dict[str, Any], schema: Any, currency: str) -> str:
        """An object, led by what it is: "two large colas, no ice", "Mia Li, born…"."""
        phraser, properties = self._phraser, part_of(schema, "properties", dict)
        unit_key, unit = self.currency_in(fields)
        given = {key: value for key, value in fields.items() if value not in _EMPTY and key != unit_key}
        rest = [self.of(self.name(key), given[key], properties.get(key), unit or currency) for key in given]

        def take(wanted: Callable[[Detail], bool]) -> list[str]:
            taken = [detail for detail in rest if wanted(detail)]
            rest[:] = [detail for detail in rest if not wanted(detail)]
            return [detail.text for detail in taken]

        head = " ".join(
            take(lambda each: each.role == "plain" and each.name.ends_in("questions.FACETS.person"))
        )
        head = head or " ".join(take(lambda each: each.role in ("name", "thing", "means", "person")))
        head = head or " ".join(
            take(lambda each: each.role == "plain" and each.name.is_one_of("questions.GOODS"))
        )
        if head:
            for kind in take(lambda each: each.role == "choice" and each.name.ends_in("questions.QUALITIES")):
                head = phraser.say("questions.QUALIFIED", quality=kind, thing=head)
            for count in take(lambda each: each.role == "count"):
                head = phraser.counted(count, head)
        return (head + self.joined(rest)).strip(" ,，")


def _has_currency(node: object) -> bool:
    return isinstance(node, dict) and "currency" in node


def part_of(schema: Any, key: str, kind: type) -> Any:
    part = schema.get(key) if isinstance(schema, dict) else None
    return part if isinstance(part, kind) else kind()
