"""E-mail addresses whose "at" the recogniser lost, or whose words only their introduction holds together."""

import re
from collections.abc import Iterator
from itertools import pairwise

from earguard.core.pii.emails import DOMAIN_END, is_spelling, may_hold_ending, pieces_of, spelled
from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import Span
from earguard.core.pii.words import COMMON_WORDS, either, keyed, listed

_REACH, _CUE_REACH, _MOST_WORDS, _LONGEST_SITE = 100, 40, 7, 15
_LONGEST_WORD, _MOST_STRAY_WORDS = 10, 4
_MISHEARD = frozenset(listed("MISHEARD_SPELLING"))
_NEVER_STRAY = COMMON_WORDS - _MISHEARD
_MISHEARD_ATS = frozenset(listed("MISHEARD_AT_SIGNS"))
_WORD_ENDINGS = tuple(listed("WORD_ENDINGS"))
_AT_SOUND = re.compile("|".join(listed("AT_SOUNDS")))
_DOT_SOUND = re.compile("|".join(listed("DOT_SOUNDS")))
_CUE = re.compile(either(listed("EMAIL_CUES")))
_SENDING = re.compile(either(listed("SENDING")))
_COPULAS = frozenset(listed("COPULAS"))
# Up to the last lead-in or sentence end.
_BEFORE_CLAUSE = re.compile(
    rf"(?s:.*)(?:(?P<lead>{either(listed('LEAD_INS', 'WRITING'))})|[.?!] |[。\n\0:])[ ,]*"
)
_DOTS = frozenset([".", *listed("DOTS", "MISHEARD_DOTS")])
_SYMBOLS = frozenset(word for word, symbol in keyed("SYMBOLS") if symbol == "_") | {"_"}
_AT_SIGNS = frozenset(listed("AT_SIGNS"))
_ARTICLES = frozenset(listed("ARTICLES"))
_ALLOWED = _AT_SIGNS.union(_ARTICLES, *(word.split() for word in _SYMBOLS))
_SOUNDED_ENDING = re.compile(
    rf"(?:{'|'.join(listed('ENDING_SOUNDS'))})(?=(?:[ ,.]{{1,2}}[a-z]{{1,7}})?[.?]?\Z)"
)
# A known ending, or whatever follows the last "dot" of a sentence.
_ENDING = re.compile(
    rf"{DOMAIN_END.pattern}| {either(listed('DOTS'))} [a-z]{{2,6}}(?=[.?]?\Z)"
    rf"|{_SOUNDED_ENDING.pattern}"
)
_MORE_LABELS = re.compile(r"(?:\.[a-z]{2,24}(?![a-z]))*")
_STRAY = re.compile(r"[a-z]+(?:'s)?|[a-z]+(?:[.-][a-z]+)+")
_WORD = re.compile(r"[a-z0-9']+|[._,-]")


def ends_like_domain(text: str) -> bool:
    return _SOUNDED_ENDING.search(text, len(text) - _CUE_REACH) is not None


def find_garbled_emails(text: str, asked: str) -> list[Span]:
    """As in "my email is jamie.leadexample.com". `text` and `asked` are folded."""
    spans: list[Span] = []
    for ending in _endings(text):
        reach = max(spans[-1].end if spans else 0, ending.start() - _REACH)
        before = _BEFORE_CLAUSE.match(text, reach, ending.start())
        start = before.end() if before else reach
        pieces = pieces_of(text[start : ending.start()])
        lead = before["lead"] if before else None
        introduction = text[max(0, start - _CUE_REACH) : start]
        is_named = lead in _COPULAS and _CUE.search(introduction) is not None
        opens_text = introduction.strip(" ,") in ("", *_COPULAS)
        if text.startswith("/", ending.end()) or not _may_be_address(pieces, is_named):
            continue
        if is_named or (opens_text and (_CUE.search(asked) or (lead and not _AT_SIGNS.isdisjoint(pieces)))):
            is_address = True
        elif opens_text or _CUE.search(introduction) or (lead and _SENDING.search(introduction)):
            is_address = _has_mailbox(pieces) or (
                bool(lead or not start) and _has_at_sign(pieces, bool(lead))
            )
        else:
            is_address = _has_mailbox(pieces) and not _SYMBOLS.isdisjoint(pieces)
        if is_address:
            spans.append(Span(Kind.EMAIL, start, ending.end(), _written(text[start : ending.end()])))
    return spans


def _endings(text: str) -> Iterator[re.Match[str]]:
    """`_ENDING.finditer`, passing over the lines of a document that can't hold one."""
    start = 0
    while end := text.find("\n", start) + 1:
        if may_hold_ending(text[start:end]):
            yield from _ENDING.finditer(text, start, end)
        start = end
    if len(text) - start < 2 * _CUE_REACH or may_hold_ending(text[start:]) or ends_like_domain(text):
        yield from _ENDING.finditer(text, start)


def with_stray_words(spans: list[Span], text: str) -> list[Span]:
    """Each address back to its "my email is" or "send it to", if only garbled words lie between."""
    widened: list[Span] = []
    for span in spans:
        reach = max(widened[-1].end if widened else 0, span.start - _REACH)
        previous = text[reach : span.start].rstrip().rpartition(" ")[2]
        may_be_stray = "a" <= previous[-1:] <= "z" and previous not in _NEVER_STRAY
        start = _stray_start(span, text, reach) if may_be_stray else span.start
        more = _MORE_LABELS.match(text, span.end)
        widened.append(Span(span.kind, start, more.end() if more else span.end, span.value))
    return widened


def _stray_start(span: Span, text: str, reach: int) -> int:
    before = _BEFORE_CLAUSE.match(text, reach, span.start)
    if not before:
        return 0 if not reach and _is_all_garbled(text, span) else span.start
    stray = text[before.end() : span.start].split()
    if not (before["lead"] and 0 < len(stray) <= _MOST_STRAY_WORDS and all(map(_is_garbled, stray))):
        return span.start
    introduction = text[max(reach, before.end() - _CUE_REACH) : before.end()]
    # "It's ..." introduces an address only if that was spoken: a typed one is exact.
    opens_text = introduction.strip(" ,") in _COPULAS and "@" not in text[span.start : span.end]
    opens_text = opens_text and not stray[-1].endswith(_WORD_ENDINGS)
    is_introduced = opens_text or _CUE.search(introduction) or _SENDING.search(introduction)
    return before.end() if is_introduced else span.start


def _is_all_garbled(text: str, span: Span) -> bool:
    """Whether the utterance is only an address, with a misheard "dot" or letter before the part found."""
    stray = text[: span.start].split()
    if (
        not 0 < len(stray) <= _MOST_STRAY_WORDS
        or len(text) - span.end > 1
        or not all(map(_is_garbled, stray))
    ):
        return False
    if text[span.start + 1] == " ":
        return all(word in _MISHEARD or len(word) <= 2 for word in stray)
    return len(stray) > 1 and any(map(_DOT_SOUND.search, stray))


def _is_garbled(word: str) -> bool:
    return _STRAY.fullmatch(word) is not None and word not in _NEVER_STRAY


def _may_be_address(pieces: list[str], is_named: bool) -> bool:
    words = [piece for piece in pieces if not is_spelling(piece)]
    if not 0 < len(words) <= _MOST_WORDS or "www" in "".join(pieces) or pieces[0] in _AT_SIGNS:
        return False
    for word, following in pairwise(pieces):
        if word in _AT_SIGNS and following in _ARTICLES:
            return False
    is_latin = all(map(_WORD.fullmatch, pieces))
    everyday = COMMON_WORDS.intersection(words) - _ALLOWED - _MISHEARD
    if (
        is_named
        and len(pieces) > 3
        and pieces[0] not in COMMON_WORDS
        and not pieces[0].endswith(_WORD_ENDINGS)
    ):
        everyday -= _MISHEARD_ATS
    return is_latin and not everyday


def _has_mailbox(pieces: list[str]) -> bool:
    """Whether there is more before the domain's ending than a site's name."""
    is_run_together = max(map(len, pieces)) > (_LONGEST_SITE if len(pieces) == 1 else _LONGEST_WORD)
    return is_run_together or sum(map(is_spelling, pieces)) >= 2 or not (_DOTS | _SYMBOLS).isdisjoint(pieces)


def _has_at_sign(pieces: list[str], is_led_in: bool) -> bool:
    """Whether an "at" parts a mailbox from a site, perhaps run into the word before it."""
    if _AT_SIGNS.isdisjoint(pieces):
        is_parted = _ARTICLES.isdisjoint(pieces) and any(map(_AT_SOUND.fullmatch, pieces[:-1]))
    else:
        is_parted = is_led_in and not _AT_SIGNS.isdisjoint(pieces[2:])
    return is_parted and not any(word.endswith(_WORD_ENDINGS) for word in pieces[:-1])


def _written(spoken: str) -> str:
    return "@".join(map(spelled, spoken.rsplit(" at ", 1)))
