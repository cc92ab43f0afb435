"""The streaming output gate: every word that earguard emits passes through it first."""

from earguard.core.gate.gate import Gate, Outcome, validate_model_output

__all__ = ["Gate", "Outcome", "validate_model_output"]
