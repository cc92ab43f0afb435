"""Words that the application says itself, outside any turn. They pass the gate as a reply does."""

from earguard.core.gate import Gate
from earguard.core.policy import Policy
from earguard.core.turns.session.state import State


def app_speech_gate(policy: Policy, state: State) -> Gate:
    """It sets no limit on length, since no turn is there to offer the rest."""
    speaker = state.speakers.get("")
    language = (speaker and speaker.memory.language) or policy.language
    return Gate(policy, language=language, vault=state.vault, limit=False)
