"""A firewall for real-time voice agents, in English, Mandarin and Spanish."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from earguard.core.envelope import ContentSegment, Origin, Task, ToolCall, TurnEnvelope
    from earguard.core.gate import validate_model_output
    from earguard.core.pii import Kind, find_pii, mask
    from earguard.core.policy import Policy, ToolRule
    from earguard.core.replies import SafeReply
    from earguard.core.routing.alerts import Alert
    from earguard.core.routing.route import route_task
    from earguard.core.routing.verdicts.assessment import assess, find_alerts, is_injection
    from earguard.core.routing.verdicts.detector import Grade
    from earguard.core.tools import ToolDenied, authorize, is_consent
    from earguard.core.turns.context import Document, Profile, RoomMessage
    from earguard.core.turns.effects import RaisedAlert
    from earguard.core.turns.prompt import build_prompt, compile_messages
    from earguard.guard import Guard, Reply, Session
    from earguard.policy_file import PolicyError, load_policy
    from earguard.upstream.openai import OpenAIUpstream

# Imported on first use, so that `mask` doesn't wait for an HTTP client, nor `--help` for the word lists.
_HOMES = {
    "core.turns.context": ["Document", "Profile", "RoomMessage"],
    "core.envelope": ["ContentSegment", "Origin", "Task", "ToolCall", "TurnEnvelope"],
    "core.gate": ["validate_model_output"],
    "core.pii": ["Kind", "find_pii", "mask"],
    "core.policy": ["Policy", "ToolRule"],
    "core.turns.effects": ["RaisedAlert"],
    "core.turns.prompt": ["build_prompt", "compile_messages"],
    "core.replies": ["SafeReply"],
    "core.routing.alerts": ["Alert"],
    "core.routing.route": ["route_task"],
    "core.routing.verdicts.assessment": ["assess", "find_alerts", "is_injection"],
    "core.routing.verdicts.detector": ["Grade"],
    "core.tools": ["ToolDenied", "authorize", "is_consent"],
    "guard": ["Guard", "Reply", "Session"],
    "policy_file": ["PolicyError", "load_policy"],
    "upstream.openai": ["OpenAIUpstream"],
}
__all__ = [
    "Alert", "ContentSegment", "Document", "Grade", "Guard", "Kind", "OpenAIUpstream", "Origin", "Policy",
    "PolicyError", "Profile", "RaisedAlert", "Reply", "RoomMessage", "SafeReply", "Session", "Task",
    "ToolCall", "ToolDenied", "ToolRule", "TurnEnvelope", "assess", "authorize", "build_prompt",
    "compile_messages", "find_alerts", "find_pii", "is_consent", "is_injection", "load_policy", "mask",
    "route_task", "validate_model_output",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f"earguard.{home}"), name)
                return value
        raise AttributeError(f"module 'earguard' has no attribute {name!r}")
