"""The record of a kind that a policy defines."""

from functools import lru_cache

from earguard.core.pii.kinds.record import KindRecord, Letters, figures_of
from earguard.core.policy import CustomKind
from earguard.core.text.matching.matcher import Matcher


def own_record(name: str, own: CustomKind) -> KindRecord:
    return _record(name, own.min_digits, own.max_digits, own.pattern)


@lru_cache(maxsize=256)
def _record(name: str, fewest: int, most: int, pattern: str | None) -> KindRecord:
    shape = Matcher(f"(?i:{pattern})" if pattern else "(?!)")

    def full_length(value: str) -> int:
        if pattern:
            return most * 2 if shape.could_match(value) else len(value)
        return most + len(value) - len(figures_of(value))

    return KindRecord(
        name=name,
        lengths=range(fewest, most + 1),
        letters=Letters.CODE,
        shape=shape.pattern,
        full_length=full_length,
        may_be_finished=lambda value: value in shape if pattern else len(figures_of(value)) >= fewest,
    )
