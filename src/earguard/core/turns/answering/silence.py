"""What fills a wait for the model, and when an empty reply is the right one."""

from earguard.core.envelope import TurnEnvelope
from earguard.core.gate import validate_model_output
from earguard.core.policy import Policy
from earguard.core.text.text import read
from earguard.core.text.tokens import key_words
from earguard.core.tools import status_of


def filler(policy: Policy, language: str) -> str:
    """It keeps the space that parts it from the reply, which plain speech would take out."""
    written = policy.phrase("filler", language)
    gated = validate_model_output(written, policy=policy, language=language).speech
    return gated.rstrip() + written[len(written.rstrip()) :]


def may_stay_silent(policy: Policy, live: TurnEnvelope) -> bool:
    """Whether the agent has just skipped its turn, hung up or transferred the call, and nothing failed."""
    if not live.replies:
        return False
    last = live.replies[-1]
    # The outcome of a call that the caller confirmed is always reported.
    if any((rule := policy.tools.get(call.name)) and rule.effect == "irreversible" for call in last.calls):
        return False
    if any(status_of(result.text, languages=policy.languages) == "failed" for result in last.results):
        return False
    names = [read(" ".join(key_words(call.name)), policy.languages) for call in last.calls]
    return any(
        name.vocabulary[shape].fullmatch(name.folded)
        for name in names
        for shape in name.vocabulary.arrays("tools.SILENT_TOOLS")
    )
