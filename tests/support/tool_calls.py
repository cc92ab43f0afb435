"""Conversations and calls for testing `authorize` directly."""

import json
from datetime import UTC, datetime

import pytest

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.tools import ToolDenied, authorize

# A Monday.
NOW_MS = int(datetime(2027, 1, 4, 9, tzinfo=UTC).timestamp() * 1000)


def turn(text, *replies, document=None, task=Task.DIALOGUE, speaker="ann", session="s1"):
    segments = [ContentSegment("u", Origin.USER_FINAL_ASR, text)]
    if document:
        segments.append(ContentSegment("d", Origin.DOCUMENT, document))
    messages = tuple(AgentMessage(reply) if isinstance(reply, str) else reply for reply in replies)
    return TurnEnvelope(session, "t", "r", speaker, task, tuple(segments), replies=messages)


def ran(tool, arguments, result):
    text = result if isinstance(result, str) else json.dumps(result)
    segment = ContentSegment("x", Origin.TOOL_RESULT, text, metadata={"tool": tool, "call_id": "c0"})
    return AgentMessage(calls=(ToolCall("c0", tool, json.dumps(arguments)),), results=(segment,))


def allowed(rules, tool, arguments, turns=None, **options):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    call = ToolCall("c1", tool, text)
    return authorize(Policy(tools=rules), call, turns or [turn("Hello")], now_ms=NOW_MS, **options)


def denied(*arguments, **options):
    with pytest.raises(ToolDenied) as caught:
        allowed(*arguments, **options)
    return caught.value
