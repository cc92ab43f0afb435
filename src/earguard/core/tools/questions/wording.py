"""The question that the application asks before an irreversible call."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from earguard.core.policy import Policy, ToolRule
from earguard.core.text.terms import terms_of
from earguard.core.tools.arguments import Arguments
from earguard.core.tools.denial import Denial, Objection, loggable
from earguard.core.tools.questions.descriptions import is_opaque
from earguard.core.tools.questions.details import Detail, Details, Scene, part_of
from earguard.core.tools.questions.headline import Headline
from earguard.core.tools.questions.money import amount_of
from earguard.core.tools.questions.names import Name
from earguard.core.tools.questions.phraser import LONGEST_VALUE, Phraser, Unspeakable
from earguard.core.tools.questions.template import PLACEHOLDER, for_arguments, is_quotation
from earguard.core.tools.questions.unsaid import is_note, needless_ids

_FOR_VALUES = (
    f"be one plain phrase of at most {LONGEST_VALUE} characters (or be listed under unspoken in the policy)"
)
_FOR_QUOTATIONS = "have no invisible characters, and no words that tell them how to answer"


class WrittenQuestion(NamedTuple):
    text: str
    last_argument_end: int


class QuestionWriter:
    """`definition` is the tool's own, with its description and its parameters."""

    def __init__(
        self, arguments: Arguments, definition: Any, scene: Scene, phraser: Phraser, policy: Policy
    ) -> None:
        # Strict function calling writes null for each argument that the model leaves out.
        self._given = {name: value for name, value in arguments.items() if value is not None}
        self._scene, self._phraser, self._pack = scene, phraser, phraser.pack
        self._policy = policy
        self._about = part_of(definition, "description", str)
        self._schemas = part_of(part_of(definition, "parameters", dict), "properties", dict)
        self._details = Details(scene, phraser)

    def write(self, tool: str, rule: ToolRule, template: str) -> WrittenQuestion:
        audible = [name for name in self._given if name not in rule.unspoken]
        template = for_arguments(template, self._given)
        question = self._filled(template, audible) if template else self._default(tool, audible)
        text, heard = question.text, question.text[: question.last_argument_end]
        for made, meant in self._pack["tools.AGREEMENTS"].items():
            text, heard = text.replace(made, meant), heard.replace(made, meant)
        return WrittenQuestion(text, len(heard))

    def _filled(self, template: str, audible: list[str]) -> WrittenQuestion:
        text, *rest = PLACEHOLDER.split(template)
        names, literals = rest[::2], rest[1::2]
        if uncovered := [loggable(name) for name in audible if name not in names]:
            hint = f"add {{{uncovered[0]}}} to the tool's confirm template, or list it under unspoken"
            raise Objection(Denial.UNSPOKEN_ARGUMENT, hint)
        end = len(text.rstrip("?？ "))
        for at, (name, literal) in enumerate(zip(names, literals, strict=True)):
            is_quoted = is_quotation(text, "".join(literals[at:]))
            value = self._said(name, text, literal, is_quoted=is_quoted)
            if not is_quoted and self._described(name):
                # The template was written for a number, so the words around a description are mended.
                if terms_of(text, self._phraser.vocabulary).is_in("tools.THINGS", -1):
                    value = self._phraser.say("tools.DESCRIPTION_AFTER_THING", description=value)
                literal = self._pack["tools.AFTER_DESCRIPTION"].get(literal[:1], literal[:1]) + literal[1:]
            # After a quotation, the template's own words have to be heard too.
            end = len(text + value + (literal.rstrip("?？ ") if is_quoted else ""))
            text += value + literal
        return WrittenQuestion(text, end)

    def _default(self, tool: str, audible: list[str]) -> WrittenQuestion:
        phraser, is_trusting = self._phraser, not self._scene.has_untrusted_text
        with _or_sent_back("an argument", _FOR_VALUES):
            unit_key, currency = self._details.currency_in(self._given)
        # The schema's order is the operator's, which the model can't choose.
        keys = [
            key for key in dict.fromkeys([*self._schemas, *audible]) if key in audible and key != unit_key
        ]
        currency = currency or self._details.usual_currency()
        names = (Name(key, phraser.vocabulary) for key in keys)
        self._details.picks_goods = any(name.is_one_of("questions.GOODS") for name in names)
        details: list[Detail] = []
        for key in keys:
            with _or_sent_back(key, _FOR_VALUES):
                name, value = self._details.name(key), self._given[key]
                is_blank_line = value == "" and name.words == ("address",) and name.key[-1] in "23"
                if not (is_blank_line or (is_trusting and is_note(name, value, phraser))):
                    details.append(self._details.of(name, value, self._schemas.get(key), currency))
        headline = Headline(tool, self._about, phraser)
        needless = needless_ids(details, self._given, headline, self._details.records) if is_trusting else []
        action, rest = headline.with_object([detail for detail in details if detail not in needless])
        said = action + self._details.joined(rest)
        form = self._policy.phrase("confirm" if said == action else "confirm_details", self._pack.code)
        text = "".join(self._details.quotations) + form.format(action=said)
        return WrittenQuestion(text, text.rindex(said) + len(said))

    def _described(self, key: str) -> str:
        name, value = Name(key, self._phraser.vocabulary), self._given[key]
        is_quantity = str(value).isdigit() and not name.is_id
        return self._details.described(name, value) if is_opaque(value) and not is_quantity else ""

    def _said(self, key: str, before: str, after: str, *, is_quoted: bool) -> str:
        if (value := self._given.get(key)) is None:
            raise Objection(Denial.INVALID_ARGUMENTS, f"{key} is needed for the confirmation")
        phraser, is_quoted = self._phraser, is_quoted and isinstance(value, str)
        with _or_sent_back(key, _FOR_QUOTATIONS if is_quoted else _FOR_VALUES):
            if is_quoted:
                return phraser.quotation(value)
            name, schema = Name(key, phraser.vocabulary), self._schemas.get(key)
            if isinstance(value, list) and any(isinstance(item, dict) for item in value):
                phraser.value(value, key)  # A template has no place for a free text in a list.
                return self._details.of(name, value, schema).text
            currency = self._details.currency_in(self._given)[1]
            amount = amount_of(name, value, phraser, part_of(schema, "description", str), currency)
            following = terms_of(after, phraser.vocabulary)
            if amount and amount.is_from_cents and not following.ends("questions.CENTS"):
                has_unit = before.endswith(tuple("$€£¥")) or following.ends("consent.CURRENCY_UNITS")
                return amount.figure if has_unit or currency else amount.said(phraser)
            return self._described(key) or phraser.value(value, key)


@contextmanager
def _or_sent_back(name: str, rule: str) -> Iterator[None]:
    try:
        yield
    except Unspeakable:
        hint = f"{loggable(name)} is read to the caller, so it must {rule}"
        raise Objection(Denial.UNSPEAKABLE_ARGUMENT, hint) from None
