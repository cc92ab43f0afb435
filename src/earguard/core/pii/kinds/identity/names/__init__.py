"""People's names: after a cue, in answer to a question, under a key, or in a self-introduction."""

import re
from collections.abc import Iterator
from itertools import islice

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import (
    ANY_NAME,
    FULL_NAME,
    NAME_PARTS,
    asked_for,
    cued,
    without_other_owners,
)
from earguard.core.pii.kinds.identity.names import han
from earguard.core.pii.kinds.identity.names.introductions import capitalised, introduced
from earguard.core.pii.kinds.identity.names.reading import (
    after_title,
    describes,
    is_of_staff,
    is_person,
    name_at,
    with_spelling,
)
from earguard.core.pii.kinds.identity.words import (
    CLAUSE_START,
    WORD,
    Lexicon,
    Word,
    after_lead,
    is_for_log,
    taken_back_at,
    word_of,
    words_from,
)
from earguard.core.pii.kinds.record import Detailed
from earguard.core.pii.spans import BLANK

_SHORT_ANSWER, _MOST_WORDS = 80, 200
_WHOLE_FIELD = re.compile(r"[^\W\d_]{1,30}(?:[ ,.'’·-]{1,2}[^\W\d_]{1,30}){0,6}\.?")
_LETTER = re.compile(r"(?<![\w'])[a-z](?![\w'])")


def find(context: Context) -> Iterator[Detailed]:
    asked = asked_for(context, (ANY_NAME, *NAME_PARTS))
    if context.is_field and asked and _fills_field(context, asked):
        yield 0, len(context.raw), context.raw.strip(), False, asked
        return
    asked = "" if context.is_field else asked
    cues = list(cued(context, (ANY_NAME, *NAME_PARTS)))
    found = [*_cued(context, cues), *introduced(context)]
    found += _answers(context, asked, has_name=bool(found) or "[NAME" in context.raw) if asked else []
    found += han.find(context, asked, cues) if context.has_han else []
    if asked and context.has_han and not (found or "[NAME" in context.raw):
        found += han.whole_answer(context, asked)
    found += capitalised(context) if is_for_log(context) else []
    end = 0
    starts = {name[0] for name in found}
    for start, stop, value, is_unsure, part in sorted(found, key=lambda name: (name[0], -name[1])):
        if stop > end:
            end, corrected_at = stop, taken_back_at(stop, context)
            yield start, end, value, is_unsure or (corrected_at > 0 and corrected_at in starts), part


def _fills_field(context: Context, asked: str) -> bool:
    value = context.folded.strip()
    if not _WHOLE_FIELD.fullmatch(value) or value in context.words("identity.NO_VALUES"):
        return False
    if asked != ANY_NAME:
        return True
    if context.has_han:
        return han.is_likely(value, context)
    words = [word_of(word, context) for word in WORD.finditer(context.folded)]
    return bool(words) and is_person(words)


def _cued(context: Context, cues: list[tuple[int, str]]) -> Iterator[Detailed]:
    phrases = context.vocabulary["identity.NAME_CUES"].finditer(without_other_owners(context))
    for place, part in (*cues, *((cue.end(), FULL_NAME) for cue in phrases)):
        start = after_title(after_lead(place, context), context)
        words = name_at(start, context, is_due=True)
        if part != ANY_NAME or (words and is_person(words)):
            yield from with_spelling(start, words, context, part)


def _answers(context: Context, part: str, *, has_name: bool) -> list[Detailed]:
    folded, found = context.folded, list[Detailed]()
    for clause in CLAUSE_START.finditer(folded):
        start = after_title(after_lead(clause.end(), context), context, is_own=not (found or has_name))
        if found and start < found[-1][1]:
            continue
        words = name_at(start, context, is_due=False, is_answer=True)
        # What follows the name answers something else: "Jamie Lee, metformin".
        is_first = not (found or has_name)
        is_telling = any(word.is_listed and not word.is_everyday for word in words)
        if not words or is_first or is_telling or is_person(words) or (words[1:] and words[-1].is_surname):
            found += with_spelling(start, words, context, part)
    found += _among_words(context, part, found, is_answered=bool(found) or has_name)
    if not (found or has_name) and (words := _short_answer(context)):
        found += with_spelling(words[0].start, words, context, part)
    return [(0, len(folded), context.raw, True, part)] if _is_garbled(found, context) else found


def _among_words(context: Context, part: str, known: list[Detailed], *, is_answered: bool) -> list[Detailed]:
    """Names in the middle of an answer. Once one has been given, another must be a full one."""
    found, end = list[Detailed](), 0
    for word in (word_of(word, context) for word in islice(WORD.finditer(context.folded), _MOST_WORDS)):
        is_plain = word.is_everyday and (word.is_function or not word.stands_out)
        if word.start < end or is_plain or any(name[0] <= word.start < name[1] for name in known):
            continue
        if not (words := name_at(word.start, context, is_due=False)):
            continue
        # An everyday word needs more than its capital: "Kit Lane".
        if word.is_everyday and not (words[1:] and words[-1].is_surname):
            continue
        is_pair = len(words) > 1 and not words[-1].is_everyday
        is_full = is_person(words) and len(words) > 1
        is_name = is_full or (not is_answered and (word.is_listed or word.stands_out or is_pair))
        end = words[-1].end
        if is_name and not is_of_staff(word.start, context):
            found += with_spelling(word.start, words, context, part)
            end = found[-1][1] if found else end
    return found


def _is_garbled(found: list[Detailed], context: Context) -> bool:
    """Whether a short answer is a spelling with letters that no name accounts for."""
    folded = context.folded
    if len(folded) > _SHORT_ANSWER or re.search(f"[0-9] ?[0-9]|{BLANK}", folded):
        return False
    letters = [letter.start() for letter in _LETTER.finditer(folded)]
    left = [at for at in letters if not any(name[0] <= at < name[1] for name in found)]
    return len(letters) > 2 and any(folded[at] not in context.words("pii.LETTER_WORDS") for at in left)


def _short_answer(context: Context) -> list[Word]:
    """One or two everyday words that are all of the answer, and that ask for nothing: "river tailor"."""
    words = list(islice(words_from(after_lead(0, context), context), 2))
    meaningful = context.vocabulary[Lexicon].meaningful
    is_plain = not any(
        word.is_function or word.text in meaningful or describes(word, context) for word in words
    )
    return words if words and is_plain and not context.folded[words[-1].end :].strip(" .") else []
