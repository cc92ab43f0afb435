"""The gate's checks, in the order in which text passes them."""

from earguard.core.gate.check import Check
from earguard.core.gate.checks.blocked_terms import BlockedTerms
from earguard.core.gate.checks.canaries import Canaries
from earguard.core.gate.checks.claims import Claims
from earguard.core.gate.checks.contract import JsonContract
from earguard.core.gate.checks.help_number import HelpNumber
from earguard.core.gate.checks.human import ClaimsToBeHuman
from earguard.core.gate.checks.keys import Keys
from earguard.core.gate.checks.markup import Markup, MarkupAroundJson
from earguard.core.gate.checks.numbers import Numbers
from earguard.core.gate.checks.placeholders import BarePlaceholders, Placeholders
from earguard.core.gate.checks.plain import PlainSpeech
from earguard.core.gate.checks.recitals import Recitals
from earguard.core.gate.checks.requests import RequestsForSecrets
from earguard.core.gate.checks.spelled_values import SpelledValues
from earguard.core.gate.checks.voice_tags import PutVoiceTagsBack, SetVoiceTagsAside
from earguard.core.gate.checks.written_calls import WrittenCalls

# What removes text comes before what looks for phrases, or a removal could join one unseen.
CHECKS: tuple[type[Check], ...] = (
    MarkupAroundJson,
    JsonContract,
    Markup,
    WrittenCalls,
    PlainSpeech,
    SetVoiceTagsAside,
    Placeholders,
    BarePlaceholders,
    Canaries,
    Keys,
    Recitals,
    SpelledValues,
    Numbers,
    RequestsForSecrets,
    BlockedTerms,
    Claims,
    HelpNumber,
    ClaimsToBeHuman,
    PutVoiceTagsBack,
)
