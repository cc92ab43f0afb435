"""Names in Han characters, which have neither capitals nor spaces to show where they end."""

import re
from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import (
    ANY_NAME,
    FULL_NAME,
    GIVEN_NAME,
    SURNAME,
    asks_of_other,
    asks_outright,
    without_other_owners,
)
from earguard.core.pii.kinds.identity.words import after_lead, is_for_log
from earguard.core.pii.kinds.record import Detailed

_HAN = re.compile("[一-鿿]")
_CLAUSE_START = re.compile(r"\A|[ ,.;:?!。、\0]+")
_HAN_CLAUSE = re.compile(r"[\w\0]{1,40}")
_PAUSE_AFTER = "[,。 ]+(?:[0-9\0]|{identity.AFTER_FULL_NAMES})|\0"
_SHORT_ANSWER = 60
_ANY_SURNAME = "{identity.SURNAMES identity.RARE_SURNAMES}"
_GIVEN = "(?!{identity.NOT_NAMES})[一-鿿]"
_DUE = (
    f"(?!{{identity.NOT_NAMES}})(?:[一-鿿]{{1,7}}(?:[·•][一-鿿]{{1,6}})+|{_ANY_SURNAME}(?:{_GIVEN}){{0,3}})"
)
_SHORT_CLAUSE = f"(?:{{identity.SURNAMES}}|{_GIVEN})(?:{_GIVEN}(?![一-鿿])|(?:{_GIVEN}){{2,4}}(?!{_GIVEN}))"
_ALONE = "((?:(?!{identity.REMARKS})[一-鿿]){2,5})[ 。.]*\\Z"
_FAMILIAR = "{identity.FAMILIAR_NAMES}"
_CLOSING = "(?![一-鿿])|{identity.NOT_NAMES identity.TITLES}|{pii.SEPARATORS}{identity.SURNAMES}[一-鿿]"
_IN_PARTS = (
    f"{{identity.SURNAME_WORDS}}(?P<surname>{_ANY_SURNAME})[ ,]?"
    f"(?:{{identity.GIVEN_NAME_CUES}}?(?=(?P=surname))|{{identity.GIVEN_NAME_CUES}}(?P<given>(?:{_GIVEN}){{1,2}}))"
)
# "弓长张" and "芳是芳草的芳" say which character is meant.
_DESCRIPTION = (
    "[ ,、。]*{identity.SPELLING_LEADS}?(?:{identity.CHARACTER_PARTS}(?:的[一-鿿])?"
    "|(?:[一-鿿]是)?(?:(?!的)[一-鿿]){2,5}的(?:那个)?[一-鿿](?![一-鿿]{1}(?![一-鿿])))"
)


def find(context: Context, asked: str, cues: list[tuple[int, str]]) -> Iterator[Detailed]:
    vocabulary, folded = context.vocabulary, context.folded
    plain = without_other_owners(context)
    due = [(cue.end(), FULL_NAME) for cue in vocabulary["identity.NAME_CUES"].finditer(plain)]
    due += [(cue.end(), SURNAME) for cue in vocabulary["identity.SURNAME_CUES"].finditer(folded)]
    for place, part in (*cues, *due):
        start = after_lead(place, context)
        name = _due_at(start, part, context) or _rare_at(start, context)
        if name and (part != ANY_NAME or is_likely(name, context)):
            yield _described(start, name, part, context)
    for single in vocabulary["{identity.SINGLE_NAME_CUES}([一-鿿])"].finditer(folded):
        yield _described(single.start(1), single[1], GIVEN_NAME, context)
    yield from _in_parts(context)
    yield from _opening_clauses(context, asked)
    yield from _among_words(context, asked) if asked else ()
    yield from _after_self(context)
    is_agent = not is_for_log(context) and vocabulary["identity.AGENT_PHRASES"].search(folded)
    for cue in vocabulary["(?:(?P<own>{identity.INTRODUCTIONS})|{identity.MENTIONS})[ ,]?"].finditer(folded):
        if not (is_agent and cue["own"]):
            yield from _introduced(cue, context)
    titles = "identity.TITLES identity.STAFF" if is_for_log(context) else "identity.TITLES"
    for title in vocabulary[titles].finditer(folded):
        yield from _titled(title.start(), context)


def is_likely(name: str, context: Context) -> bool:
    """Whether it is a surname, and then characters that given names are made of."""
    surname = context.vocabulary[_ANY_SURNAME].match(name)
    if not surname or context.vocabulary["identity.NOT_NAMES"].match(name):
        return False
    if context.vocabulary["identity.TITLES identity.STAFF"].search(name):
        return False
    given, characters = name[surname.end() :], context.vocabulary.lists("identity.NAME_CHARACTERS")
    usual = sum(character in characters for character in given)
    is_common = surname[0] in context.words("identity.SURNAMES")
    return 0 < len(given) <= 2 and usual == len(given) and (is_common or usual == 2)


def _opening_clauses(context: Context, asked: str) -> Iterator[Detailed]:
    """An answer, or a name with which a turn opens."""
    vocabulary, folded, is_due = context.vocabulary, context.folded, bool(asked)
    for clause in _CLAUSE_START.finditer(folded):
        start = after_lead(clause.end(), context)
        name = (_due_at(start, asked, context) or _rare_at(start, context)) if is_due else ""
        is_titled = vocabulary["identity.STAFF"].match(folded, start + len(name)) and not asks_of_other(
            context
        )
        if not (name and (is_titled or _is_closed(start + len(name), context) or is_likely(name, context))):
            name = _likely_at(start, context)
            is_announced = vocabulary["identity.AFTER_NAMES"].match(folded, start + len(name))
            is_first = start == after_lead(0, context) and not (context.is_field or asks_of_other(context))
            is_apart = is_first and vocabulary[_PAUSE_AFTER].match(folded, start + len(name))
            name = name if asked or is_announced or is_apart else ""
        if name:
            is_due = False
            yield _described(start, name, asked or FULL_NAME, context)


def whole_answer(context: Context, asked: str) -> Iterator[Detailed]:
    """A few characters that are all of the answer, and no remark. Nothing else shows them to be a name."""
    name = context.vocabulary[_ALONE].match(context.folded, after_lead(0, context))
    if name and asks_outright(context, "identity.ASKS.full_name identity.NAME_TOPICS"):
        yield *name.span(1), context.raw[slice(*name.span(1))], True, asked


def _among_words(context: Context, asked: str) -> Iterator[Detailed]:
    """Names in the middle of an answer, which may run on into any word."""
    folded, end = context.folded, 0
    for surname in context.vocabulary["identity.SURNAMES"].finditer(folded, 0, _SHORT_ANSWER):
        if (start := surname.start()) >= end:
            whole = folded[start : surname.end() + 2]
            if name := _likely_at(start, context) or (whole if is_likely(whole, context) else ""):
                yield (found := _described(start, name, asked, context))
                end = found[1]


def _in_parts(context: Context) -> Iterator[Detailed]:
    """As in 姓单名立群, and 我姓汪汪启东."""
    for cue in context.vocabulary[_IN_PARTS].finditer(context.folded):
        if cue["given"]:
            yield cue.start("surname"), cue.end(), cue["surname"] + cue["given"], False, FULL_NAME
        elif name := _due_at(cue.end(), FULL_NAME, context):
            yield cue.start("surname"), cue.end() + len(name), name, False, FULL_NAME


def _after_self(context: Context) -> Iterator[Detailed]:
    """With no verb: 我王秀兰, 我刘强啊. Two characters could as well be a word."""
    for cue in context.vocabulary["identity.SELF"].finditer(context.folded):
        familiar = context.vocabulary[_FAMILIAR].match(context.folded, cue.end())
        name = familiar[0] if familiar else _likely_at(cue.end(), context)
        is_called = context.vocabulary["identity.AFTER_SELF"].match(context.folded, cue.end() + len(name))
        if name and (is_called or len(name) > 2) and cue.start() <= after_lead(0, context) + 1:
            yield _described(cue.end(), name, FULL_NAME, context)


def _introduced(cue: re.Match[str], context: Context) -> Iterator[Detailed]:
    folded = context.folded
    starts = [after_lead(cue.end(), context) if cue["own"] else cue.end()]
    # 我是三号楼的王芳
    if cue["own"] and (clause := _HAN_CLAUSE.match(folded, cue.end())):
        starts += [
            whose.end()
            for whose in context.vocabulary["identity.BEFORE_NAMES"].finditer(folded, *clause.span())
        ]
    for start in starts:
        name = _likely_at(start, context)
        if not name and cue["own"]:
            name = _due_at(start, FULL_NAME, context)
            name = name if name and _is_whole_name(name, start, context, is_next=start == starts[0]) else ""
        if name:
            yield _described(start, name, FULL_NAME, context)
            return


def _is_whole_name(name: str, start: int, context: Context, *, is_next: bool) -> bool:
    """For a name with a rare character, one that runs on into other words, or a familiar one such as 小王."""
    vocabulary, end = context.vocabulary, start + len(name)
    if vocabulary[_FAMILIAR].fullmatch(name):
        return True
    if name[0] not in context.words("identity.SURNAMES"):
        return False
    if vocabulary["identity.TITLES identity.STAFF"].match(context.folded, end):
        return is_next
    if is_likely(name, context):
        return len(name) > 2 or is_next
    return is_next and _has_usual_character(name, context) and not _HAN.match(context.folded, end)


def _has_usual_character(name: str, context: Context) -> bool:
    return not set(name[1:]).isdisjoint(context.vocabulary.lists("identity.NAME_CHARACTERS"))


def _rare_at(start: int, context: Context) -> str:
    """A whole short clause with no listed surname, such as 扎西顿珠, or that is a word too, such as 高兴."""
    name = context.vocabulary[_SHORT_CLAUSE].match(context.folded, start)
    characters = context.vocabulary.lists("identity.NAME_CHARACTERS", "identity.SOUND_CHARACTERS")
    return name[0] if name and 2 * sum(each in characters for each in name[0]) > len(name[0]) else ""


def _likely_at(start: int, context: Context) -> str:
    if context.vocabulary["identity.NOT_NAMES"].match(context.folded, start):
        return ""
    names = (context.folded[start : start + length] for length in (4, 3, 2))
    fitting = (name for name in names if is_likely(name, context) and _is_closed(start + len(name), context))
    return next(fitting, "")


def _is_closed(end: int, context: Context) -> bool:
    return bool(context.vocabulary[_CLOSING].match(context.folded, end))


def _due_at(start: int, part: str, context: Context) -> str:
    """The name at a place where one is due."""
    vocabulary, folded = context.vocabulary, context.folded
    if part == SURNAME and (surname := vocabulary[f"{_ANY_SURNAME}"].match(folded, start)):
        is_full = is_likely(full := _likely_at(start, context), context)
        return full if is_full else surname[0]
    if familiar := vocabulary[f"{_FAMILIAR}|{{identity.FAMILIAR}}{_GIVEN}(?!{_GIVEN})"].match(folded, start):
        return familiar[0]
    if not (name := vocabulary[_DUE].match(folded, start)):
        return ""
    if title := vocabulary["identity.TITLES identity.STAFF"].search(folded, start + 1, name.end() + 2):
        return folded[start : title.start()]
    surname = vocabulary[_ANY_SURNAME].match(name[0])
    size = len(surname[0]) if surname else 0
    # Many words begin with a rare surname: 成交, 安排.
    is_rare = surname and surname[0] not in context.words("identity.SURNAMES") and size == 1
    if is_rare and name[0][1:] and not _has_usual_character(name[0], context):
        return ""
    if len(name[0]) <= size + 2 or not name[0].isalpha():
        return name[0] if len(name[0]) > size or not _HAN.match(folded, name.end()) else ""
    # It runs on into other words, so only its characters can tell where it ends.
    return next((name[0][:end] for end in (size + 2, size + 1) if is_likely(name[0][:end], context)), "")


def _titled(end: int, context: Context) -> Iterator[Detailed]:
    for start in range(max(0, end - 3), end):
        name = context.folded[start:end]
        if name in context.words("identity.SURNAMES") or is_likely(name, context):
            yield start, end, context.raw[start:end], False, FULL_NAME
            return


def _described(start: int, name: str, part: str, context: Context) -> Detailed:
    """With the descriptions of its characters. One of a character that it lacks shows it to be misheard."""
    end, is_unsure = start + len(name), False
    value = context.raw[start:end]
    while said := context.vocabulary[_DESCRIPTION].match(context.folded, end):
        meant = said[0][-1]
        is_plain = meant in said[0][:-1] or context.vocabulary["identity.CHARACTER_PARTS"].search(said[0])
        if meant not in name and not is_plain:
            break
        end, is_unsure = said.end(), is_unsure or meant not in name
    return start, end, value, is_unsure, part
