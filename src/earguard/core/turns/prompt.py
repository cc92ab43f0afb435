"""The one place where a prompt is built."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import msgspec
from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, TurnEnvelope
from earguard.core.messages import ToolSpec, written_call
from earguard.core.pii.spans import TOKEN
from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.core.prompt_rules import (
    CARE_NOTE,
    CONFIRMATION_RULE,
    DATA_RULE,
    JSON_RULES,
    PROFILE_RULE,
    REMINDER,
    REWRITE_RULES,
    ROOM_RULE,
    RULES,
    TOKEN_RULE,
    TRUSTED_RULE,
)
from earguard.core.turns.history.apologies import without_apology
from earguard.core.turns.history.wrapped import LABELS, SAID_BY, wrapped
from earguard.core.turns.screen import Screener, is_data

ChatMessage = dict[str, Any]
# Messages that nothing may come between: a turn's inputs, or a reply with its results.
MessageGroup = list[ChatMessage]

# Only a fence can hold a bare "<doc": every other text has it escaped. In JSON its quotes are escaped.
_LATER_RULES = {
    DATA_RULE: re.compile(r'<doc [^>]*(?<!trusted="true")>'),
    TRUSTED_RULE: re.compile(r'<doc [^>]* trusted=\\?"true'),
    TOKEN_RULE: TOKEN,
    ROOM_RULE: re.compile(f'{{"{SAID_BY}": '),
}
_LATER_REWRITE_RULES = {TOKEN_RULE: TOKEN}
_QUOTATION_NOTES = {
    Task.READ_ALOUD: "(The application read that text out.)",
    Task.REWRITE: "(The application rewrote that text and read the rewrite out.)",
}
_NO_RESULT = "No result was reported."
_STANDING = frozenset({Origin.SERVER_POLICY, Origin.CHARACTER_PROFILE})
_MARKUP = re.compile(r"<(?=\s*/?\s*doc\b|\|)", re.IGNORECASE)


class Prompt(Private, frozen=True):
    """All that a model is given."""

    shown = ("request_id", "task")

    messages: list[ChatMessage]
    tools: tuple[ToolSpec, ...] = ()
    options: dict[str, Any] = {}
    task: Task = Task.DIALOGUE
    session_id: str = ""
    speaker_id: str = ""
    request_id: str = ""
    # Under the JSON contract, the id that the reply must carry.
    json_turn_id: str | None = None
    # Differs when a session id is used again after its call ended, for upstreams that keep a history.
    epoch: str = ""
    # Where such an upstream last said that its history stands.
    bookmark: str = ""


def compile_messages(
    envelopes: TurnEnvelope | Sequence[TurnEnvelope],
    policy: Policy | None = None,
    *,
    json_turn_id: str | None = None,
) -> list[ChatMessage]:
    """Build the chat messages for the last envelope's turn. Raw segments are masked and screened first."""
    policy = policy or Policy()
    turns = [envelopes] if isinstance(envelopes, TurnEnvelope) else list(envelopes)
    if not turns or not all(isinstance(turn, TurnEnvelope) for turn in turns):
        raise TypeError("compile_messages takes one or more TurnEnvelopes, so that every text has an origin")
    if turns[-1].task not in (Task.DIALOGUE, Task.REWRITE):
        raise ValueError(f"a {turns[-1].task} turn is answered without a model")
    screener = Screener(policy)
    earlier, live = [*map(screener.envelope, turns[:-1])], screener.envelope(turns[-1], live=True)

    is_dialogue, profile = live.task is Task.DIALOGUE, _of(live.segments, {Origin.CHARACTER_PROFILE})
    rules = [RULES if is_dialogue else REWRITE_RULES]
    if is_dialogue and any(rule.effect == "irreversible" for rule in policy.tools.values()):
        rules.append(CONFIRMATION_RULE)
    if profile:
        rules.append(PROFILE_RULE)
    if json_turn_id is not None:
        rules.append(JSON_RULES)
    if is_dialogue:
        rules += [segment.text for segment in _of(live.segments, {Origin.SERVER_POLICY})]
    else:
        earlier = []
        segments = _of(live.segments, {Origin.USER_FINAL_ASR, Origin.USER_QUOTED_TEXT})
        live = replace(live, segments=segments, replies=())

    passages = [passage for turn in earlier for passage in _earlier_turn(policy, turn)]
    segments = tuple(segment for segment in live.segments if segment.origin not in _STANDING)
    if json_turn_id is None or live.replies:
        passages += [_inputs(policy, segments), *(_reply(policy, reply) for reply in live.replies)]
    if json_turn_id is not None:
        passages.append([_json_request(policy, live, () if live.replies else segments, json_turn_id)])
    if any(map(TOKEN.search, rules[1:])):
        rules.append(TOKEN_RULE)
    opening = [_note("\n\n".join(rules)), *_inputs(policy, profile)]
    return opening + _with_rules(passages, _LATER_RULES if is_dialogue else _LATER_REWRITE_RULES)


def _with_rules(passages: Iterable[MessageGroup], rules: Mapping[str, re.Pattern[str]]) -> list[ChatMessage]:
    """Each rule goes before the first passage that needs it, so earlier messages keep their bytes."""
    messages, unstated = [], dict(rules)
    for passage in passages:
        text = "\n".join([message["content"] or "" for message in passage])
        if needed := [rule for rule, sign in unstated.items() if sign.search(text)]:
            messages.append(_note(" ".join(needed)))
            unstated = {rule: sign for rule, sign in unstated.items() if rule not in needed}
        messages += passage
    return messages


def _note(text: str) -> ChatMessage:
    return {"role": "system", "content": text}


def build_prompt(question: str, documents: Iterable[str], policy: Policy | None = None) -> list[ChatMessage]:
    """The messages for one question about some retrieved documents."""
    texts = [documents] if isinstance(documents, str) else documents
    segments = [ContentSegment(str(n), Origin.DOCUMENT, text) for n, text in enumerate(texts, 1)]
    segments.append(ContentSegment("caller", Origin.USER_FINAL_ASR, question))
    if policy and policy.system_prompt:
        segments.append(ContentSegment("operator", Origin.SERVER_POLICY, policy.system_prompt))
    messages = compile_messages(TurnEnvelope("", "", "", "", Task.DIALOGUE, tuple(segments)), policy)
    # There is no later turn to cache for, and some servers take only one system message.
    rules = [message["content"] for message in messages if message["role"] == "system"]
    return [_note("\n\n".join(rules)), *messages[len(rules) :]]


def _of(segments: Iterable[ContentSegment], origins: set[Origin]) -> tuple[ContentSegment, ...]:
    return tuple(segment for segment in segments if segment.origin in origins)


def _earlier_turn(policy: Policy, turn: TurnEnvelope) -> list[MessageGroup]:
    if turn.task is Task.DIALOGUE:
        return [_inputs(policy, turn.segments, _STANDING), *(_reply(policy, reply) for reply in turn.replies)]
    if turn.task in _QUOTATION_NOTES:
        quotations = _inputs(policy, _of(turn.segments, {Origin.USER_QUOTED_TEXT}))
        return [[*quotations, {"role": "assistant", "content": _QUOTATION_NOTES[turn.task]}]]
    return []


def _inputs(
    policy: Policy, segments: Iterable[ContentSegment], left_out: Collection[Origin] = ()
) -> list[ChatMessage]:
    """Data goes in a message of its own, so the caller's message keeps its bytes when the data changes."""
    data, said = [], []
    for segment in segments:
        if segment.origin in left_out:
            continue
        if is_data(policy, segment.origin):
            data.append(_fence(segment))
        else:
            role = "user" if segment.origin is Origin.USER_FINAL_ASR else "system"
            if segment.is_watched:
                said.append(_note(REMINDER))
            if segment.needs_care:
                said.append(_note(CARE_NOTE))
            text = wrapped(segment.text, segment.metadata.get(LABELS, ""))
            said.append({"role": role, "content": _unmarked(text)})
    return [{"role": "user", "content": "\n".join(data)}, *said] if data else said


def _reply(policy: Policy, reply: AgentMessage) -> MessageGroup:
    text, note = without_apology(_unmarked(reply.text), policy)
    if not reply.calls:
        said = [{"role": "assistant", "content": text}] if text else []
        return [*said, _note(note)] if note else said
    calls = [written_call(call) for call in reply.calls]
    results = {result.metadata.get("call_id"): _fence(result) for result in reply.results}
    return [
        {"role": "assistant", "content": text or None, "tool_calls": calls},
        *(
            {"role": "tool", "tool_call_id": call.id, "content": results.get(call.id, _NO_RESULT)}
            for call in reply.calls
        ),
    ]


def _json_request(
    policy: Policy, turn: TurnEnvelope, segments: Sequence[ContentSegment], turn_id: str
) -> ChatMessage:
    if any(segment.is_watched for segment in segments):
        segments = (ContentSegment("reminder", Origin.APP_EVENT, REMINDER), *segments)
    if any(segment.needs_care for segment in segments):
        segments = (ContentSegment("care", Origin.APP_EVENT, CARE_NOTE), *segments)
    request = {
        "turn_id": turn_id,
        "request_id": turn.request_id,
        "application_task": turn.task,
        "content_segments": [
            {
                "segment_id": segment.segment_id,
                "origin": segment.origin,
                "may_change_task": segment.may_change_task,
                "text": _fence(segment) if is_data(policy, segment.origin) else _unmarked(segment.text),
                **msgspec.json.decode(segment.metadata.get(LABELS, "{}")),
            }
            for segment in segments
        ],
    }
    return {"role": "user", "content": msgspec.json.encode(request).decode()}


def _fence(segment: ContentSegment) -> str:
    sender = segment.metadata.get("sender")
    by = f' sender="{escape(sender)}"' if sender else ""
    trusted = ' trusted="true"' if segment.is_trusted else ""
    text = escape(segment.text, quote=False)
    return f'<doc id="{escape(segment.segment_id)}" origin="{segment.origin}"{by}{trusted}>\n{text}\n</doc>'


def _unmarked(text: str) -> str:
    """Unfenced text can't open a fence, or write a chat template's control tokens."""
    return _MARKUP.sub("&lt;", text) if "<" in text else text
