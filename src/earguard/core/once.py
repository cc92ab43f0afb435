"""Keeping what is compiled from a thing with that thing, so that no cache outlives it."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

_Built = TypeVar("_Built")


class BuildsOnce:
    __slots__ = ()
    # Each subclass provides it.
    _built: dict[object, Any]

    def once(self, build: Callable[[Self], _Built]) -> _Built:
        """`build(self)`, which is kept for as long as this is."""
        kept = self._built
        built: _Built = kept[build] if build in kept else kept.setdefault(build, build(self))
        return built
