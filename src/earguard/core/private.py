"""The base of every value that holds someone's words."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct


class Private(Struct, frozen=True, omit_defaults=True):
    """A frozen struct whose repr shows only the fields in `shown`, since reprs end up in logs."""

    shown: ClassVar[tuple[str, ...]] = ()

    def __rich_repr__(self) -> Iterator[tuple[str, object]]:  # type: ignore[override]
        return ((name, getattr(self, name)) for name in self.shown)

    def __repr__(self) -> str:
        fields = "".join(f"{name}={value!r}, " for name, value in self.__rich_repr__())
        return f"{type(self).__name__}({fields}...)"
