"""Personal data as people say it: finding it, masking it, and keeping it behind tokens."""

from earguard.core.pii.dictation import Dictation
from earguard.core.pii.entries import Entry
from earguard.core.pii.find import find_pii
from earguard.core.pii.kinds import TOKEN, Kind, Span
from earguard.core.pii.masking import mask, mask_for_log
from earguard.core.pii.vault import Heard, Hidden, Vault, safe_form

__all__ = [
    "TOKEN",
    "Dictation",
    "Entry",
    "Heard",
    "Hidden",
    "Kind",
    "Span",
    "Vault",
    "find_pii",
    "mask",
    "mask_for_log",
    "safe_form",
]
