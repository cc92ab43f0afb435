"""Short names for texts, so that state can recognise a text without holding it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Any, TypeVar

from earguard.core.text.characters import fold

_NOT_SPOKEN = re.compile(r"[\W_]+")
_Result = TypeVar("_Result")


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def bare(text: str) -> str:
    """Letters and digits alone: what survives when the same speech is transcribed again."""
    return _NOT_SPOKEN.sub("", fold(text))


@dataclass(unsafe_hash=True, slots=True)
class _Key:
    digest: str
    text: str = field(compare=False)


def cached_by_digest(function: Callable[..., _Result], size: int) -> Callable[..., _Result]:
    """`lru_cache` for a pure function whose first argument is a text that mustn't be kept."""
    cached = lru_cache(size)(lambda key, *others: function(key.text, *others))

    def call(text: str, *others: Any) -> _Result:
        key = _Key(digest(text), text)
        try:
            return cached(key, *others)
        finally:
            key.text = ""

    return call
