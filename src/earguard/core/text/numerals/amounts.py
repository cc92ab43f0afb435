"""Turning a row of number words into quantities: pairs, hundreds, doubles and counted digits."""

from msgspec import Struct

from earguard.core.text.numerals.words import (
    CORRECTION,
    COUNTER,
    JOINER,
    NUMBER,
    PAUSE,
    REPEAT,
    SCALE,
    SOUNDALIKE,
    WRITTEN,
    ZERO,
    NumberWords,
    Role,
)


class NumberWord(Struct, gc=False):
    start: int
    end: int
    text: str
    role: Role
    digits: str


class Part(Struct, gc=False, order=True):
    """One quantity or group of digits, such as "0147", "two hundred" or "triple five".

    A correction ("sorry") is a part with no digits.
    """

    start: int
    end: int
    digits: str
    role: Role


_NOTHING = NumberWord(0, 0, "", PAUSE, "")
_DIGIT_ROLES = (WRITTEN, NUMBER, ZERO, SOUNDALIKE)
_LONGEST_AMOUNT = 12
# Among more words than this, somebody is dictating and not naming an amount.
_LONG_RUN = 7
_LOOK_AHEAD = 3


def parts_of(words: list[NumberWord], known: NumberWords) -> list[Part]:
    parts: list[Part] = []
    count, index = len(words), 0
    words = [*words, *[_NOTHING] * _LOOK_AHEAD]
    while index < count:
        word, following = words[index], words[index + 1]
        role, digits = word.role, word.digits
        index += 1
        is_scaled = following.role is SCALE and len(digits) < _LONGEST_AMOUNT and digits[:1] != "0"
        is_round = role is NUMBER and len(digits) > 1 and _room_after(word, known)
        if role is SCALE or is_round or (is_scaled and role <= NUMBER):
            part, index = _amount(words, index - 1, known)
            parts.append(part)
        elif role in _DIGIT_ROLES or role == CORRECTION:
            parts.append(Part(word.start, word.end, digits, role))
        elif role == REPEAT:
            index += following.role == PAUSE
            if words[index].role in _DIGIT_ROLES:
                parts.append(_repeated(word.start, "", int(digits), words[index]))
                index += 1
        elif role == COUNTER and parts and parts[-1].digits and (digits or following.role <= NUMBER):
            index += not digits
            parts.append(_counted(parts.pop(), words[index - 1]))
    return parts


def _repeated(start: int, kept: str, times: int, word: NumberWord) -> Part:
    return Part(start, word.end, kept + word.digits[0] * max(1, times) + word.digits[1:], NUMBER)


def _counted(count: Part, word: NumberWord) -> Part:
    """三个八 and "three eights" are 888. In 13800133个8 only the last written digit is the count."""
    size = 2 if count.role != WRITTEN and len(count.digits) == 2 else 1
    return _repeated(count.start, count.digits[:-size], int(count.digits[-size:]), word)


def _room_after(word: NumberWord, known: NumberWords) -> int:
    """How many closing zeros of a number word the next may fill: "twenty seven", but not "ten seven"."""
    if word.digits[-1] != "0" or word.role != NUMBER or word.digits == "0" or word.text in known.complete:
        return 0
    return len(word.digits) - len(word.digits.rstrip("0"))


def _amount(words: list[NumberWord], index: int, known: NumberWords) -> tuple[Part, int]:
    """One number said by place value, and the index of the word after it."""
    first = words[index]
    index += first.role != SCALE
    # The amount is the sum of `terms`: values, each with how many of its closing zeros may yet be filled.
    # `scales` has the zeros of each scale word so far.
    terms = [(1, 0) if first.role == SCALE else (int(first.digits), _room_after(first, known))]
    scales: list[int] = []
    while terms[0][0] < 10 ** (_LONGEST_AMOUNT - 1):
        word, room = words[index], terms[-1][1]
        if word.role == SCALE:
            zeros = len(word.digits)
            larger = [term for term in terms if term[0] >= 10**zeros]
            scaled = sum(value for value, _ in terms[len(larger) :]) * 10**zeros
            if not scaled or (larger and scaled >= 10 ** larger[-1][1]):
                break
            terms, scales = [*larger, (scaled, zeros)], [*scales, zeros]
            index += 1
            continue
        previous = words[index - 1].text
        is_joined = word.text in (known.tens_joiners if room == 1 else known.scale_joiners)
        lacks_joiner = previous in known.joined_tens and not is_joined
        if lacks_joiner or not _fills(words, index, is_joined, room, scales):
            break
        word = words[index + is_joined]
        index += is_joined + 1
        # 一百五 is 150. A scale with no digit before it isn't shortened: 万一 means "in case".
        is_last = len(word.digits) == 1 and words[index].role != SCALE and first.role != SCALE
        shift = room - 1 if is_last and previous in known.shortened_scales and not is_joined else 0
        terms.append((int(word.digits) * 10**shift, _room_after(word, known)))
    role = SCALE if max(scales, default=0) > 1 else NUMBER
    return Part(first.start, words[index - 1].end, str(sum(value for value, _ in terms)), role), index


def _fills(words: list[NumberWord], index: int, is_joined: bool, room: int, scales: list[int]) -> bool:
    """Whether the word at `index`, or after the joiner there, goes into the closing zeros of an amount."""
    word, following, later = words[index + is_joined : index + is_joined + _LOOK_AHEAD]
    digits, is_dictation = word.digits, len(words) - _LOOK_AHEAD > _LONG_RUN
    # "Twenty to thirty" is a range, except among many more digits.
    if word.role == SOUNDALIKE:
        return room == 1 and digits != "0" and is_dictation
    if word.role != NUMBER or digits == "0" or len(digits) > room or following.role == COUNTER:
        return False
    if following.role == SCALE:
        zeros = len(following.digits)
        # The five of "two million forty five thousand" belongs to the forty, whose room the scale overruns.
        is_larger = zeros not in scales and (zeros > room or all(zeros > s for s in scales[-1:]))
        return len(digits) + zeros <= room or is_larger
    if room == 1 or words[index].role == JOINER:
        return True
    # "Eight hundred five five five" and "fifty two hundred eighty two" are groups, not sums.
    follows_scale = words[index - 1].role == SCALE
    if len(digits) == 1:
        return following.role not in (NUMBER, ZERO) or (len(following.digits) > 1 and not follows_scale)
    return not (follows_scale and len(digits) == 2 and later.role == NUMBER and is_dictation)
