"""ElevenLabs Agents, which sends no id of its own, and says some of its tools' arguments aloud."""

from collections.abc import Mapping
from typing import Any

from earguard.core.private import Private
from earguard.core.turns.request import ANY_TOOL
from earguard.gateway.platforms.dialect import Dialect, checked_id, vendor_view

# The system tools that hang up or transfer, and the arguments that somebody hears.
BUILT_IN_TOOLS = {
    "end_call": ("message",),
    "transfer_to_number": ("client_message", "agent_message"),
    "transfer_to_agent": (),
}
# ElevenLabs can add this argument to any tool.
SPOKEN_BEFORE_TOOL = "system__message_to_speak"
# These go by the tools' names alone, since a request from ElevenLabs may bear no other sign of it.
SPOKEN_ARGUMENTS = {**BUILT_IN_TOOLS, ANY_TOOL: (SPOKEN_BEFORE_TOOL,)}

_EXTRA_BODY = "elevenlabs_extra_body"
_SESSION_KEYS = ("session_id", "conversation_id")


class _Body(Private, frozen=True):
    elevenlabs_extra_body: dict[str, Any] | None = None


def recognise(headers: Mapping[str, str], raw: bytes) -> Dialect | None:
    if _EXTRA_BODY.encode() not in raw:
        return None
    if (extra := vendor_view(raw, _Body, "ElevenLabs").elevenlabs_extra_body) is None:
        return None
    ids = (checked_id(extra.get(key), f"{_EXTRA_BODY}.{key}") for key in _SESSION_KEYS)
    # The caller's own device writes the extra body, so it must not outrank the agent's header.
    session_id = checked_id(headers.get("X-Session-Id"), "X-Session-Id") or next(filter(None, ids), "")
    return Dialect(session_id=session_id, vendor_fields=(_EXTRA_BODY,))
