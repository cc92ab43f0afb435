"""Turning the words of one run into digits: pairs, hundreds, doubles and self-corrections."""

from earguard.core.text.number_words import (
    CORRECTION,
    COUNTER,
    JOINER,
    NUMBER,
    PAUSE,
    REPEAT,
    SCALE,
    SCALE_JOINERS,
    SOUNDALIKE,
    WRITTEN,
    ZERO,
)

# Role, digits, start, end.
Word = tuple[int, str, int, int]
# Start, end, digits, role: one group, such as "0147" or "triple five". A correction has no digits.
Part = tuple[int, int, str, int]

_NOTHING: Word = (PAUSE, "", 0, 0)
_DIGIT_ROLES = (WRITTEN, NUMBER, ZERO, SOUNDALIKE)
_LONGEST_RESTATEMENT = 20
_LONGEST_AMOUNT = 12
_LONG_RUN = 10
# "Twenty seven" is one number, and "ten seven" two.
TENS = frozenset(f"{digit}0" for digit in range(2, 10))


def parts_of(words: list[Word], text: str) -> list[Part]:
    """The groups of digits that `words`, taken from `text`, say."""
    parts: list[Part] = []
    count = len(words)
    words = [*words, _NOTHING, _NOTHING, _NOTHING]
    index = 0
    while index < count:
        role, digits, start, end = words[index]
        following = words[index + 1][0]
        index += 1
        if role <= NUMBER and following != SCALE and (role == WRITTEN or digits not in TENS):
            parts.append((start, end, digits, role))
        elif role == REPEAT:
            index += following == PAUSE
            if words[index][0] in _DIGIT_ROLES:
                _, repeated, _, end = words[index]
                parts.append((start, end, repeated[0] * int(digits) + repeated[1:], NUMBER))
                index += 1
        elif role <= SCALE:
            part, index = _amount(words, index - 1, text)
            parts.append(part)
        elif role in _DIGIT_ROLES:
            parts.append((start, end, digits, role))
        elif role == COUNTER and parts and parts[-1][2] and (digits or following in (WRITTEN, NUMBER)):
            index += not digits
            parts.append(_counted(parts.pop(), words[index - 1]))
        elif role == CORRECTION:
            parts.append((start, end, "", CORRECTION))
    return parts


def _counted(count: Part, word: Word) -> Part:
    """三个八 and "three eights" are 888. In 13800133个8 only the last written digit is the count."""
    start, _, digits, role = count
    kept, times = ("", digits) if role != WRITTEN and len(digits) == 2 else (digits[:-1], digits[-1])
    return start, word[3], kept + word[1][0] * max(1, int(times)) + word[1][1:], NUMBER


def _amount(words: list[Word], index: int, text: str) -> tuple[Part, int]:
    """One number said by place value, and the index of the word after it."""
    role, digits, start, end = words[index]
    if role == SCALE:
        digits = "1"
    else:
        index += 1
    # `room` is how many closing zeros a later word may fill; `scale` is the largest scale so far.
    room, scale = int(role == NUMBER and digits in TENS), 0
    while len(digits) < _LONGEST_AMOUNT:
        role, value, word_start, word_end = words[index]
        if role == SCALE and len(value) > scale:
            digits, end, room, scale = digits + value, word_end, len(value), len(value)
            index += 1
            continue
        word = text[word_start:word_end]
        joined = word == "-" if room == 1 else word in SCALE_JOINERS
        at = index + joined
        filling = _filling(words, at, room, scale, certain=role == JOINER)
        if not filling:
            break
        index = at + 1 + (filling != words[at][1])
        digits, end = digits[: -len(filling)] + filling, words[index - 1][3]
        room = 0 if filling == words[at][1] == "10" else len(filling) - len(filling.rstrip("0"))
    return (start, end, digits, SCALE if scale > 1 else NUMBER), index


def _filling(words: list[Word], index: int, room: int, scale: int, *, certain: bool) -> str:
    """The digits with which the word at `index` fills an amount's closing zeros, if it does."""
    role, value, _, _ = words[index]
    next_role, next_value, _, _ = words[index + 1]
    # "Twenty to thirty" is a range, except among many more digits.
    if role == SOUNDALIKE and room == 1 and value != "0" and len(words) > _LONG_RUN:
        return value
    if role != NUMBER or value == "0" or len(value) > room or next_role == COUNTER:
        return ""
    if next_role == SCALE:
        if len(value + next_value) <= room:
            return value + next_value
        return value if len(next_value) > scale else ""
    if room == 1 or certain:
        return value
    # "Eight hundred five five five" and "fifty two hundred eighty two" are groups, not sums.
    if len(value) == 1:
        return "" if next_role in (NUMBER, ZERO) else value
    return (
        ""
        if any(word[0] == NUMBER for word in words[index + 2 : index + 3]) and len(words) > _LONG_RUN
        else value
    )


def readings_of(parts: list[Part]) -> list[str]:
    """What the speaker may have meant, likeliest first. There are several only after a self-correction."""
    stretches: list[list[str]] = [[]]
    for _, _, digits, role in parts:
        if role != CORRECTION:
            stretches[-1].append(digits)
        elif stretches[-1]:
            stretches.append([])
    settled, readings = [], ["".join(stretches[0])]
    for stretch in stretches[1:]:
        settled.append(readings[0][:-_LONGEST_RESTATEMENT])
        readings = corrected(readings[0][-_LONGEST_RESTATEMENT:], "".join(stretch))
    return ["".join(settled) + reading for reading in readings] if settled else readings


def corrected(before: str, restated: str) -> list[str]:
    """Each way for `restated` to replace the end of `before`, the closest match first."""

    def likeness(length: int) -> float:
        same = sum(a == b for a, b in zip(before[-length:], restated, strict=False))
        return same - (length - same) / 2 + (length == len(restated)) * length + (length == len(before)) / 4

    lengths = sorted(range(1, min(len(before), len(restated)) + 1), key=likeness, reverse=True)
    return [before[:-length] + restated for length in lengths] + [before + restated]
