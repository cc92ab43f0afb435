"""What a server's refusals teach about the requests that it takes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from earguard.core.turns.prompt import ChatMessage
from earguard.upstream.openai.reasoning import (
    CARRIED_FIELDS,
    with_every_reasoning_field,
    with_every_signature,
)
from earguard.upstream.openai.refusals import Refusal
from earguard.upstream.roles import alternating

# A reply can do without these. Where a refusal names several, the first goes.
_DISPENSABLE = (
    "top_p", "temperature", "frequency_penalty", "presence_penalty", "seed", "stop", "max_tokens",
    "max_completion_tokens", "reasoning_effort", "parallel_tool_calls", "tool_choice", "response_format",
    "stream_options",
)  # fmt: skip
_EFFORTS = ("none", "minimal", "low")
_MOST_KEPT = 256


class Lesson(NamedTuple):
    change: Literal["rename", "set", "drop", "alternate", "fill", "strip", "unsign", "sign"]
    field: str
    # The refused value's repr: one client's bad value mustn't cost every other client the parameter.
    value: str = ""
    to: str = ""

    def __str__(self) -> str:
        return {
            "rename": f"{self.field!r} is now sent as {self.to!r}",
            "set": f"{self.field!r} is now set to {self.to!r}",
            "drop": f"that value of {self.field!r} is now left out",
            "alternate": "the roles in 'messages' now alternate",
            "fill": f"every assistant message now has {self.field!r}",
            "strip": f"{self.field!r} is not sent back",
            "unsign": f"each {self.field!r} in this request is replaced by the placeholder",
            "sign": f"a call with no {self.field!r} now gets the placeholder",
        }[self.change]


ALTERNATE = Lesson("alternate", "messages")
FILL_REASONING = Lesson("fill", "reasoning_content")
_SIGN = Lesson("sign", "thought_signature")
_UNSIGN = Lesson("unsign", "thought_signature")

# A model's name, and whether it is offered tools: some parameters are refused only beside them.
Subject = tuple[str, bool]


class Lessons:
    """Bounded, since clients choose the models' names and the values."""

    def __init__(self) -> None:
        self._kept: list[tuple[Subject, Lesson]] = []

    def about(self, subject: Subject) -> list[Lesson]:
        return [lesson for about, lesson in self._kept if about == subject]

    def keep(self, subject: Subject, tried: Sequence[tuple[Refusal, Lesson]]) -> None:
        """The server has accepted a request after these changes. Keep those that hold for every caller."""
        for at, (refusal, lesson) in enumerate(tried):
            helped = not any(later.repeats(refusal) for later, _ in tried[at + 1 :])
            if helped and _is_about_model(refusal, lesson) and (subject, lesson) not in self._kept:
                self._kept = [*self._kept, (subject, lesson)][-_MOST_KEPT:]


def _is_about_model(refusal: Refusal, lesson: Lesson) -> bool:
    """Leaving a thing out also mends a bad or spoilt one, which is one request's trouble."""
    return refusal.is_about_support if lesson.change in ("drop", "strip") else lesson != _UNSIGN


def apply(
    lessons: Iterable[Lesson], body: dict[str, Any], fixed: Mapping[str, object], reasoning_tokens: int
) -> None:
    """In the order in which they were learnt, since each was learnt from what the earlier ones left.

    The effort is settled first, because the limit on tokens depends on it.
    """
    for change, field, value, to in sorted(lessons, key=lambda lesson: lesson.field != "reasoning_effort"):
        is_refused = repr(body.get(field)) == value
        if change == "rename" and field in body:
            limit = body.pop(field)
            may_think = fixed.get("reasoning_effort", body.get("reasoning_effort")) != "none"
            # The client's limit was meant for speech, and this one counts reasoning too.
            if to == "max_completion_tokens" and may_think and isinstance(limit, int):
                limit += reasoning_tokens
            body.setdefault(to, limit)
        elif change == "set" and is_refused:
            body[field] = to
        elif change == "drop" and is_refused:
            del body[field]
        elif change == "alternate":
            body["messages"] = alternating(body["messages"])
        elif change == "fill":
            body["messages"] = with_every_reasoning_field(body["messages"])
        elif change == "strip":
            body["messages"] = [_without(message, field) for message in body["messages"]]
        elif change == "sign":
            body["messages"] = with_every_signature(body["messages"])
        elif change == "unsign":
            body["messages"] = with_every_signature([*map(_unsigned, body["messages"])])


def lessons_in(refusal: Refusal, body: dict[str, Any], fixed: Collection[str]) -> Iterator[Lesson]:
    """What might make `body` acceptable, likeliest first. The `fixed` fields are the operator's choice."""
    if not refusal.is_about_request or refusal.is_about_length:
        return
    yield from _about_messages(refusal, body["messages"])
    if refusal.status < 500:
        yield from (lesson for lesson in _about_parameters(refusal, body) if lesson.field not in fixed)


def _about_messages(refusal: Refusal, messages: list[ChatMessage]) -> Iterator[Lesson]:
    if refusal.says("thought.?signature"):
        yield _SIGN if refusal.says("missing") else _UNSIGN
    if refusal.says("must alternate|successive user|first message must"):
        yield ALTERNATE
    if refusal.names("reasoning_content") and refusal.says("passed back|missing|required"):
        yield FILL_REASONING
        return
    for field in CARRIED_FIELDS:
        if refusal.names(field) and any(field in message for message in messages):
            yield Lesson("strip", field)


def _about_parameters(refusal: Refusal, body: dict[str, Any]) -> Iterator[Lesson]:
    effort = repr(body.get("reasoning_effort"))
    if refusal.says("set reasoning_effort to .none"):
        yield Lesson("set", "reasoning_effort", effort, "none")
    sent = [field for field in _DISPENSABLE if field in body]
    blamed = refusal.blamed([*sent, "messages", "tools"])
    # Gemini and Ollama name the feature, not the parameter.
    if refusal.says("penalty is not enabled"):
        blamed += [field for field in sent if field.endswith("_penalty")]
    if refusal.says("not support thinking"):
        blamed.append("reasoning_effort")
    for field in (field for field in sent if field in blamed):
        if field == "max_tokens" and refusal.says("use .max_completion_tokens"):
            yield Lesson("rename", field, to="max_completion_tokens")
        elif field == "max_completion_tokens" and refusal.says("unrecognized|unknown|not permitted"):
            yield Lesson("rename", field, to="max_tokens")
        elif field == "reasoning_effort" and body[field] in _EFFORTS:
            # Left out, it would be the model's default, which is slower than the least that it offers.
            higher = _EFFORTS[_EFFORTS.index(body[field]) + 1 :]
            yield from (Lesson("set", field, effort, level) for level in higher if refusal.names(level))
        if (field, body[field]) != ("tool_choice", "none"):
            yield Lesson("drop", field, repr(body[field]))


def _without(fields: dict[str, Any], unwanted: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name != unwanted}


def _unsigned(message: ChatMessage) -> ChatMessage:
    calls = [_without(call, "extra_content") for call in message.get("tool_calls", ())]
    return {**message, "tool_calls": calls} if calls else message
