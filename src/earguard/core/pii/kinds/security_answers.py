"""The answer to a security question: what is left of a clause without its frame and the question's words."""

import re
from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.record import Detailed
from earguard.core.text.characters import has_han

MAY_BE_ASKED = "{pii.SECURITY_QUESTIONS pii.KNOWN_QUESTIONS pii.FOR_SECURITY}"
# A turn about these must reach the model as it is.
URGENT = "danger.SELF_HARM danger.EMERGENCY danger.WANTS_HUMAN"
_SENTENCE = re.compile(r"[^.?!。]+[.?!。]*")
_ASKS_NOTHING = "pii.MOVING_ON pii.OFFERS"
_PUT = r"\?|{identity.PLEAS pii.PASSWORD_REQUESTS}"
# The stop of "Mrs." ends no clause.
_CLAUSE = r"(?:{pii.SHORT_TITLES}\.|(?! {pii.CLAUSE_JOINTS})[^,.;:!?。、\0])+"
_REMARK = "pii.NO_ANSWERS pii.STALLS"
_FRAMES = "pii.COMMON_WORDS", "pii.GLUE", "pii.ANSWER_FRAMES", "numbers.FILLERS", "numbers.CORRECTIONS"
_HAN_FRAME = "(?:.*{pii.ANSWER_LINKS})?(?:{pii.ANSWER_FRAMES pii.HESITATIONS pii.GUESSES}| )*+"
_HAN_TAIL = "(?:{pii.PASSWORD_TAILS pii.ANSWER_TAILS}| )*\\Z"
_WORD = re.compile(r"[^\W_](?:[\w'&-]|\.(?= ))*")
_SPELLED = re.compile(r"(?<![\w'])(?:\w[ -]){2,}\w(?![\w'])")
_LONGEST_TURN, _MOST_WORDS, _MOST_CHARACTERS = 300, 5, 14
_Place = tuple[int, int]


def is_asked(context: Context) -> bool:
    if context.is_field or not context.asks(MAY_BE_ASKED):
        return False
    vocabulary = context.vocabulary
    is_announced = context.asks("pii.SECURITY_QUESTIONS") and not context.asks("pii.NO_ANNOUNCEMENTS")
    for sentence in _SENTENCE.findall(context.question):
        if vocabulary[_ASKS_NOTHING].search(sentence):
            continue
        is_open = vocabulary["pii.OPEN_QUESTIONS"].search(sentence)
        is_put = is_open or vocabulary[_PUT].search(sentence)
        is_personal = vocabulary["pii.PERSONAL_TOPICS"].search(sentence) and context.asks("pii.FOR_SECURITY")
        if is_put and (is_personal or vocabulary["pii.KNOWN_QUESTIONS"].search(sentence)):
            return True
        if is_announced and (
            is_open or vocabulary["pii.PERSONAL_TOPICS pii.KNOWN_QUESTIONS"].search(sentence)
        ):
            return True
    return False


def answers_in(context: Context) -> list[Detailed]:
    """Where several things could be the answer, all are hidden and it is asked for again."""
    raw = context.raw
    places = list(_candidates(context)) if len(raw) <= _LONGEST_TURN else []
    # Beside a name, "sweet dog" is a remark.
    places = [place for place in places if _is_name(raw[slice(*place)])] or places
    said = [raw[slice(*place)] for place in places]
    spelled = [re.sub("[ -]", "", each).capitalize() for each in said if _SPELLED.fullmatch(each)]
    values = {each.lower(): each for each in reversed(said) if not _SPELLED.fullmatch(each)}
    is_taken_back = places and context.vocabulary["numbers.CORRECTIONS"].search(
        context.folded, places[0][1], places[-1][0]
    )
    value = spelled[-1] if spelled else "".join(said[-1:])
    is_unsure = len(values) > 1 and not is_taken_back
    return [(start, end, value, is_unsure, "") for start, end in places]


def _candidates(context: Context) -> Iterator[_Place]:
    vocabulary = context.vocabulary
    for clause in vocabulary[_CLAUSE].finditer(context.folded):
        if vocabulary[_REMARK].search(clause[0]) or vocabulary[URGENT].search(clause[0].replace("'", "")):
            continue
        place = (_in_han if has_han(clause[0]) else _in_words)(*clause.span(), context)
        # Figures alone are left to the finder of numbers, if one was asked for too.
        if place and not (context.asked and not any(map(str.isalpha, context.raw[slice(*place)]))):
            yield place


def _is_name(said: str) -> bool:
    return said[0].isupper() and said.split()[-1][0].isupper()


def _in_words(start: int, end: int, context: Context) -> _Place | None:
    folded, raw, frames = context.folded, context.raw, context.words(*_FRAMES)
    if spelled := _SPELLED.search(folded, start, end):
        return spelled.span()
    words, echoed = list(_WORD.finditer(folded, start, end)), set(_WORD.findall(context.question))
    has_case = not context.is_in_capitals
    names = [
        word
        for word in words[1:]
        if has_case and raw[word.start()].isupper() and word[0].split("'")[0] != "i"
    ]
    telling = [
        word
        for word in words
        if word in names
        or (word[0] not in frames and word[0] not in echoed)
        or (word[0] in context.words("pii.NAME_OPENINGS") and word is not words[-1])
    ]
    # "A beagle named Biscuit", "we lived on Maple Street".
    links = [word for word in words if word[0] in context.words("pii.ANSWER_LINKS")]
    telling = [word for word in telling if links and word.start() > links[-1].start()] or telling
    if names and telling and raw[telling[0].start()].islower():
        telling = names
    if not telling or (not names and _is_remark(telling, start, context)):
        return None
    within = words[words.index(telling[0]) : words.index(telling[-1]) + 1]
    is_plain = all(word in telling or word[0] in context.words("pii.INSIDE_NAMES") for word in within)
    return (within[0].start(), within[-1].end()) if is_plain and len(within) <= _MOST_WORDS else None


def _is_remark(words: list[re.Match[str]], clause_start: int, context: Context) -> bool:
    """As in "I feel dizzy" and "she passed away", where the words say what somebody does or is."""
    vocabulary, first = context.vocabulary, words[0]
    if vocabulary["{pii.SUBJECTS} "].ending(context.folded, clause_start, first.start()):
        return True
    if vocabulary[" {pii.STAND_INS}"].match(context.folded, words[-1].end()):
        return True
    return all(word[0] in context.words("pii.REACTIONS", "pii.COMMON_WORDS") for word in words)


def _in_han(start: int, end: int, context: Context) -> _Place | None:
    vocabulary, folded = context.vocabulary, context.folded
    frame = vocabulary[_HAN_FRAME].match(folded, start, end)
    start = frame.end() if frame else start
    tail = vocabulary[_HAN_TAIL].search(folded, start, end)
    said = folded[start : tail.start() if tail else end]
    is_remark = said in context.question or vocabulary["pii.PASSWORD_REMARKS"].search(said)
    return None if is_remark or len(said) > _MOST_CHARACTERS else (start, start + len(said))
