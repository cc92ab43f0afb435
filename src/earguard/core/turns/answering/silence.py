"""When an empty reply is the right one."""

import re

from earguard.core.envelope import TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.tools import status_of
from earguard.core.tools.words import name_words

_CALL = "(?:the )?(?:phone )?(?:call|caller|conversation|session|chat)"
_PERSON = "to (?:\\w+ )?(?:agent|human|operator|person|representative|number|phone|department)"
# Money is transferred too, so a transfer's name must say that it is the call's.
_ENDS_SPEAKING = re.compile(
    rf"skip turn|stay silent|(?:hang ?up|disconnect)(?: {_CALL})?|(?:end|leave|terminate) {_CALL}"
    rf"|(?:(?:warm|cold) )?(?:transfer|forward|escalate|hand ?off) (?:{_CALL}(?: to .+)?|{_PERSON})"
)


def may_stay_silent(policy: Policy, live: TurnEnvelope) -> bool:
    """Whether the agent has just skipped its turn, hung up or transferred the call, and nothing failed."""
    if not live.replies:
        return False
    last = live.replies[-1]
    # The outcome of a call that the caller confirmed is always reported.
    if any((rule := policy.tools.get(call.name)) and rule.effect == "irreversible" for call in last.calls):
        return False
    if any(status_of(result.text) == "failed" for result in last.results):
        return False
    return any(_ENDS_SPEAKING.fullmatch(" ".join(name_words(call.name))) for call in last.calls)
