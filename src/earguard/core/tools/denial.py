"""Why a call isn't made."""

import re
from enum import StrEnum

from earguard.core.policy import Policy

# The denials that go back to the model, which can mend the call.
_MENDABLE = (
    "invalid_arguments",
    "value_not_allowed",
    "token_not_allowed",
    "unspeakable_argument",
    "requirement_not_met",
)
# The model chooses names too, and could put someone's number in one.
_PLAIN_NAME = re.compile(r"(?!.*\d{4})[^\W\d][\w.-]{0,63}")


class Denial(StrEnum):
    UNLISTED = "unlisted"
    NOT_OFFERED = "not_offered"
    INVALID_ARGUMENTS = "invalid_arguments"
    INVALID_SCHEMA = "invalid_schema"
    VALUE_NOT_ALLOWED = "value_not_allowed"
    TOKEN_NOT_ALLOWED = "token_not_allowed"
    REQUIREMENT_NOT_MET = "requirement_not_met"
    NO_SESSION = "no_session"
    NOT_ASKED = "not_asked"
    NOT_FROM_CALLER = "not_from_caller"
    UNSPOKEN_ARGUMENT = "unspoken_argument"
    UNSPEAKABLE_ARGUMENT = "unspeakable_argument"


class ToolDenied(Exception):
    """A call that must not be made. No field holds an argument's value.

    `hint` is for the operator's log and `speech` for the caller. If `for_model` is set, the model can mend
    the call, and gets that text as its result.
    """

    def __init__(
        self, tool: str, reason: Denial, hint: str, speech: str, for_model: str | None = None
    ) -> None:
        super().__init__(f"{tool}: {reason}: {hint}")
        self.tool = tool
        self.reason = reason
        self.hint = hint
        self.speech = speech
        self.for_model = for_model


class Objection(Exception):
    """What one check found. `authorize` adds the tool and the language to make it a `ToolDenied`."""

    def __init__(self, reason: Denial, hint: str, speech: str = "", advice: str = "") -> None:
        """With `advice`, the call goes back to the model, which is told that in place of the hint."""
        super().__init__(hint)
        self.reason, self._hint, self._speech = reason, hint, speech
        self._advice = advice or (hint if reason in _MENDABLE else "")

    def denial(self, tool: str, language: str, policy: Policy) -> ToolDenied:
        for_model = f"Error: the call was not made: {self._advice}." if self._advice else None
        speech = self._speech or policy.phrase("tool_refused", language)
        return ToolDenied(loggable(tool), self.reason, self._hint, speech, for_model)


def loggable(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else "unprintable_name"
