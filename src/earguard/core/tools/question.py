"""The question that the application asks before an irreversible call."""

from typing import Any, NamedTuple

from earguard.core.languages import LANGUAGES, language_of, topic
from earguard.core.policy import ToolRule
from earguard.core.tools.actions import action_of_tool, first_action
from earguard.core.tools.arguments import Arguments
from earguard.core.tools.denial import Denial, Objection, loggable
from earguard.core.tools.describing import describe
from earguard.core.tools.speaking import LONGEST_QUOTATION, LONGEST_VALUE, Speaker, Unspeakable, quotation
from earguard.core.tools.template import PLACEHOLDER, for_arguments, is_quotation
from earguard.core.tools.words import listed, name_words, words_of

_LONGEST_QUESTION = 500
# Actions whose object is new, as in "book a table".
_MAKING = ("book", "create", "send", "buy")


class Question(NamedTuple):
    text: str
    last_argument_end: int


def build_question(
    tool: str, rule: ToolRule, arguments: Arguments, trusted_results: list[Any], language: str, now_ms: int
) -> Question:
    template, language = _template(rule, language)
    values = _Values(arguments, trusted_results, language, now_ms)
    # Strict function calling writes null for each argument that the model leaves out.
    audible = [name for name, value in arguments.items() if name not in rule.unspoken and value is not None]
    template = for_arguments(template, [name for name, value in arguments.items() if value is not None])
    question = _fill(template, audible, values) if template else _default(tool, audible, values)
    if len(question.text) > _LONGEST_QUESTION + len(template) + min(values.quoted_chars, LONGEST_QUOTATION):
        raise Objection(Denial.UNSPEAKABLE_ARGUMENT, "the arguments are too long to say aloud", mendable=True)
    return question


class _Values:
    """The spoken form of each argument."""

    def __init__(self, arguments: Arguments, trusted_results: list[Any], language: str, now_ms: int) -> None:
        self.speaker, self.wording = Speaker(language, now_ms), topic("tools")[language]
        self._arguments, self._trusted_results = arguments, trusted_results
        self.quoted_chars = 0

    def described(self, name: str) -> str:
        return describe(self._given(name), name, self._trusted_results, self.speaker)

    def said(self, name: str, *, with_name: bool = False) -> str:
        try:
            value = self.described(name) or self.speaker.value(self._given(name), name)
            return self.speaker.field(name, value) if with_name else value
        except Unspeakable:
            hint = (
                f"{loggable(name)} is read to the caller, so it must be one plain phrase of at most "
                f"{LONGEST_VALUE} characters (or be listed under unspoken in the policy)"
            )
            raise Objection(Denial.UNSPEAKABLE_ARGUMENT, hint, mendable=True) from None

    def quoted(self, name: str) -> str:
        if not isinstance(text := self._given(name), str):
            return self.said(name)
        self.quoted_chars += len(text)
        try:
            return quotation(text) or self.speaker.value(None)
        except Unspeakable:
            hint = (
                f"{loggable(name)} is read to the caller, so it must have at most {LONGEST_QUOTATION} "
                "characters, none invisible, and no words that tell them how to answer"
            )
            raise Objection(Denial.UNSPEAKABLE_ARGUMENT, hint, mendable=True) from None

    def _given(self, name: str) -> object:
        if self._arguments.get(name) is None:
            raise Objection(Denial.INVALID_ARGUMENTS, f"{name} is needed for the confirmation", mendable=True)
        return self._arguments[name]


def _template(rule: ToolRule, language: str) -> tuple[str, str]:
    """The template to use, and the language in which to say its values."""
    if isinstance(rule.confirm, str):
        template = rule.confirm
    elif language in rule.confirm or not rule.confirm:
        return rule.confirm.get(language, ""), language
    else:
        template = next(iter(rule.confirm.values()))
    return template, language_of(PLACEHOLDER.sub("", template), language if language in LANGUAGES else "en")


def _fill(template: str, audible: list[str], values: _Values) -> Question:
    text, *rest = PLACEHOLDER.split(template)
    names, literals = rest[::2], rest[1::2]
    if uncovered := [loggable(name) for name in audible if name not in names]:
        hint = f"add {{{uncovered[0]}}} to the tool's confirm template, or list it under unspoken"
        raise Objection(Denial.UNSPOKEN_ARGUMENT, hint)
    end = len(text.rstrip("?？ "))
    for at, (name, literal) in enumerate(zip(names, literals, strict=True)):
        is_quoted = is_quotation(text, "".join(literals[at:]))
        value = values.quoted(name) if is_quoted else values.said(name)
        if not is_quoted and values.described(name):
            value, literal = _fit_description(text, value, literal, values)
        # After a quotation, the template's own words have to be heard too.
        end = len(text + value + (literal.rstrip("?？ ") if is_quoted else ""))
        text += value + literal
    return Question(text, end)


def _fit_description(before: str, description: str, after: str, values: _Values) -> tuple[str, str]:
    """Mend the words around a description, since the template was written for a number."""
    if words_of(before)[-1:] in listed("tools", "THINGS"):
        description = values.wording.DESCRIPTION_AFTER_THING.format(description=description)
    return description, values.wording.AFTER_DESCRIPTION.get(after[:1], after[:1]) + after[1:]


def _default(tool: str, audible: list[str], values: _Values) -> Question:
    action = _spoken_action(tool, values)
    phrases = {name: values.wording.FIELD_PHRASES.get("_".join(name_words(name))) for name in audible}
    plain = "".join(phrase.format(value=values.said(name)) for name, phrase in phrases.items() if phrase)
    details = values.speaker.series(
        [values.said(name, with_name=True) for name in audible if not phrases[name]]
    )
    wording = values.wording
    template = (
        wording.QUESTION_WITH_DETAILS
        if details
        else wording.QUESTION_WITH_PHRASES
        if plain
        else wording.QUESTION
    )
    text = template.format(action=action + plain, details=details)
    last = details or action + plain
    return Question(text, text.rindex(last) + len(last))


def _spoken_action(tool: str, values: _Values) -> str:
    """The tool's name as words: translated if its verb and nouns are all known."""
    verb, *things = name_words(tool) or (tool,)
    action = first_action((verb,))
    translated = values.wording.ACTION_NAMES.get(action) if action == action_of_tool(tool) else None
    if translated and all(thing in values.wording.FIELD_NAMES for thing in things):
        return "".join([translated, *(values.wording.FIELD_NAMES[thing] for thing in things)])
    if len(things) == 1 and things[0] in values.wording.WITH_ARTICLE and action_of_tool(tool) in _MAKING:
        return f"{verb} {values.wording.WITH_ARTICLE[things[0]]}"
    return " ".join([verb, *things])
