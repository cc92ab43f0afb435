"""What a speaker meant who took some digits back: "four one eight, sorry, seven"."""

from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.words import CORRECTION

_LONGEST_RESTATEMENT = 20


def readings_of(parts: list[Part]) -> list[str]:
    """What the speaker may have meant, likeliest first. There are several only after a self-correction."""
    stretches: list[list[str]] = [[]]
    for part in parts:
        if part.role != CORRECTION:
            stretches[-1].append(part.digits)
        elif stretches[-1]:
            stretches.append([])
    settled, readings = [], ["".join(stretches[0])]
    for stretch in stretches[1:]:
        settled.append(readings[0][:-_LONGEST_RESTATEMENT])
        readings = corrected(readings[0][-_LONGEST_RESTATEMENT:], "".join(stretch))
    return ["".join(settled) + reading for reading in readings]


def corrected(before: str, restated: str) -> list[str]:
    """Each way for `restated` to replace the end of `before`, the closest match first."""

    def likeness(length: int) -> float:
        same = sum(a == b for a, b in zip(before[-length:], restated, strict=False))
        return same - (length - same) / 2 + (length == len(restated)) * length + (length == len(before)) / 4

    lengths = sorted(range(1, min(len(before), len(restated)) + 1), key=likeness, reverse=True)
    return [before[:-length] + restated for length in lengths] + [before + restated]
