"""What can be said with no session state at all."""

from earguard.core.events import Request
from earguard.core.gate import validate_model_output
from earguard.core.languages import language_of, phrase
from earguard.core.policy import Policy


def filler(policy: Policy, language: str) -> str:
    return _gated(policy, "filler", language)


def apology(policy: Policy, request: Request, *, may_have_released: bool) -> str:
    """For a turn that failed outside the model, as when the session store is down."""
    words = next((message.text for message in reversed(request.messages) if message.role == "user"), "")
    after_call = may_have_released or any(message.role == "tool" for message in request.messages[-1:])
    language = language_of(words[: policy.max_segment_chars], policy.language)
    return _gated(policy, "unknown" if after_call else "retry", language)


def _gated(policy: Policy, key: str, language: str) -> str:
    return validate_model_output(phrase(key, language), policy=policy, language=language).speech
