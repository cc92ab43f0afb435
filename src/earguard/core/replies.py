"""Why a reply was replaced or cut short, and what the caller hears instead."""

from enum import StrEnum

from earguard.core.policy import Action, Policy
from earguard.core.private import Private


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
    CLAIMS_HUMAN = "claims_human"
    MODERATION = "moderation"
    OFF_LIMITS = "off_limits"
    JUDGE_UNAVAILABLE = "judge_unavailable"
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
_GARBLED: tuple[Action, str] = ("clarify", "garbled")
_FAULT: tuple[Action, str] = ("clarify", "fault")
_WITHHELD: tuple[Action, str] = ("refuse", "withheld")
_FALLBACKS: dict[Reason, tuple[Action, str]] = {
    Reason.INVALID_JSON: _GARBLED,
    Reason.STALE_TURN: _GARBLED,
    Reason.CONTRACT_VIOLATION: _GARBLED,
    Reason.OUTPUT_TOO_LONG: ("clarify", "go_on"),
    Reason.EMPTY_REPLY: _GARBLED,
    Reason.UNCLOSED_TAG: _GARBLED,
    Reason.UPSTREAM_TIMEOUT: ("clarify", "too_slow"),
    Reason.UPSTREAM_ERROR: _RETRY,
    Reason.TOKEN_LIMIT: _GARBLED,
    Reason.CONTENT_FILTER: ("refuse", "filtered"),
    Reason.STORE_ERROR: _FAULT,
    Reason.TOO_MANY_SESSIONS: ("refuse", "busy"),
    Reason.TOO_MANY_CALLS: _GARBLED,
    Reason.INTERNAL_ERROR: _FAULT,
    Reason.CANARY: _WITHHELD,
    Reason.SECRET: _WITHHELD,
    Reason.HIDDEN_INSTRUCTIONS: _WITHHELD,
    Reason.MODERATION: ("refuse", "off_limits"),
    Reason.OFF_LIMITS: ("refuse", "off_limits"),
    Reason.JUDGE_UNAVAILABLE: _RETRY,
    Reason.ASKS_FOR_SECRET: ("refuse", "never_collected"),
    Reason.FALSE_CLAIM: ("speak", "not_done"),
    Reason.CLAIMS_HUMAN: ("speak", "not_human"),
    Reason.TOOL_REFUSED: ("refuse", "tool_refused"),
    Reason.TASK_NOT_ALLOWED: ("refuse", "task_not_allowed"),
    Reason.INPUT_TOO_LONG: ("clarify", "input_too_long"),
}


_NO_POLICY = Policy()


def safe_reply(reason: Reason, language: str, policy: Policy = _NO_POLICY) -> SafeReply:
    action, key = _FALLBACKS[reason]
    return SafeReply(action, policy.phrase(key, language), reason)
