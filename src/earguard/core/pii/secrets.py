"""Keys, tokens and passwords."""

import re

from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.api_keys import KEY
from earguard.core.pii.spans import BLANK, Span
from earguard.core.pii.words import COMMON_WORDS, either, field_words, keyed, listed, with_plurals
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENERS
from earguard.core.text.numbers import read_folded

_BEARER = re.compile(
    r"(?:bearer|authorization: basic) +((?=[a-z._~+/-]{0,64}[0-9=])[a-z0-9._~+/=-]{8,}+|[a-z._-]{24,}+)"
)
_IN_URL = re.compile(rf"://[^\s:/@]{{0,64}}:([^\s/@{BLANK}]{{1,128}})@")

_PASSWORD_CUE = either(listed("PASSWORD_CUES"))
_KEY_CUE = either(
    form for cue in listed("KEY_CUES") for form in (cue, cue.replace(" ", "_"), cue.replace(" ", "-"))
)
_CUE = re.compile(rf"(?P<password>{_PASSWORD_CUE})|{_KEY_CUE}")
_LINK = either(listed("PASSWORD_LINKS"))
_OWNER = either(listed("PASSWORD_OWNERS"))
_ASIDES = rf"(?:{either(listed('SPELLING_ASIDES'))}[ ,]*){{0,3}}"
# "... for my account is", "...: ", or nothing but a space.
_LEAD = re.compile(
    rf"(?:(?P<sign>[\"']? ?[:=])"
    rf"|(?P<link>(?: {_OWNER}(?: [a-z-]{{1,20}}){{1,3}}?)??[ ,]*{_LINK}:?))?[ ,]*{_ASIDES}"
)
_ASKED = re.compile(rf"{_PASSWORD_CUE}(?: [a-z]+){{0,4}}[^a-z]{{0,8}}\Z")
_ANSWER_LEAD = re.compile(rf"(?:(?:yes|yeah|sure|okay|ok|um|uh)[ ,.]+)*+(?:{_LINK}[ ,]*)?")
_SECRET_FIELD = re.compile(rf"(?:{_PASSWORD_CUE}|{_KEY_CUE})\Z")
_PAGING_FIELD = re.compile(r"page|next|cursor|continuation|sync")
_QUOTED = re.compile(r"\"([^\"\n]{1,200})\"|'([^'\n]{1,200})'|“([^”\n]{1,200})”|「([^」\n]{1,200})」")
# Chinese has no spaces to part "lower case" from the letter after it.
_INLINE_ASIDE = either(aside for aside in listed("SPELLING_ASIDES") if not aside.isascii())
_SYMBOL = either(name for name, _ in keyed("SYMBOLS") if not name.isascii())
_WORD = re.compile(
    rf" ?((?:[!-~]|[{NUMERALS}]|(?:{_INLINE_ASIDE}|{_SYMBOL})(?=[0-9a-z{NUMERALS}])){{1,4096}})"
)
_LETTERS_AND_NUMERALS = re.compile(rf"[a-z][{NUMERALS}]{{3}}|[{NUMERALS}]{{3}}[a-z]")
_MASKED = re.compile(rf"\[[a-z_0-9]+\]|[*x•]+\Z|{BLANK}")
_NOT_PASSWORDS = COMMON_WORDS | frozenset(listed("PASSWORD_STATES"))
_WORD_ENDINGS = tuple(listed("WORD_ENDINGS"))
_UNITS = frozenset(with_plurals(listed("UNITS")))
_MOST_WORDS = 40


def find_keys(text: str) -> list[Span]:
    """Keys that are known by their own shape."""
    return [Span(Kind.SECRET, *key.span(), key[0]) for key in KEY.finditer(text)]


def find_introduced(text: str, folded: str) -> list[Span]:
    """Secrets that are known by what comes before them."""
    places = [match.span(1) for match in _IN_URL.finditer(folded)] if "://" in folded else []
    if _BEARER.search(folded):
        places += [match.span(1) for match in _BEARER.finditer(folded)]
    floor = 0
    for cue in _CUE.finditer(folded):
        paging = not cue["password"] and _PAGING_FIELD.search(folded, max(0, cue.start() - 13), cue.start())
        if cue.start() >= floor and not paging and (lead := _LEAD.match(folded, cue.end())):
            in_words = bool(cue["password"] and (lead["link"] or lead["sign"]))
            if place := _value_at(
                folded, lead.end(), in_words=in_words, shortest=4 if cue["password"] else 8
            ):
                places.append(place)
                floor = place[1]
    if not places:
        return []
    return [_span(text, *place) for place in places if not _is_number(folded[place[0] : place[1]])]


def asks_for_secret(asked: str) -> bool:
    if field := field_words(asked):
        return _SECRET_FIELD.search(field) is not None and not _PAGING_FIELD.search(field)
    return _ASKED.search(fold(asked[-80:])) is not None


def find_answer(text: str, folded: str, asked: str) -> list[Span]:
    """The answer to a question, or the value of a JSON key, that `asks_for_secret`."""
    if field_words(asked):
        hidden = _MASKED.match(folded) or folded.strip() in ("", *_NOT_PASSWORDS)
        return [] if hidden else [Span(Kind.SECRET, 0, len(text), text)]
    lead = _ANSWER_LEAD.match(folded)
    place = _value_at(folded, lead.end() if lead else 0, in_words=True, shortest=4)
    if not place or _is_number(folded[place[0] : place[1]]) or len(folded[place[1] :].split()) > 2:
        return []
    return [_span(text, *place)]


def _value_at(text: str, start: int, *, in_words: bool, shortest: int) -> tuple[int, int] | None:
    """The secret that begins at `start`. Unless `in_words`, it must look like no ordinary word."""
    if quoted := _QUOTED.match(text, start):
        group = quoted.lastindex or 0
        wanted = (in_words or _looks_random(quoted[group], shortest)) and not _MASKED.match(quoted[group])
        return quoted.span(group) if wanted else None
    if not (first := _WORD.match(text, start)) or _MASKED.match(first[1]):
        return None
    word = first[1].rstrip(".,;?\"')}")
    if _looks_random(word, shortest):
        return first.start(1), first.start(1) + len(word)
    if not in_words or not _may_open_password(word.rstrip("!"), text[first.end() : first.end() + 12].split()):
        return None
    end = _end_of_words(text, first)
    return (first.start(1), end) if end - first.start(1) >= shortest else None


def _looks_random(word: str, shortest: int) -> bool:
    plain = word.rstrip("!:").replace("-", "").replace("'", "").replace("/", "")
    return (
        len(word) >= shortest
        and " " not in word
        and (not plain.isalpha() or len(word) >= 20 or _LETTERS_AND_NUMERALS.search(word) is not None)
        and any(map(str.isalnum, word))
    )


def _may_open_password(word: str, following: list[str]) -> bool:
    next_word = following[0] if following else ""
    if len(word) == 1:
        return len(next_word) == 1
    if (next_word in OPENERS or next_word.isdigit()) and word not in COMMON_WORDS:
        return not word.endswith("ed")
    describes = len(word) > 4 and word.endswith(_WORD_ENDINGS)
    return word not in _NOT_PASSWORDS and not describes and next_word.rstrip(".") not in _UNITS


def _end_of_words(text: str, word: re.Match[str]) -> int:
    """A spoken password runs to the end of its clause."""
    for _ in range(_MOST_WORDS):
        following = _WORD.match(text, word.end())
        spelling = following and len(following[1].rstrip(",.")) == 1 and following[1] != "i"
        if not following or not (
            spelling or (word[1][-1] not in ".,;?" and following[1].rstrip(".,?!") not in COMMON_WORDS)
        ):
            break
        word = following
    return word.start(1) + len(word[1].rstrip(".,;?\"')}"))


def _is_number(value: str) -> bool:
    """A PIN or a code is left to the number reader, which knows its kind and its digits."""
    runs = read_folded(value)
    return len(runs) == 1 and runs[0].start == 0 and runs[0].end == len(value) and len(runs[0].digits) <= 20


def _span(text: str, start: int, end: int) -> Span:
    return Span(Kind.SECRET, start, end, text[start:end])
