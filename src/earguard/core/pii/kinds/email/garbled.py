"""E-mail addresses whose "at" the recogniser lost, or whose words only their introduction holds together."""

import re
from itertools import pairwise

from earguard.core.pii.kinds.email.spelling import Spelling
from earguard.core.pii.kinds.record import Found
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.data import read_lexicon

_REACH, _CUE_REACH = 100, 40
_MOST_WORDS, _MOST_STRAY_WORDS, _LONGEST_WORD, _LONGEST_SITE = 7, 4, 10, 15
# Up to the last lead-in or sentence end.
_BEFORE_CLAUSE = r"(?s:.*)(?:(?P<lead>{pii.LEAD_INS pii.WRITING})|[.?!] |[。\n\0:])[ ,]*"
# Whatever follows a text's last "dot", or sounds like a dot and an ending.
_LAST_ENDING = (
    r" {pii.DOTS} [a-z]{2,6}(?=[.?]?\Z)|{pii.ENDING_SOUNDS}(?=(?:[ ,.]{1,2}[a-z]{1,7}){0,2}[.?]?\Z)"
)
_LAST_AT = "(?<= ){pii.AT_SIGNS} (?!.* {pii.AT_SIGNS} )"
_RUN_INTO_DOT = "(?<![a-z])[a-z]{2,20}{~pii.DOTS} "
_MORE_LABELS = re.compile(r"(?:\.[a-z]{2,24}(?![a-z]))+")
_STRAY = re.compile(r"[a-z]+(?:'s)?|[a-z]+(?:[.-][a-z]+)+")
_LATIN_PIECE = re.compile("[a-z0-9'._-]")


def find_garbled(text: str, endings: list[re.Match[str]], question: str, spelling: Spelling) -> list[Found]:
    """As in "my email is jamie.leadexample.com"."""
    found: list[Found] = []
    vocabulary = spelling.vocabulary
    tail = max(len(text) - _CUE_REACH, endings[-1].end() if endings else 0)
    for ending in (*endings, *vocabulary[_LAST_ENDING].finditer(text, tail)):
        floor = max(found[-1][1] if found else 0, ending.start() - _REACH)
        before = vocabulary[_BEFORE_CLAUSE].match(text, floor, ending.start())
        start, lead, end = before.end() if before else floor, before["lead"] if before else "", ending.end()
        pieces = spelling.piece.findall(text[start : ending.start()])
        introduction = text[max(0, start - _CUE_REACH) : start]
        if text[end : end + 1] != "/" and _is_address(pieces, introduction, lead, question, spelling):
            mailbox_and_domain = vocabulary[_LAST_AT].split(text[start:end])
            found.append((start, end, "@".join(map(spelling.written, mailbox_and_domain))))
    return found


def _is_address(pieces: list[str], introduction: str, lead: str, question: str, spelling: Spelling) -> bool:
    copulas, has_cue = spelling.words("pii.COPULAS"), spelling.has_cue(introduction) is not None
    is_named, opens_text = lead in copulas and has_cue, introduction.strip(" ,") in ("", *copulas)
    if not _may_be_address(pieces, is_named, spelling):
        return False
    has_at_sign = not spelling.at_signs.isdisjoint(pieces)
    if is_named or (opens_text and (spelling.has_cue(question) or (lead and has_at_sign))):
        return True
    marks = {spelling.any_symbols.get(piece, piece) for piece in pieces}
    if not (opens_text or has_cue or (lead and spelling.vocabulary["pii.SENDING"].search(introduction))):
        return "_" in marks
    # More than a site's name stands before the ending.
    is_run_together = max(map(len, pieces)) > (_LONGEST_SITE if len(pieces) == 1 else _LONGEST_WORD)
    if is_run_together or sum(map(spelling.is_spelling, pieces)) >= 2 or marks & {".", "_"}:
        return True
    # Or an "at" parts a mailbox from a site, perhaps run into the word before it.
    is_sounded = any(map(spelling.vocabulary["pii.AT_SOUNDS"].fullmatch, pieces[:-1]))
    is_parted = lead and spelling.at_signs.intersection(pieces[2:]) if has_at_sign else is_sounded
    return bool(is_parted and (lead or not introduction)) and not any(map(spelling.describes, pieces[:-1]))


def _may_be_address(pieces: list[str], is_named: bool, spelling: Spelling) -> bool:
    articles, at_signs = spelling.words("pii.ARTICLES"), spelling.at_signs
    words = [piece for piece in pieces if not spelling.is_spelling(piece) and piece not in articles]
    if not 0 < len(words) <= _MOST_WORDS or "www" in "".join(pieces) or pieces[0] in at_signs:
        return False
    if any(word in at_signs and following in articles for word, following in pairwise(pieces)):
        return False
    everyday = spelling.everyday.intersection(words) - at_signs - spelling.words("pii.MISHEARD_SPELLING")
    if is_named and len(pieces) > 3 and not (pieces[0] in spelling.everyday or spelling.describes(pieces[0])):
        everyday -= spelling.words("pii.MISHEARD_AT_SIGNS")
    return not everyday and all(map(_LATIN_PIECE.match, pieces))


def with_stray_words(found: list[Found], text: str, spelling: Spelling) -> list[Found]:
    """Each address back to its "my email is" or "send it to", if only garbled words lie between."""
    widened: list[Found] = []
    for start, end, value in found:
        floor, more = max(widened[-1][1] if widened else 0, start - _REACH), _MORE_LABELS.match(text, end)
        widened.append((_stray_start(text, floor, start, end, spelling), more.end() if more else end, value))
    return widened


def _given_names(vocabulary: Vocabulary) -> frozenset[str]:
    return read_lexicon("given_names") - vocabulary.words("pii.COMMON_WORDS")


def _stray_start(text: str, floor: int, start: int, end: int, spelling: Spelling) -> int:
    vocabulary, misheard = spelling.vocabulary, spelling.words("pii.MISHEARD_SPELLING")
    # A word that has run into a "dot" is more of the mailbox, whatever leads up to it.
    if joined := vocabulary[_RUN_INTO_DOT].ending(text, floor, start):
        start = joined.start()
    before = vocabulary[_BEFORE_CLAUSE].match(text, floor, start)
    stray = text[before.end() if before else floor : start].split()
    is_everyday = spelling.everyday.intersection(stray) - misheard
    # A surname may be heard as an everyday word: "to Carla read 14 at".
    if before and stray[1:] and stray[0] in vocabulary[_given_names]:
        is_everyday -= {stray[-1]} - spelling.at_signs - spelling.words("pii.PRONOUNS")
    if not 0 < len(stray) <= _MOST_STRAY_WORDS or is_everyday or not all(map(_STRAY.fullmatch, stray)):
        return start
    if not before:
        # The utterance is only an address, with a misheard letter or "dot" before the part that was found.
        are_letters = all(word in misheard or len(word) <= 2 for word in stray)
        has_dot = len(stray) > 1 and any(map(vocabulary["pii.DOT_SOUNDS"].search, stray))
        is_garbled = are_letters if text[start + 1] == " " else has_dot
        return 0 if is_garbled and not floor and len(text) - end <= 1 else start
    introduction = text[max(floor, before.end() - _CUE_REACH) : before.end()]
    # "It's ..." introduces an address only if that was spoken: a typed one is exact.
    is_spoken = "@" not in text[start:end] and not spelling.describes(stray[-1])
    opens_text = is_spoken and introduction.strip(" ,") in spelling.words("pii.COPULAS")
    is_introduced = opens_text or vocabulary["pii.EMAIL_CUES pii.SENDING"].search(introduction)
    return before.end() if before["lead"] and is_introduced else start
