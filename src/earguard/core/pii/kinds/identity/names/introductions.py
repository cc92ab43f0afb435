"""Names that nobody asked for."""

import re
from collections.abc import Iterator
from itertools import islice

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import (
    FULL_NAME,
    asks_of_other,
)
from earguard.core.pii.kinds.identity.names.reading import (
    after_title,
    is_of_staff,
    is_person,
    is_word_and_surname,
    name_at,
    with_spelling,
)
from earguard.core.pii.kinds.identity.words import (
    CLAUSE_START,
    Word,
    after_lead,
    ends_clause,
    is_for_log,
    words_from,
)
from earguard.core.pii.kinds.record import Detailed

_MOST_CLAUSES = 8
_HEDGE = "(?:{identity.HESITATIONS identity.HEDGES},? )?"
_INTRODUCTION = "(?:(?P<own>{identity.INTRODUCTIONS})|{identity.MENTIONS identity.PERSONS}),? " + _HEDGE
_OWN_WORDS = " {identity.INTRODUCTIONS identity.AFTER_FULL_NAMES}"
_SIGNED = r"(?<![\w'-])[^\W\d][\w'-]{1,30}+ [^\W\d][\w'-]{1,30}+,? {identity.ON_THE_LINE}"
_ON_THE_LINE = r"(?:[\w.'-]{1,30}+ ){2,3}{identity.ON_THE_LINE}(?:[,.!]|\Z)"
_CAPITALS = re.compile(r"(?<![\w'-])[A-ZÀ-Þ][^\W\d_A-Z]")


def introduced(context: Context) -> Iterator[Detailed]:
    """After words such as "this is", which far more often lead to something else."""
    vocabulary, folded = context.vocabulary, context.folded
    is_agent = not is_for_log(context) and vocabulary["identity.AGENT_PHRASES"].search(folded)
    for cue in vocabulary[_INTRODUCTION].finditer(folded):
        start = after_title(cue.end(), context, is_own=bool(cue["own"]))
        words = name_at(start, context, is_due=start > cue.end(), is_answer=bool(cue["own"]))
        if (
            words
            and not (is_agent and cue["own"])
            and (start > cue.end() or _is_introduced(words, cue, context))
        ):
            yield from with_spelling(start, words, context, FULL_NAME)
    titles = "{identity.TITLES identity.STAFF}\\.? " if is_for_log(context) else "{identity.TITLES}\\.? "
    for title in vocabulary[titles].finditer(folded):
        words = name_at(title.end(), context, is_due=False)
        if words and (words[0].stands_out or words[0].is_listed or "." in title[0]):
            yield from with_spelling(title.end(), words, context, FULL_NAME)
    if not (is_agent or context.is_field):
        yield from _signed(context)
        yield from () if asks_of_other(context) else _announced(context)


def _signed(context: Context) -> Iterator[Detailed]:
    """A full name before "here" or "speaking", whatever leads up to it."""
    for pair in context.vocabulary[_SIGNED].finditer(context.folded):
        words = name_at(pair.start(), context, is_due=False)
        is_full = len(words) == 2 and is_person(words) and not _is_place(words, context)
        if (
            is_full
            and (words[0].is_given_name or not words[0].is_everyday)
            and not is_of_staff(pair.start(), context)
        ):
            yield from with_spelling(pair.start(), words, context, FULL_NAME)


def _announced(context: Context) -> Iterator[Detailed]:
    """A name that opens a clause: "Jamie here", or "Hello, Jamie Lee, I need a refill"."""
    for clause in islice(CLAUSE_START.finditer(context.folded), _MOST_CLAUSES):
        start = after_lead(clause.end(), context)
        is_own = bool(context.vocabulary[_ON_THE_LINE].match(context.folded, start))
        start = after_title(start, context, is_own=is_own)
        if not (words := name_at(start, context, is_due=False, is_answer=is_own)):
            continue
        first, last = words[0], words[-1]
        is_full = len(words) > 1 and is_person(words) and (first.is_given_name or not first.is_everyday)
        if context.vocabulary[",? {identity.AFTER_NAMES}"].match(context.folded, last.end):
            is_name = first.is_given_name or is_full or not any(word.is_everyday for word in words)
            is_name = is_name or (is_own and is_word_and_surname(words, context))
        else:
            is_ended = ends_clause(last.end, context) or context.vocabulary[_OWN_WORDS].match(
                context.folded, last.end
            )
            is_opened = first.is_given_name or (first.stands_out and last.is_surname and not last.is_everyday)
            is_name = is_full and is_opened and last.text not in context.words("identity.REGIONS")
            is_name = is_name and bool(is_ended) and not _is_place(words, context)
        if is_name:
            yield from with_spelling(start, words, context, FULL_NAME)


def _is_place(words: list[Word], context: Context) -> bool:
    following = (
        next(words_from(words[-1].end + 1, context), None)
        if not ends_clause(words[-1].end, context)
        else None
    )
    places = context.words("identity.TITLE_WORDS")
    return any(word and word.text in places and not word.is_surname for word in (words[-1], following))


def _is_introduced(words: list[Word], cue: re.Match[str], context: Context) -> bool:
    first, last, vocabulary, folded = words[0], words[-1], context.vocabulary, context.folded
    if _is_place(words, context):
        return False
    if first.is_given_name and not first.is_everyday:
        return bool(cue["own"]) or not folded.startswith("'s", last.end)
    if is_person(words) or (cue["own"] and is_word_and_surname(words, context)):
        return True
    if not cue["own"]:
        return first.is_listed and (first.stands_out or not first.is_everyday)
    following = next(words_from(last.end + 1, context), None)
    if following and not (following.is_function or ends_clause(last.end, context)):
        return first.stands_out and (first.is_listed or not first.is_everyday) and len(words) > 1
    is_greeted = vocabulary["{identity.GREETINGS}[ ,.!]+"].ending(
        folded, max(0, cue.start() - 24), cue.start()
    )
    is_announced = bool(is_greeted or vocabulary[",? {identity.AFTER_NAMES}"].match(folded, last.end))
    is_rare_pair = len(words) > 1 and not last.is_everyday
    # "It's" leads to a thing far more often than "I'm" does.
    if not is_announced and cue["own"] in context.words("pii.COPULAS") - context.words(
        "identity.LIKELY_INTRODUCTIONS"
    ):
        return first.is_listed and (first.stands_out or not first.is_everyday)
    if first.is_given_name or (first.is_surname and not first.is_everyday):
        return True
    if first.stands_out:
        return is_announced or not first.is_everyday or is_rare_pair
    return not first.is_everyday and (is_announced or is_rare_pair)


def capitalised(context: Context) -> Iterator[Detailed]:
    """A given name, or capitalised words in a row. Some will be places or firms."""
    end, things = 0, context.words("identity.TITLE_WORDS", "identity.DATE_WORDS", "pii.OTHER_CUES")
    for start in (0, *(capital.start() for capital in _CAPITALS.finditer(context.raw))):
        words = name_at(start, context, is_due=False) if start >= end else []
        words = [word for word in words if word.text not in things]
        if not words:
            continue
        is_row = len(words) > 1 and all(word.is_capitalised for word in (words[0], words[-1]))
        is_name = words[0].is_given_name and not words[0].is_everyday
        if is_name or (is_row and any(word.is_listed or not word.is_everyday for word in words)):
            end = words[-1].end
            yield words[0].start, end, context.raw[words[0].start : end], False, FULL_NAME
