"""The streaming output gate: every word that earguard emits passes through it first."""

from earguard.core.gate.checks.human import doubt_of
from earguard.core.gate.checks.markup import without_markup
from earguard.core.gate.deeds import Deeds
from earguard.core.gate.gate import Gate, Outcome, validate_model_output
from earguard.core.gate.wording import gap_after

__all__ = ["Deeds", "Gate", "Outcome", "doubt_of", "gap_after", "validate_model_output", "without_markup"]
