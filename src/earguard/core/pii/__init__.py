"""Personal data as people say it: finding it, masking it, and keeping it behind tokens."""

from earguard.core.pii.dictation.state import Dictation
from earguard.core.pii.fields.keys import Fields
from earguard.core.pii.find import find_pii
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.kinds.api_keys import KEY_CHARACTER, KEY_OPENING
from earguard.core.pii.masking import mask, mask_for_log
from earguard.core.pii.search import Search
from earguard.core.pii.spans import TOKEN, Span
from earguard.core.pii.vault.entries import Entry, safe_form
from earguard.core.pii.vault.vault import Heard, Hidden, Vault

__all__ = [
    "KEY_CHARACTER",
    "KEY_OPENING",
    "TOKEN",
    "Dictation",
    "Entry",
    "Fields",
    "Heard",
    "Hidden",
    "Kind",
    "Search",
    "Span",
    "Vault",
    "find_pii",
    "mask",
    "mask_for_log",
    "record_of",
    "safe_form",
]
