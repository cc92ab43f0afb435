"""Whether a call only completes a record that a confirmed call has just made, as a seat does a new flight."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from earguard.core.envelope import AgentMessage, Origin, ToolCall
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import is_named
from earguard.core.tools.arguments import Arguments, decoded, leaves
from earguard.core.tools.consent.answers import is_consent
from earguard.core.tools.permission.exchanges import Conversation
from earguard.core.tools.status import status_of

# A choice such as "window" or "extra_legroom", which can't be a name, an address or an account.
_CHOICE = re.compile(r"[a-z_]{1,24}")


def is_addition(tool: str, arguments: Arguments, talk: Conversation) -> bool:
    """Such a call counts as asked for. It still gets its question, and `from_caller` still applies."""
    if talk.policy.tools[tool].asked_by or not talk.terms(" ".join(key_words(tool))).ends("asking.ADDING"):
        return False
    if any(talk.vocabulary.words("tools.MONEY_NAMES") & set(key_words(name)) for name in arguments):
        return False
    ids = [name for name in arguments if is_named(name, "ID_NAMES", talk.vocabulary)]
    others = list(leaves([value for name, value in arguments.items() if name not in ids]))
    texts = {value for value in others if isinstance(value, str) and not _CHOICE.fullmatch(value)}
    named = {value for name in ids for value in leaves(arguments[name]) if isinstance(value, str)}
    return any(named & made and texts <= confirmed for confirmed, made in _just_made(talk))


def _just_made(talk: Conversation) -> list[tuple[set[Any], set[Any]]]:
    """Each write since the caller last said more than yes: its arguments, and its result's new values."""
    writes: list[tuple[set[Any], set[Any]]] = []
    earlier = ""
    for exchange in talk.exchanges:
        if writes and not is_consent(exchange.caller, exchange.agent, languages=talk.languages):
            writes = []
        earlier += "".join(segment.text for segment in exchange.envelope.segments)
        for call, result in _results(exchange.envelope.replies):
            earlier += call.arguments
            rule = talk.policy.tools.get(call.name)
            is_write = rule and rule.effect == "irreversible"
            if is_write and status_of(result, languages=talk.languages) == "succeeded":
                made = {value for value in leaves(decoded(result)) if str(value) not in earlier}
                writes.append((set(leaves(decoded(call.arguments))), made))
            earlier += result
    return writes


def _results(replies: Sequence[AgentMessage]) -> Iterator[tuple[ToolCall, str]]:
    for reply in replies:
        calls = {call.id: call for call in reply.calls}
        for result in reply.results:
            if result.origin is Origin.TOOL_RESULT and (
                call := calls.get(result.metadata.get("call_id", ""))
            ):
                yield call, result.text
