"""Keys, tokens, passwords and PINs."""

import re
from collections.abc import Iterator

from earguard.core.pii.context import Context, has_han
from earguard.core.pii.cues import meanings_in
from earguard.core.pii.kinds.api_keys import KEY
from earguard.core.pii.kinds.record import Found, KindRecord, figures_alone
from earguard.core.text.matcher import any_of
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.numerals.words import number_words
from earguard.core.text.vocabulary import Vocabulary

_Place = tuple[int, int]

_IN_HEADER = re.compile(
    r"(?:bearer|authorization: basic) +((?=[a-z._~+/-]{0,64}[0-9=])[a-z0-9._~+/=-]{8,}+|[a-z._-]{24,}+)"
)
_IN_URL = re.compile(r"://[^\s:/@]{0,64}:([^\s/@\0]{1,128})@")
# "... for my account is", "...: ", or nothing but a space.
_LEAD = (
    r"""(?P<link>["']? ?[:=]"""
    r"""|(?: {pii.PASSWORD_OWNERS}(?: [a-z-]{1,20}){1,3}?)??[ ,]*{pii.PASSWORD_LINKS}:?)?"""
    r"[ ,]*(?:{pii.SPELLING_ASIDES}[ ,]*){0,3}"
)
_ASKED = r"{pii.PASSWORD_CUES}(?: [a-z]+){0,4}[^a-z]{0,8}\Z"
_ANSWER_LEAD = "(?:{pii.HESITATIONS}[ ,.]+)*+(?:{pii.PASSWORD_LINKS}[ ,]*)?"
# A "next_page_token" is no secret.
_PAGING_FIELD = re.compile(r"page|next|cursor|continuation|sync")
_QUOTED = re.compile(r"\"([^\"\n]{1,200})\"|'([^'\n]{1,200})'|「([^」\n]{1,200})」")
_MASKED = re.compile(r"\[[a-z_0-9]+\]|[*x•]+\Z|\0")
_CLOSING_MARKS = ".,;?\"')}"
_SHORTEST_PASSWORD, _SHORTEST_KEY, _MOST_WORDS = 4, 8, 40


def _find(context: Context) -> Iterator[Found]:
    folded = context.folded
    keys = [key.span() for key in KEY.finditer(context.raw)]
    places = [found.span(1) for pattern in (_IN_URL, _IN_HEADER) for found in pattern.finditer(folded)]
    places = [place for place in (*places, *_introduced(context)) if not _is_number(place, context)]
    # From the raw text, since a password's case and accents matter.
    return ((start, end, context.raw[start:end]) for start, end in keys + places or _answer(context))


def _introduced(context: Context) -> Iterator[_Place]:
    text, vocabulary, floor = context.folded, context.vocabulary, 0
    for cue in vocabulary["pii.PASSWORD_CUES pii.KEY_CUES"].finditer(text):
        is_password = cue[0] in vocabulary["pii.PASSWORD_CUES"]
        is_paging = not is_password and _PAGING_FIELD.search(text, cue.start() - 13, cue.start())
        if cue.start() >= floor and not is_paging and (lead := vocabulary[_LEAD].match(text, cue.end())):
            shortest = _SHORTEST_PASSWORD if is_password else _SHORTEST_KEY
            if place := _value_at(lead.end(), shortest, context, in_words=is_password and bool(lead["link"])):
                floor = place[1]
                yield place


def _answer(context: Context) -> list[_Place]:
    """The answer to a question that asks for a secret, or the value of such a JSON key."""
    text, question, vocabulary = context.folded, context.question, context.vocabulary
    if context.is_field:
        if not vocabulary["pii.PASSWORD_CUES pii.KEY_CUES"].ending(question) or _PAGING_FIELD.search(
            question
        ):
            return []
        is_none = not text.strip() or text.strip() in vocabulary.words(
            "pii.COMMON_WORDS", "pii.PASSWORD_STATES"
        )
        return [] if is_none or _MASKED.match(text) else [(0, len(text))]
    lead = vocabulary[_ASKED].search(question) and vocabulary[_ANSWER_LEAD].match(text)
    place = lead and _value_at(lead.end(), _SHORTEST_PASSWORD, context, in_words=True)
    return [place] if place and len(text[place[1] :].split()) <= 2 and not _is_number(place, context) else []


def _word(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Chinese has no spaces to part "lower case" or a symbol's name from the letter after it."""
    numerals = vocabulary[number_words].numerals
    inline = any_of(
        filter(has_han, (*vocabulary.words("pii.SPELLING_ASIDES"), *meanings_in(vocabulary, "pii.SYMBOLS")))
    )
    return re.compile(rf" ?((?:[!-~ß-ɏ{numerals}]|{inline}(?=[0-9a-z{numerals}])){{1,4096}})")


def _value_at(start: int, shortest: int, context: Context, *, in_words: bool) -> _Place | None:
    """The secret that begins at `start`. Unless `in_words`, it must look like no ordinary word."""
    text = context.folded
    if quoted := _QUOTED.match(text, start):
        group = quoted.lastindex or 0
        is_secret = (in_words or _looks_random(quoted[group], shortest)) and not _MASKED.match(quoted[group])
        return quoted.span(group) if is_secret else None
    if not (first := context.vocabulary[_word].match(text, start)) or _MASKED.match(first[1]):
        return None
    word = first[1].rstrip(_CLOSING_MARKS)
    if _looks_random(word, shortest):
        return first.start(1), first.start(1) + len(word)
    following = "".join(text[first.end() : first.end() + 12].split()[:1])
    if not in_words or not _may_open_password(word.rstrip("!"), following, context.vocabulary):
        return None
    end = _end_of_clause(first, context.vocabulary)
    return (first.start(1), end) if end - first.start(1) >= shortest else None


def _looks_random(word: str, shortest: int) -> bool:
    plain = re.sub("[-'/]", "", word.rstrip("!:"))
    is_mixed = not plain.isalpha() or re.search("[a-z][一-鿿]{3}|[一-鿿]{3}[a-z]", word) is not None
    return (
        len(word) >= shortest
        and " " not in word
        and (is_mixed or len(word) >= 20)
        and any(map(str.isalnum, word))
    )


def _may_open_password(word: str, following: str, vocabulary: Vocabulary) -> bool:
    if len(word) == 1:
        return len(following) == 1
    if word in vocabulary.words("pii.COMMON_WORDS"):
        return False
    if following in vocabulary[number_words].openers or following.isdigit():
        return not vocabulary["{~pii.PAST_ENDINGS}"].ending(word)
    describes = len(word) > 4 and vocabulary["{~pii.WORD_ENDINGS}"].ending(word)
    is_measured = following.rstrip(".") in vocabulary.words("pii.UNITS")
    return not (describes or is_measured or word in vocabulary.words("pii.PASSWORD_STATES"))


def _end_of_clause(word: re.Match[str], vocabulary: Vocabulary) -> int:
    """A spoken password runs on to a mark or an everyday word, and for as long as it is being spelled."""
    for _ in range(_MOST_WORDS):
        if not (following := vocabulary[_word].match(word.string, word.end())):
            break
        is_spelled = len(following[1].rstrip(",.")) == 1 and following[1] not in vocabulary.words(
            "pii.SPEAKER_WORDS"
        )
        is_everyday = following[1].rstrip(".,?!") in vocabulary.words("pii.COMMON_WORDS")
        if not is_spelled and (is_everyday or word[1][-1] in ".,;?"):
            break
        word = following
    return word.start(1) + len(word[1].rstrip(_CLOSING_MARKS))


def _is_number(place: _Place, context: Context) -> bool:
    """A PIN or a code is left to the finder of numbers, which knows its kind and its digits."""
    runs = read_numbers(value := context.folded[slice(*place)], context.vocabulary)
    return len(runs) == 1 and runs[0].end - runs[0].start == len(value) and len(runs[0].digits) <= 20


SECRET = KindRecord(
    name="SECRET",
    find=_find,
    rank=0,
    lengths=range(4, 21),
    shape="[0-9]{4}|[0-9]{6}",
    digits_of=figures_alone,
    spoken_part=None,
)
