"""Where a name in Latin letters ends, and how it is written."""

import re
from collections.abc import Iterator
from itertools import islice

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import (
    FULL_NAME,
)
from earguard.core.pii.kinds.identity.names.spelled import parted, respelled, spelled_at
from earguard.core.pii.kinds.identity.words import (
    Lexicon,
    Word,
    ends_clause,
    words_from,
)
from earguard.core.pii.kinds.record import Detailed

_MOST_WORDS = 7
_BEFORE_SPELLING = r"(?:[ ,.:(—-]|{identity.SPELLING_LEADS pii.COPULAS numbers.FILLERS}){1,16}"
_HINT = r",? {identity.SPELLING_HINTS} ([a-z](?:[ -]?[a-z])?)(?:'?s)?\b(?!')(?: {identity.HINT_PLACES})?"


def name_at(start: int, context: Context, *, is_due: bool, is_answer: bool = False) -> list[Word]:
    """The words of the name that begins at `start`. Where one `is_due`, it may be an everyday word."""
    row = list(islice(words_from(start, context), _MOST_WORDS))
    if not row or (len(row[0].text.partition("-")[0]) == 1 and spelled_at(start, context)[0]):
        return []
    first, particles = row[0], context.words("identity.PARTICLES")
    is_alone = len(row) == 1 and ends_clause(first.end, context)
    leads_name = len(row) > 1 and row[1].may_be_name and (row[1].is_listed or not row[1].is_everyday)
    is_pair = len(row) > 1 and first.is_capitalised and row[1].stands_out
    is_pair = is_pair and not (first.is_function or row[1].is_function) and is_answer
    # "Will Turner" and "de la Cruz" begin with everyday words.
    is_opener = first.is_given_name or first.text in particles or (is_due and not first.is_function)
    is_opener = is_opener or (len(first.text) == 1 and not first.is_function)
    # In an answer, whatever stands before a surname is a given name: "ivy chen".
    if is_answer and leads_name and not any(word.is_surname and not word.is_function for word in row[2:3]):
        is_remark = first.is_function or describes(first, context)
        is_remark = is_remark or (first.text in context.vocabulary[Lexicon].meaningful and row[1].is_everyday)
        is_opener = is_opener or (row[1].is_surname and not is_remark)
    is_plain = first.is_given_name or (is_due and not first.is_function and not describes(first, context))
    if not (first.may_be_name or is_pair or (is_opener and leads_name) or (is_alone and is_plain)):
        is_joined = first.text in particles and len(row) > 2 and row[1].text in particles and row[2].is_listed
        if not is_joined:
            return []
    count = 1
    for place, word in enumerate(row[1:], 1):
        is_last = place == len(row) - 1 and ends_clause(word.end, context)
        if "-" in word.text[:2] or (len(word.text) == 1 and spelled_at(word.start, context)[0]):
            break
        if _continues(word, first, context, is_last=is_last and place == 1):
            count = place + 1
        elif word.text not in particles and (len(word.text) > 1 or word.text == "i"):
            break
    return row[:count]


def is_word_and_surname(words: list[Word], context: Context) -> bool:
    """After "this is", that is a name if the surname is no word."""
    is_pair = len(words) == 2 and words[1].is_surname and not words[1].is_everyday
    return is_pair and not (words[0].is_function or describes(words[0], context))


def _continues(word: Word, first: Word, context: Context, *, is_last: bool) -> bool:
    if len(word.text) == 1:
        return is_last and not word.is_function
    if word.is_function:
        return word.is_surname and (word.stands_out or is_last)
    if first.is_capitalised and not word.is_capitalised:
        return (word.is_listed or is_last) if not word.is_everyday else word.is_surname and is_last
    is_rare_surname = is_last and first.is_given_name and not describes(word, context)
    return word.may_be_name or word.is_capitalised or is_rare_surname


def is_person(words: list[Word]) -> bool:
    """With no other sign: "Jamie Lee" and "Okoro Smith" are, but "Ruby Slippers" and "Advil" aren't."""
    is_all_names = all(word.is_listed or not word.is_everyday or len(word.text) < 4 for word in words)
    has_both = len(words) > 1 and words[0].is_given_name and words[-1].is_surname
    is_telling = any(word.is_listed and not word.is_everyday for word in words)
    return is_all_names and (has_both or is_telling) and (len(words) > 1 or words[0].is_given_name)


def after_title(start: int, context: Context, *, is_own: bool = True) -> int:
    """A doctor's name is hidden only if it is the speaker's own."""
    titles = "{identity.TITLES identity.STAFF}\\.? " if is_own else "{identity.TITLES}\\.? "
    title = context.vocabulary[titles].match(context.folded, start)
    return title.end() if title else start


def describes(word: Word, context: Context) -> bool:
    return context.vocabulary["{~pii.WORD_ENDINGS}"].ending(word.text) is not None


def with_spelling(start: int, words: list[Word], context: Context, part: str) -> Iterator[Detailed]:
    """A name, together with whatever says how it is written."""
    vocabulary, folded = context.vocabulary, context.folded
    said, end, is_unsure = [context.raw[word.start : word.end] for word in words], start, False
    if words:
        end = words[-1].end
    else:
        said, end = spelled_at(start, context)
        said = parted(said[0], context) if len(said) == 1 and part == FULL_NAME else said
        # Two letters before a surname are initials.
        after = end + 1 + folded.startswith(". ", end)
        if len("".join(said)) == 2 and (rest := name_at(after, context, is_due=False)):
            said = [f"{letter}." for letter in said[0]] + [
                context.raw[word.start : word.end] for word in rest
            ]
            end = rest[-1].end
    if not said or (not words and context.vocabulary["[ -]?[0-9]"].match(folded, end)):
        return
    if hint := vocabulary[_HINT].match(folded, end):
        end, is_unsure = hint.end(), re.sub("[ -]", "", hint[1]) not in folded[start:end]
        rest = name_at(end + 1 + folded.startswith(",", end), context, is_due=False) if not said[1:] else []
        said += [context.raw[word.start : word.end] for word in rest]
        end = rest[-1].end if rest else end
    lead = vocabulary[_BEFORE_SPELLING].match(folded, end)
    spelled, spelled_end = spelled_at(lead.end(), context) if lead else ([], 0)
    if spelled and not vocabulary["[ -]?[0-9]"].match(folded, spelled_end):
        mended = respelled(said, spelled)
        said, end, is_unsure = mended or said, spelled_end, mended is None
    yield start, end, _as_written(said, context), is_unsure, part


def _as_written(words: list[str], context: Context) -> str:
    """With the capitals that a recogniser left out, or put on every letter."""
    particles = context.words("identity.PARTICLES") if len(words) > 2 else ()
    cased = (
        word.title()
        if word.isupper() or (word.islower() and (word not in particles or word is words[-1]))
        else word
        for word in words
    )
    return " ".join(cased)


def is_of_staff(start: int, context: Context) -> bool:
    return bool(context.vocabulary["{identity.STAFF}\\.? "].ending(context.folded, max(0, start - 16), start))
