"""The permission table: which calls may be made, and what the caller must be asked first."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import msgspec

from earguard.core.envelope import Origin, ToolCall, TurnEnvelope
from earguard.core.languages import language_of, phrase, topic
from earguard.core.messages import ToolSpec
from earguard.core.pii import Vault
from earguard.core.policy import Policy, ToolEffect, ToolRule
from earguard.core.private import Private
from earguard.core.tools.arguments import (
    Arguments,
    check_allowed,
    check_schema,
    leaves,
    parse_arguments,
    reveal,
)
from earguard.core.tools.denial import Denial, Objection, loggable
from earguard.core.tools.mentions import is_mentioned
from earguard.core.tools.provenance import Provenance
from earguard.core.tools.question import Question, build_question
from earguard.core.tools.speaking import Speaker
from earguard.core.tools.status import status_of
from earguard.core.tools.wish import asking_words, is_wished
from earguard.core.tools.words import Words

_NO_VAULT = Vault()


class Authorization(Private, frozen=True):
    """A call that may be released: at once, or after a yes to `question` if it has one.

    `call` holds real values, while `question` keeps their tokens. `key` is the same for the same tool and
    arguments, however the model spelled them.
    """

    shown = ("effect",)

    call: ToolCall
    effect: ToolEffect
    question: str
    last_argument_end: int
    key: str


def offered_tools(policy: Policy, tools: Sequence[ToolSpec]) -> tuple[ToolSpec, ...]:
    """The tools that the model may be told about."""
    return tuple(tool for tool in tools if _name(tool) in policy.tools)


def authorize(
    policy: Policy,
    call: ToolCall,
    envelopes: Sequence[TurnEnvelope],
    *,
    tools: Sequence[ToolSpec] = (),
    vault: Vault = _NO_VAULT,
    language: str = "en",
    now_ms: int = 0,
) -> Authorization:
    """Judge a model's call, given the masked conversation with the live turn last. Raises `ToolDenied`."""
    schemas = {name: tool["function"].get("parameters") for tool in tools if (name := _name(tool))}
    try:
        rule = _rule(policy, call.name, is_offered=not tools or call.name in schemas)
        arguments = parse_arguments(call.arguments)
        real = reveal(arguments, rule, vault, envelopes[-1].speaker_id if envelopes else "")
        check_schema(real, schemas.get(call.name))
        check_allowed(real, rule)
        question = Question("", 0)
        if rule.effect == "irreversible":
            provenance = Provenance(policy, envelopes, schemas, now_ms)
            question = _confirmation(call.name, rule, arguments, envelopes, provenance, language, now_ms)
    except Objection as objection:
        raise objection.denial(call.name, language) from None
    # Written afresh, so that the tool can't read a repeated key differently from the checks.
    released = ToolCall(call.id, call.name, msgspec.json.encode(real).decode())
    key = sha256(msgspec.json.encode([call.name, real], order="sorted")).hexdigest()
    return Authorization(released, rule.effect, question.text, question.last_argument_end, key)


def _name(tool: ToolSpec) -> str | None:
    function: Any = tool.get("function")
    name = function.get("name") if isinstance(function, dict) else None
    return name if isinstance(name, str) else None


def _rule(policy: Policy, tool: str, *, is_offered: bool) -> ToolRule:
    if tool not in policy.tools:
        line = f"{loggable(tool)}: {{effect: irreversible}}"
        raise Objection(
            Denial.UNLISTED, f"to allow it, add `{line}` (or read, or routine) under tools in the policy"
        )
    if not is_offered:
        raise Objection(
            Denial.NOT_OFFERED, f"the policy lists {tool}, but the request's tools don't include it"
        )
    return policy.tools[tool]


def _confirmation(
    tool: str,
    rule: ToolRule,
    arguments: Arguments,
    envelopes: Sequence[TurnEnvelope],
    provenance: Provenance,
    language: str,
    now_ms: int,
) -> Question:
    if not envelopes or not envelopes[-1].session_id:
        raise Objection(Denial.NO_SESSION, "an irreversible tool needs a session id, such as X-Session-Id")
    question = build_question(tool, rule, arguments, provenance.trusted_results, language, now_ms)
    if not provenance.has_untrusted_text:
        return question

    def is_about_call(words: Words) -> bool:
        return any(is_mentioned(value, [words], now_ms) for value in leaves(arguments))

    wording = topic("tools")[language]
    if not is_wished(tool, rule, envelopes, question.text[: question.last_argument_end], is_about_call):
        verbs = asking_words(tool, rule) or [tool]
        verb = next((verb for verb in verbs if language_of(verb, "") == language), verbs[0])
        hint = "untrusted text is in the prompt, and the caller's own words don't match asked_by"
        # "I haven't done that" would be untrue of a call that the model is repeating.
        status = _earlier_status(tool, arguments, envelopes)
        speech = phrase(status, language) if status else wording.NOT_ASKED.format(verb=verb)
        raise Objection(Denial.NOT_ASKED, hint, speech=speech)
    for name in rule.from_caller:
        if not provenance.traces(tool, arguments, name):
            hint = f"{name} came from neither the caller, an offer that they accepted, nor a trusted result"
            spoken_name = wording.ASKED_AS.get(name) or Speaker(language, now_ms).name(name)
            speech = wording.NOT_FROM_CALLER.format(name=spoken_name)
            raise Objection(Denial.NOT_FROM_CALLER, hint, speech=speech)
    return question


def _earlier_status(tool: str, arguments: Arguments, envelopes: Sequence[TurnEnvelope]) -> str | None:
    """What became of this very call, if the conversation shows that it ran."""
    status = None
    for reply in (reply for envelope in envelopes for reply in envelope.replies):
        ids = {call.id for call in reply.calls if call.name == tool and _has_arguments(call, arguments)}
        for result in reply.results:
            if result.origin is Origin.TOOL_RESULT and result.metadata.get("call_id") in ids:
                status = status_of(result.text)
    return status


def _has_arguments(call: ToolCall, arguments: Arguments) -> bool:
    try:
        return parse_arguments(call.arguments) == arguments
    except Objection:
        return False
