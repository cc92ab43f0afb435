"""Short names for texts, so that state can recognise a text without holding it."""

import re
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache
from hashlib import blake2b, sha256
from typing import Any, TypeVar

from earguard.core.text.characters import fold

_NOT_SPOKEN = re.compile(r"[\W_]+")
_SCHEMAS_KEY = re.compile("[a-z][A-Za-z_]{0,79}|")
_MOST_KEYS = 4096
_Result = TypeVar("_Result")


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def bare(text: str) -> str:
    """Letters and digits alone: what survives when the same speech is transcribed again."""
    return _NOT_SPOKEN.sub("", fold(text))


def cached_for_schemas(read: Callable[..., _Result]) -> Callable[..., _Result]:
    """`lru_cache` for a reader of keys. Only a schema's are kept, since others may be a name or a number."""
    cached = lru_cache(_MOST_KEYS)(read)
    return lambda key, *rest: (cached if _SCHEMAS_KEY.fullmatch(key) else read)(key, *rest)


def cached_by_digest(function: Callable[..., _Result], size: int, texts: int = 1) -> Callable[..., _Result]:
    """`lru_cache` for a pure function whose first arguments are `texts` that mustn't be kept."""
    kept: OrderedDict[tuple[Any, ...], _Result] = OrderedDict()

    def call(*arguments: Any) -> _Result:
        text = arguments[0] if texts == 1 else repr(arguments[:texts])
        key = sha256(text.encode("utf-8", "surrogatepass")).digest(), *arguments[texts:]
        # Each step is atomic, so threads at worst work an answer out twice.
        try:
            kept.move_to_end(key)
            return kept[key]
        except KeyError:
            pass
        kept[key] = result = function(*arguments)
        if len(kept) > size:
            kept.popitem(last=False)
        return result

    return call
