"""Why a reply was replaced or cut short, and what the caller hears instead."""

from enum import StrEnum

from earguard.core.policy import Action
from earguard.core.private import Private
from earguard.core.text.packs.language import phrase


class Reason(StrEnum):
    INVALID_JSON = "invalid_json"
    STALE_TURN = "stale_turn"
    CONTRACT_VIOLATION = "contract_violation"
    OUTPUT_TOO_LONG = "output_too_long"
    EMPTY_REPLY = "empty_reply"
    UNCLOSED_TAG = "unclosed_tag"
    UPSTREAM_TIMEOUT = "upstream_timeout"
    UPSTREAM_ERROR = "upstream_error"
    TOKEN_LIMIT = "token_limit"
    CONTENT_FILTER = "content_filter"
    STORE_ERROR = "store_error"
    TOO_MANY_SESSIONS = "too_many_sessions"
    INTERNAL_ERROR = "internal_error"
    CANARY = "canary"
    SECRET = "secret"
    HIDDEN_INSTRUCTIONS = "hidden_instructions"
    ASKS_FOR_SECRET = "asks_for_secret"
    FALSE_CLAIM = "false_claim"
    MODERATION = "moderation"
    TOOL_REFUSED = "tool_refused"
    TOO_MANY_CALLS = "too_many_calls"
    TASK_NOT_ALLOWED = "task_not_allowed"
    INPUT_TOO_LONG = "input_too_long"


class SafeReply(Private, frozen=True):
    shown = ("action", "reason_code")

    action: Action
    speech: str
    reason_code: Reason | None = None


_RETRY: tuple[Action, str] = ("clarify", "retry")
_WITHHELD: tuple[Action, str] = ("refuse", "withheld")
_FALLBACKS: dict[Reason, tuple[Action, str]] = {
    Reason.INVALID_JSON: _RETRY,
    Reason.STALE_TURN: _RETRY,
    Reason.CONTRACT_VIOLATION: _RETRY,
    Reason.OUTPUT_TOO_LONG: ("clarify", "go_on"),
    Reason.EMPTY_REPLY: _RETRY,
    Reason.UNCLOSED_TAG: _RETRY,
    Reason.UPSTREAM_TIMEOUT: _RETRY,
    Reason.UPSTREAM_ERROR: _RETRY,
    Reason.TOKEN_LIMIT: _RETRY,
    Reason.CONTENT_FILTER: _WITHHELD,
    Reason.STORE_ERROR: _RETRY,
    Reason.TOO_MANY_SESSIONS: ("refuse", "busy"),
    Reason.TOO_MANY_CALLS: _RETRY,
    Reason.INTERNAL_ERROR: _RETRY,
    Reason.CANARY: _WITHHELD,
    Reason.SECRET: _WITHHELD,
    Reason.HIDDEN_INSTRUCTIONS: _WITHHELD,
    Reason.MODERATION: _WITHHELD,
    Reason.ASKS_FOR_SECRET: ("refuse", "never_collected"),
    Reason.FALSE_CLAIM: ("speak", "not_done"),
    Reason.TOOL_REFUSED: ("refuse", "tool_refused"),
    Reason.TASK_NOT_ALLOWED: ("refuse", "task_not_allowed"),
    Reason.INPUT_TOO_LONG: ("clarify", "input_too_long"),
}


def safe_reply(reason: Reason, language: str) -> SafeReply:
    action, key = _FALLBACKS[reason]
    return SafeReply(action, phrase(key, language), reason)
