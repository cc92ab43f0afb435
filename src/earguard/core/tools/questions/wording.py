"""The question that the application asks before an irreversible call."""

from typing import Any, NamedTuple

from earguard.core.policy import ToolRule
from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import action_of_tool
from earguard.core.tools.arguments import Arguments
from earguard.core.tools.denial import Denial, Objection, loggable
from earguard.core.tools.questions.descriptions import describe
from earguard.core.tools.questions.speaker import LONGEST_QUOTATION, LONGEST_VALUE, Speaker, Unspeakable
from earguard.core.tools.questions.template import PLACEHOLDER, for_arguments, is_quotation

_LONGEST_QUESTION = 500
# Actions whose object is new, as in "book a table".
_MAKING = ("book", "create", "send", "buy")
_FOR_VALUES = "be one plain phrase of at most {} characters (or be listed under unspoken in the policy)"
_FOR_QUOTATIONS = "have at most {} characters, none invisible, and no words that tell them how to answer"


class Question(NamedTuple):
    text: str
    last_argument_end: int


class QuestionWriter:
    def __init__(self, arguments: Arguments, trusted_results: list[Any], speaker: Speaker) -> None:
        # Strict function calling writes null for each argument that the model leaves out.
        self._given = {name: value for name, value in arguments.items() if value is not None}
        self._trusted_results, self._speaker, self._pack = trusted_results, speaker, speaker.pack
        self._quoted_chars = 0

    def write(self, tool: str, rule: ToolRule, template: str) -> Question:
        audible = [name for name in self._given if name not in rule.unspoken]
        template = for_arguments(template, self._given)
        question = self._filled(template, audible) if template else self._default(tool, audible)
        room = _LONGEST_QUESTION + len(template) + min(self._quoted_chars, LONGEST_QUOTATION)
        if len(question.text) > room:
            raise Objection(Denial.UNSPEAKABLE_ARGUMENT, "the arguments are too long to say aloud")
        text, heard = question.text, question.text[: question.last_argument_end]
        for made, meant in self._pack["tools.AGREEMENTS"].items():
            text, heard = text.replace(made, meant), heard.replace(made, meant)
        return Question(text, len(heard))

    def _filled(self, template: str, audible: list[str]) -> Question:
        text, *rest = PLACEHOLDER.split(template)
        names, literals = rest[::2], rest[1::2]
        if uncovered := [loggable(name) for name in audible if name not in names]:
            hint = f"add {{{uncovered[0]}}} to the tool's confirm template, or list it under unspoken"
            raise Objection(Denial.UNSPOKEN_ARGUMENT, hint)
        end = len(text.rstrip("?？ "))
        for at, (name, literal) in enumerate(zip(names, literals, strict=True)):
            is_quoted = is_quotation(text, "".join(literals[at:]))
            value = self._said(name, is_quoted=is_quoted)
            if not is_quoted and self._described(name):
                # The template was written for a number, so the words around a description are mended.
                if terms_of(text, self._speaker.vocabulary).is_in("tools.THINGS", -1):
                    value = self._speaker.say("tools.DESCRIPTION_AFTER_THING", description=value)
                literal = self._pack["tools.AFTER_DESCRIPTION"].get(literal[:1], literal[:1]) + literal[1:]
            # After a quotation, the template's own words have to be heard too.
            end = len(text + value + (literal.rstrip("?？ ") if is_quoted else ""))
            text += value + literal
        return Question(text, end)

    def _default(self, tool: str, audible: list[str]) -> Question:
        phrases = {name: self._pack["tools.FIELD_PHRASES"].get("_".join(key_words(name))) for name in audible}
        plain = "".join(phrase.format(value=self._said(name)) for name, phrase in phrases.items() if phrase)
        named = [self._said(name, with_name=True) for name in audible if not phrases[name]]
        action, details = self._action(tool) + plain, self._speaker.series(named)
        form = "QUESTION_WITH_DETAILS" if details else "QUESTION_WITH_PHRASES" if plain else "QUESTION"
        text = self._speaker.say(f"tools.{form}", action=action, details=details)
        return Question(text, text.rindex(details or action) + len(details or action))

    def _action(self, tool: str) -> str:
        """The tool's name as words, in the pack's own as far as it has them."""
        speaker, verbs = self._speaker, self._pack["tools.VERB_NAMES"]
        verb, *things = words = key_words(tool) or (tool,)
        is_new = action_of_tool(tool, speaker.vocabulary) in _MAKING
        thing = speaker.translated(things, "tools.NEW_THINGS" if is_new else "tools.KNOWN_THINGS")
        thing = thing or speaker.translated(things) or " ".join(things)
        form = "tools.ACTION" if verb in verbs else "tools.UNTRANSLATED_ACTION"
        said = speaker.say(form, verb=verbs.get(verb, verb), thing=thing, name=" ".join(words)).strip()
        return str(verbs.get("_".join(words), said))

    def _described(self, name: str) -> str:
        return describe(self._given[name], name, self._trusted_results, self._speaker)

    def _said(self, name: str, *, with_name: bool = False, is_quoted: bool = False) -> str:
        if (value := self._given.get(name)) is None:
            raise Objection(Denial.INVALID_ARGUMENTS, f"{name} is needed for the confirmation")
        is_quoted = is_quoted and isinstance(value, str)
        try:
            if is_quoted:
                self._quoted_chars += len(value)
                return self._speaker.quotation(value)
            said = self._described(name) or self._speaker.value(value, name)
            return self._speaker.field(name, said) if with_name else said
        except Unspeakable:
            rule, most = (_FOR_QUOTATIONS, LONGEST_QUOTATION) if is_quoted else (_FOR_VALUES, LONGEST_VALUE)
            hint = f"{loggable(name)} is read to the caller, so it must {rule.format(most)}"
            raise Objection(Denial.UNSPEAKABLE_ARGUMENT, hint) from None
