"""Short names for texts, so that state can recognise a text without holding it."""

from hashlib import blake2b


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
