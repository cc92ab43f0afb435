"""E-mail addresses whose "at" the recogniser lost, or whose words only their introduction holds together."""

import re
from itertools import pairwise

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.kinds.record import Found
from earguard.core.text.vocabulary import Vocabulary

_REACH, _CUE_REACH = 100, 40
_MOST_WORDS, _MOST_STRAY_WORDS, _LONGEST_WORD, _LONGEST_SITE = 7, 4, 10, 15
# Up to the last lead-in or sentence end.
_BEFORE_CLAUSE = r"(?s:.*)(?:(?P<lead>{pii.LEAD_INS pii.WRITING})|[.?!] |[。\n\0:])[ ,]*"
_DESCRIBES = r"{~pii.WORD_ENDINGS}\Z"
_MORE_LABELS = re.compile(r"(?:\.[a-z]{2,24}(?![a-z]))+")
_STRAY = re.compile(r"[a-z]+(?:'s)?|[a-z]+(?:[.-][a-z]+)+")
_PIECE = re.compile(r"[a-z0-9']+|[._-]")


def _sounds(vocabulary: Vocabulary) -> dict[str, re.Pattern[str]]:
    names = "AT_SOUNDS", "DOT_SOUNDS", "ENDING_SOUNDS"
    return {name: re.compile("|".join(vocabulary.arrays(f"pii.{name}"))) for name in names}


def _last_ending(vocabulary: Vocabulary) -> re.Pattern[str]:
    """Whatever follows a text's last "dot", or sounds like a dot and an ending."""
    dot, sound = vocabulary.pattern("pii.DOTS"), vocabulary[_sounds]["ENDING_SOUNDS"].pattern
    return re.compile(rf" {dot} [a-z]{{2,6}}(?=[.?]?\Z)|(?:{sound})(?=(?:[ ,.]{{1,2}}[a-z]{{1,7}})?[.?]?\Z)")


def find_garbled(context: Context) -> list[Found]:
    """As in "my email is jamie.leadexample.com"."""
    text, vocabulary, spelling = context.folded, context.vocabulary, context.vocabulary[Spelling]
    endings = list(spelling.domain_end.finditer(text))
    last = vocabulary[_last_ending].search(
        text, max(len(text) - _CUE_REACH, endings[-1].end() if endings else 0)
    )
    found: list[Found] = []
    for ending in [*endings, last] if last else endings:
        floor = max(found[-1][1] if found else 0, ending.start() - _REACH)
        before = vocabulary[_BEFORE_CLAUSE].match(text, floor, ending.start())
        start, end = before.end() if before else floor, ending.end()
        pieces = spelling.piece.findall(text[start : ending.start()])
        if not text.startswith("/", end) and _is_address(
            pieces, start, before["lead"] if before else "", context
        ):
            spoken = vocabulary[r"(?<= ){pii.AT_SIGNS} (?!.* {pii.AT_SIGNS} )"].split(text[start:end])
            found.append((start, end, "@".join(map(spelling.written, spoken))))
    return found


def _is_address(pieces: list[str], start: int, lead: str, context: Context) -> bool:
    vocabulary, introduction = context.vocabulary, context.folded[max(0, start - _CUE_REACH) : start]
    cue, copulas = vocabulary["pii.EMAIL_CUES"], vocabulary.words("pii.COPULAS")
    is_named = lead in copulas and cue.search(introduction) is not None
    opens_text = introduction.strip(" ,") in ("", *copulas)
    if not _may_be_address(pieces, is_named, vocabulary):
        return False
    has_at_sign = not vocabulary.words("pii.AT_SIGNS").isdisjoint(pieces)
    if is_named or (opens_text and (cue.search(context.question) or (lead and has_at_sign))):
        return True
    spelling = vocabulary[Spelling]
    marks = {spelling.any_symbols.get(piece, piece) for piece in pieces}
    if not (
        opens_text or cue.search(introduction) or (lead and vocabulary["pii.SENDING"].search(introduction))
    ):
        return "_" in marks
    # More than a site's name stands before the ending.
    is_run_together = max(map(len, pieces)) > (_LONGEST_SITE if len(pieces) == 1 else _LONGEST_WORD)
    if is_run_together or sum(map(spelling.is_spelling, pieces)) >= 2 or marks & {".", "_"}:
        return True
    return bool(lead or not start) and _is_parted_by_at(pieces, bool(lead), vocabulary)


def _may_be_address(pieces: list[str], is_named: bool, vocabulary: Vocabulary) -> bool:
    words = [piece for piece in pieces if not vocabulary[Spelling].is_spelling(piece)]
    at_signs, articles = vocabulary.words("pii.AT_SIGNS"), vocabulary.words("pii.ARTICLES")
    if not 0 < len(words) <= _MOST_WORDS or "www" in "".join(pieces) or pieces[0] in at_signs:
        return False
    if articles.issuperset(words) or any(
        word in at_signs and following in articles for word, following in pairwise(pieces)
    ):
        return False
    common = vocabulary.words("pii.COMMON_WORDS")
    everyday = common.intersection(words) - at_signs - articles - vocabulary.words("pii.MISHEARD_SPELLING")
    if (
        is_named
        and len(pieces) > 3
        and pieces[0] not in common
        and not vocabulary[_DESCRIBES].search(pieces[0])
    ):
        everyday -= vocabulary.words("pii.MISHEARD_AT_SIGNS")
    return not everyday and all(_PIECE.match(piece) for piece in pieces)


def _is_parted_by_at(pieces: list[str], is_led_in: bool, vocabulary: Vocabulary) -> bool:
    """Whether an "at" parts a mailbox from a site, perhaps run into the word before it."""
    at_signs, sound = vocabulary.words("pii.AT_SIGNS"), vocabulary[_sounds]["AT_SOUNDS"]
    if at_signs.isdisjoint(pieces):
        is_parted = vocabulary.words("pii.ARTICLES").isdisjoint(pieces) and any(
            map(sound.fullmatch, pieces[:-1])
        )
    else:
        is_parted = is_led_in and not at_signs.isdisjoint(pieces[2:])
    return is_parted and not any(map(vocabulary[_DESCRIBES].search, pieces[:-1]))


def with_stray_words(found: list[Found], context: Context) -> list[Found]:
    """Each address back to its "my email is" or "send it to", if only garbled words lie between."""
    widened: list[Found] = []
    for start, end, value in found:
        floor = max(widened[-1][1] if widened else 0, start - _REACH)
        more = _MORE_LABELS.match(context.folded, end)
        widened.append((_stray_start(start, end, floor, context), more.end() if more else end, value))
    return widened


def _stray_start(start: int, end: int, floor: int, context: Context) -> int:
    text, vocabulary = context.folded, context.vocabulary
    before = vocabulary[_BEFORE_CLAUSE].match(text, floor, start)
    first = before.end() if before else floor
    stray, misheard = text[first:start].split(), vocabulary.words("pii.MISHEARD_SPELLING")
    is_everyday = vocabulary.words("pii.COMMON_WORDS").intersection(stray) - misheard
    if not 0 < len(stray) <= _MOST_STRAY_WORDS or is_everyday or not all(map(_STRAY.fullmatch, stray)):
        return start
    if not before:
        # The utterance is only an address, with a misheard letter or "dot" before the part that was found.
        if text[start + 1] == " ":
            is_garbled = all(word in misheard or len(word) <= 2 for word in stray)
        else:
            is_garbled = len(stray) > 1 and any(map(vocabulary[_sounds]["DOT_SOUNDS"].search, stray))
        return 0 if is_garbled and not floor and len(text) - end <= 1 else start
    introduction = text[max(floor, first - _CUE_REACH) : first]
    # "It's ..." introduces an address only if that was spoken: a typed one is exact.
    is_spoken = "@" not in text[start:end] and not vocabulary[_DESCRIBES].search(stray[-1])
    opens_text = is_spoken and introduction.strip(" ,") in vocabulary.words("pii.COPULAS")
    is_introduced = opens_text or vocabulary["pii.EMAIL_CUES pii.SENDING"].search(introduction)
    return first if before["lead"] and is_introduced else start
