"""The record of a kind that a policy defines."""

from dataclasses import replace
from functools import lru_cache

from earguard.core.pii.kinds.record import KindRecord, Letters, figures_of
from earguard.core.policy import CustomKind
from earguard.core.text.matching.matcher import Matcher

_LONGEST = 64


def own_record(name: str, own: CustomKind) -> KindRecord:
    return _record(name, own.min_digits, own.max_digits, own.pattern)


@lru_cache(maxsize=256)
def _record(name: str, fewest: int, most: int, pattern: str | None) -> KindRecord:
    record = KindRecord(
        name=name,
        lengths=range(fewest, most + 1),
        letters=Letters.CODE,
        full_length=lambda value: most + len(value) - len(figures_of(value)),
        may_be_finished=lambda value: len(figures_of(value)) >= fewest,
        is_complete=lambda value: len(value) >= fewest,
    )
    if not pattern:
        return record
    shape = Matcher(f"(?i:{pattern})")

    def laid_out(value: str) -> str:
        written = ""
        for character in value.replace("-", "").replace(" ", ""):
            options = (written + joint + character for joint in ("", "-", " "))
            written = next((each for each in options if shape.could_match(each) or each in shape), "")
            if not written:
                return value
        return written

    def fits(value: str) -> bool:
        return laid_out(value) in shape

    return replace(
        record,
        shape=f".{{1,{_LONGEST}}}",
        checksum=fits,
        laid_out=laid_out,
        full_length=lambda value: _LONGEST if shape.could_match(laid_out(value)) else len(value),
        may_be_finished=fits,
        is_complete=fits,
    )
