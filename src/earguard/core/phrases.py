"""earguard's own sentences: those of each pack's phrases.toml, unless the policy words them itself."""

import re
from collections.abc import Mapping

from earguard.core.text.packs.language import language, phrase

Phrases = Mapping[str, Mapping[str, str]]

BLANK = re.compile(r"\{(\w+)\}")
BRACE = re.compile("[{}｛｝]")
_TOPIC = "phrases."
# Only `earguard replay` says this, and for the caller.
_NOT_OWN = "yes"
# A policy that words the general sentence, and not a particular one, has the general one said for both.
GENERAL = {
    "too_slow": "retry",
    "garbled": "retry",
    "fault": "retry",
    "filtered": "withheld",
    "off_limits": "withheld",
    "confirm_details": "confirm",
}


def default_phrases(code: str) -> dict[str, str]:
    entries = language(code).entries
    named = {name.removeprefix(_TOPIC): entries[name] for name in entries if name.startswith(_TOPIC)}
    return {name: text for name, text in named.items() if name != _NOT_OWN}


def worded(own: Phrases, name: str, code: str) -> str:
    """A sentence that leads into other words keeps the space after it, which YAML would have dropped."""
    default = phrase(name, code)
    for key in (name, GENERAL.get(name, name)) if own else ():
        if text := own.get(key, {}).get(code):
            return text.strip() + default[len(default.rstrip()) :]
    return default
