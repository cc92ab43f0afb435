"""Word lists and patterns are built on first use. A server uses them before a caller can."""

from earguard.core.envelope import Origin
from earguard.core.gate import validate_model_output
from earguard.core.messages import Message
from earguard.core.policy import Policy
from earguard.core.routing.verdicts.assessment import is_injection
from earguard.core.text.packs.language import language
from earguard.core.tools import is_consent
from earguard.core.turns.effects import Ask
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State
from earguard.core.turns.step import step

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
_ASKED = f"Are you a person? {_VALUES}"
_MARKUP = "*hm* OK. (hm) OK, *sighs* so :) `a`."
_CLAIMS = "It was paid yesterday. It has been cancelled. Done."


def warm_up(policy: Policy) -> None:
    """Take a turn in each language, on a state that is thrown away. No model, tool or audit hears of it."""
    for code in policy.languages:
        sentences = (text for name, text in language(code).entries.items() if name.startswith("phrases."))
        text = f"{' '.join(sentences)} {_VALUES}"
        for origin in Origin:
            is_injection(text, origin, languages=policy.languages)
        is_consent(text[:20], text, languages=policy.languages)
        request = Request((Message("system", text), Message("user", _ASKED)), ticket="warm-up")
        for effect in step(policy.for_dry_run(), State(), request, 0)[1]:
            if isinstance(effect, Ask):
                effect.gate.feed(f"{_MARKUP} {_REPLIES[0]} {_CLAIMS}")
    for reply in _REPLIES:
        validate_model_output(reply, policy=policy)
