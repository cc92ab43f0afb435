"""Short names for texts, so that state can recognise a text without holding it."""

import re
from hashlib import blake2b

from earguard.core.text.characters import fold

_NOT_SPOKEN = re.compile(r"[\W_]+")


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def bare(text: str) -> str:
    """Letters and digits alone: what survives when the same speech is transcribed again."""
    return _NOT_SPOKEN.sub("", fold(text))
