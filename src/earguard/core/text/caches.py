"""Caches for pure readers of text. They keep none of a caller's words."""

import re
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import Any, TypeVar

_SCHEMAS_KEY = re.compile("[a-z][A-Za-z_]{0,79}|")
_MOST_KEYS = 4096
_Result = TypeVar("_Result")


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
