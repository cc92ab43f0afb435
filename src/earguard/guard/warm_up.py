"""Word lists and patterns are built on first use. The gateway and adapters use them before a caller can."""

import json
from collections import deque
from contextlib import suppress

from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.gate import validate_model_output
from earguard.core.messages import Message, ToolSpec
from earguard.core.pii import find_pii
from earguard.core.policy import Policy, ToolRule
from earguard.core.reasons import reasons
from earguard.core.routing.verdicts.assessment import is_injection
from earguard.core.text.packs.language import language
from earguard.core.tools import ToolDenied, authorize, is_consent
from earguard.core.tools.permission.exchanges import Conversation
from earguard.core.tools.readback.coverage import coverages
from earguard.core.turns.effects import Ask
from earguard.core.turns.request import Request
from earguard.core.turns.screen import Screener
from earguard.core.turns.session.state import State
from earguard.core.turns.step import step
from earguard.data import read_weights, weight_tables

_VALUES = "+1 202 555 0100, 4111 1111 1111 1111, jo@example.com"
# A pattern holds every language's words, so replies in one language build them for all.
_REPLIES = (
    f"For {_VALUES} I have [PHONE_1] and [CARD].",
    "Please tell me your card number.",
    "Can you confirm your PIN?",
    "Please enter the code on the back.",
    "What is the code?",
    "Your password, please.",
    "Give me your credit card.",
    "They may ask for a PIN. Read it back.",
)
_PROMPT = "A caller may ring 202 555 0199, or come to 9 Main Street. Never ask for a password."
_ASKED = f"Are you a person? {_VALUES}"
_MARKUP = "*hm* OK. (hm) OK, *sighs* so :) `a`."
_CLAIMS = "It was paid yesterday. It has been cancelled. Done."
_TOOL = "cancel_booking"
_RESULT = (
    '{"status": "success", "booking": {"booking_id": "AB12CD", "name": "Jo Park", "date": "2027-03-04", '
    '"time": "14:45", "amount": 20, "phone": "+1-202-555-0100", "message": "Booking found for this caller"}}'
)
_READ_BACK = "That is booking A B one two C D on March 4th, for $20. Shall I cancel it?"

# An app may load the same policy afresh for each call.
_warmed = deque[Policy](maxlen=16)


def warm_up(policy: Policy) -> None:
    """Take a turn in each language, on a state that is thrown away. No model, tool or audit hears of it."""
    if policy in _warmed:
        return
    for code in policy.languages:
        sentences = (text for name, text in language(code).entries.items() if name.startswith("phrases."))
        text = f"{' '.join(sentences)} {_VALUES}"
        for origin in Origin:
            is_injection(text, origin, languages=policy.languages)
        is_consent(text[:20], text, languages=policy.languages)
        validate_model_output(text, policy=policy, language=code)
        messages = Message("system", f"{_PROMPT} {text}"), Message("user", _ASKED)
        request = Request(messages, ticket="warm-up")
        for effect in step(policy.for_dry_run(), State(), request, 0)[1]:
            if isinstance(effect, Ask):
                effect.gate.feed(f"{_MARKUP} {_REPLIES[0]} {_CLAIMS}")
    for reply in _REPLIES:
        validate_model_output(reply, policy=policy)
    find_pii("It is at 12, or GB29 NWBK", asked="What is your password?", languages=policy.languages)
    reasons()
    for table in weight_tables():
        read_weights(table)
    if policy.tools:
        _call_a_tool(policy)
    _warmed.append(policy)


def _call_a_tool(policy: Policy) -> None:
    """A look-up, a read-back and a yes, and then an irreversible call."""
    policy = replace(policy.for_dry_run(), tools={"find": ToolRule("read"), _TOOL: ToolRule("irreversible")})
    result = ContentSegment("find", Origin.TOOL_RESULT, _RESULT, metadata={"tool": "find", "call_id": "1"})
    replies = AgentMessage("", (ToolCall("1", "find", "{}"),), (result,)), AgentMessage(_READ_BACK)
    turns = []
    for words, answers in (("I'd like to cancel my booking.", replies), ("Yes, please.", ())):
        said = ContentSegment("caller", Origin.USER_FINAL_ASR, words)
        turns.append(
            Screener(policy).envelope(TurnEnvelope("-", "", "", "", Task.DIALOGUE, (said,), 0, answers))
        )
    arguments = {"booking_id": "AB12CD", "date": "2027-03-04", "amount": 20}
    tools: list[ToolSpec] = [{"function": {"name": _TOOL, "parameters": {"type": "object"}}}]
    with suppress(ToolDenied):
        authorize(policy, ToolCall("2", _TOOL, json.dumps(arguments)), turns, tools=tools)
    talk = Conversation(turns, policy, policy.language, 0)
    for coverage in coverages(_READ_BACK, _TOOL, arguments, talk, tools, str):
        coverage.is_agreed_by("Yes, cancel it. How long will the refund take?")
