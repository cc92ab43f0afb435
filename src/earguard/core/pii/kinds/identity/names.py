"""People's names: after a cue, in answer to a question, under a key, or in a self-introduction."""

import re
from collections.abc import Iterator
from itertools import islice

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity import han_names
from earguard.core.pii.kinds.identity.asking import (
    ANY_NAME,
    FULL_NAME,
    NAME_PARTS,
    asked_for,
    cued,
    without_other_owners,
)
from earguard.core.pii.kinds.identity.spelled import parted, respelled, spelled_at
from earguard.core.pii.kinds.identity.words import (
    WORD,
    Lexicon,
    Word,
    after_lead,
    ends_clause,
    is_for_log,
    taken_back_at,
    word_of,
    words_from,
)
from earguard.core.pii.kinds.record import Detailed
from earguard.core.pii.spans import BLANK

_MOST_WORDS, _MOST_CLAUSES, _SHORT_ANSWER = 7, 8, 80
_CLAUSE_START = re.compile(r"\A|[,.;:?!。、\0]+")
_INTRODUCTION = "(?:(?P<own>{identity.INTRODUCTIONS})|{identity.MENTIONS}),? (?:{identity.HESITATIONS},? )?"
_OWN_WORDS = " {identity.INTRODUCTIONS identity.AFTER_FULL_NAMES}"
_BEFORE_SPELLING = r"(?:[ ,.:(—-]|{identity.SPELLING_LEADS pii.COPULAS numbers.FILLERS}){1,16}"
_HINT = r",? {identity.SPELLING_HINTS} ([a-z](?:[ -]?[a-z])?)(?:'?s)?\b(?!')(?: {identity.HINT_PLACES})?"
_WHOLE_FIELD = re.compile(r"[^\W\d_]{1,30}(?:[ ,.'’·-]{1,2}[^\W\d_]{1,30}){0,6}\.?")
_LETTER = re.compile(r"(?<![\w'])[a-z](?![\w'])")
_CAPITALS = re.compile(r"(?<![\w'-])[A-ZÀ-Þ][^\W\d_A-Z]")


def find(context: Context) -> Iterator[Detailed]:
    asked = asked_for(context, (ANY_NAME, *NAME_PARTS))
    if context.is_field and asked and _fills_field(context, asked):
        yield 0, len(context.raw), context.raw.strip(), False, asked
        return
    asked = "" if context.is_field else asked
    cues = list(cued(context, (ANY_NAME, *NAME_PARTS)))
    found = [*_cued(context, cues), *_introduced(context)]
    found += _answers(context, asked, has_name=bool(found)) if asked else []
    found += han_names.find(context, asked, cues) if context.has_han else []
    found += _capitalised(context) if is_for_log(context) else []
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
        return han_names.is_likely(value, context)
    words = [word_of(word, context) for word in WORD.finditer(context.folded)]
    return bool(words) and _is_person(words)


def _is_person(words: list[Word]) -> bool:
    """With no other sign: "Jamie Lee" and "Okoro Smith" are, but "Ruby Slippers" and "Advil" aren't."""
    is_all_names = all(word.is_listed or not word.is_everyday or len(word.text) < 4 for word in words)
    has_both = len(words) > 1 and words[0].is_given_name and words[-1].is_surname
    is_telling = any(word.is_listed and not word.is_everyday for word in words)
    return is_all_names and (has_both or is_telling) and (len(words) > 1 or words[0].is_given_name)


def _cued(context: Context, cues: list[tuple[int, str]]) -> Iterator[Detailed]:
    phrases = context.vocabulary["identity.NAME_CUES"].finditer(without_other_owners(context))
    for place, part in (*cues, *((cue.end(), FULL_NAME) for cue in phrases)):
        start = _after_title(after_lead(place, context), context)
        words = _name_at(start, context, is_due=True)
        if part != ANY_NAME or (words and _is_person(words)):
            yield from _found(start, words, context, part)


def _answers(context: Context, part: str, *, has_name: bool) -> list[Detailed]:
    folded, found = context.folded, list[Detailed]()
    letters = [letter.start() for letter in _LETTER.finditer(folded)]
    for clause in _CLAUSE_START.finditer(folded):
        start = _after_title(after_lead(clause.end(), context), context, is_own=not (found or has_name))
        if found and start < found[-1][1]:
            continue
        words = _name_at(start, context, is_due=False, is_answer=True)
        # What follows the name answers something else: "Jamie Lee, metformin".
        is_first = not (found or has_name)
        is_telling = any(word.is_listed and not word.is_everyday for word in words)
        if not words or is_first or is_telling or _is_person(words):
            found += _found(start, words, context, part)
    if not (found or has_name):
        for word in (word_of(word, context) for word in WORD.finditer(folded)):
            is_name = word.is_listed and not word.is_everyday and not _is_of_staff(word.start, context)
            if is_name and not (found and word.start < found[-1][1]):
                found += _found(word.start, _name_at(word.start, context, is_due=False), context, part)
    if not (found or has_name) and (words := _short_answer(context)):
        found += _found(words[0].start, words, context, part)
    left = [at for at in letters if not any(name[0] <= at < name[1] for name in found[:_MOST_WORDS])]
    is_garbled = any(folded[at] not in context.words("pii.LETTER_WORDS") for at in left) and len(letters) > 2
    if is_garbled and len(folded) <= _SHORT_ANSWER and not re.search(f"[0-9] ?[0-9]|{BLANK}", folded):
        return [(0, len(folded), context.raw, True, part)]
    return found


def _short_answer(context: Context) -> list[Word]:
    """One or two everyday words that are all of the answer, and that ask for nothing: "river tailor"."""
    words = list(islice(words_from(after_lead(0, context), context), 2))
    meaningful = context.vocabulary[Lexicon].meaningful
    is_plain = not any(
        word.is_function or word.text in meaningful or _describes(word, context) for word in words
    )
    return words if words and is_plain and not context.folded[words[-1].end :].strip(" .") else []


def _introduced(context: Context) -> Iterator[Detailed]:
    """After words such as "this is", which far more often lead to something else."""
    vocabulary, folded = context.vocabulary, context.folded
    is_agent = not is_for_log(context) and vocabulary["identity.AGENT_PHRASES"].search(folded)
    for cue in vocabulary[_INTRODUCTION].finditer(folded):
        start = _after_title(cue.end(), context, is_own=bool(cue["own"]))
        words = _name_at(start, context, is_due=start > cue.end())
        if (
            words
            and not (is_agent and cue["own"])
            and (start > cue.end() or _is_introduced(words, cue, context))
        ):
            yield from _found(start, words, context, FULL_NAME)
    titles = "{identity.TITLES identity.STAFF}\\.? " if is_for_log(context) else "{identity.TITLES}\\.? "
    for title in vocabulary[titles].finditer(folded):
        words = _name_at(title.end(), context, is_due=False)
        if words and (words[0].stands_out or words[0].is_listed or "." in title[0]):
            yield from _found(title.end(), words, context, FULL_NAME)
    if not (is_agent or context.is_field or context.asks("identity.OTHER_OWNERS")):
        yield from _announced(context)


def _announced(context: Context) -> Iterator[Detailed]:
    """A name that opens a clause: "Jamie here", or "Hello, Jamie Lee, I need a refill"."""
    for clause in islice(_CLAUSE_START.finditer(context.folded), _MOST_CLAUSES):
        start = _after_title(after_lead(clause.end(), context), context, is_own=False)
        if not (words := _name_at(start, context, is_due=False)):
            continue
        first, last = words[0], words[-1]
        is_full = len(words) > 1 and _is_person(words) and (first.is_given_name or not first.is_everyday)
        if context.vocabulary[",? {identity.AFTER_NAMES}"].match(context.folded, last.end):
            is_name = first.is_given_name or is_full or not any(word.is_everyday for word in words)
        else:
            is_ended = ends_clause(last.end, context) or context.vocabulary[_OWN_WORDS].match(
                context.folded, last.end
            )
            is_name = is_full and first.is_given_name and last.text not in context.words("identity.REGIONS")
            is_name = is_name and bool(is_ended) and not _is_place(words, context)
        if is_name:
            yield from _found(start, words, context, FULL_NAME)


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
    if _is_person(words):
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


def _capitalised(context: Context) -> Iterator[Detailed]:
    """A given name, or capitalised words in a row. Some will be places or firms."""
    end, things = 0, context.words("identity.TITLE_WORDS", "identity.DATE_WORDS", "pii.OTHER_CUES")
    for start in (0, *(capital.start() for capital in _CAPITALS.finditer(context.raw))):
        words = _name_at(start, context, is_due=False) if start >= end else []
        words = [word for word in words if word.text not in things]
        if not words:
            continue
        is_row = len(words) > 1 and all(word.is_capitalised for word in (words[0], words[-1]))
        is_name = words[0].is_given_name and not words[0].is_everyday
        if is_name or (is_row and any(word.is_listed or not word.is_everyday for word in words)):
            end = words[-1].end
            yield words[0].start, end, context.raw[words[0].start : end], False, FULL_NAME


def _after_title(start: int, context: Context, *, is_own: bool = True) -> int:
    """A doctor's name is hidden only if it is the speaker's own."""
    titles = "{identity.TITLES identity.STAFF}\\.? " if is_own else "{identity.TITLES}\\.? "
    title = context.vocabulary[titles].match(context.folded, start)
    return title.end() if title else start


def _is_of_staff(start: int, context: Context) -> bool:
    return bool(context.vocabulary["{identity.STAFF}\\.? "].ending(context.folded, max(0, start - 16), start))


def _name_at(start: int, context: Context, *, is_due: bool, is_answer: bool = False) -> list[Word]:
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
    is_plain = first.is_given_name or (is_due and not first.is_function and not _describes(first, context))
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


def _continues(word: Word, first: Word, context: Context, *, is_last: bool) -> bool:
    if len(word.text) == 1:
        return is_last and not word.is_function
    if word.is_function:
        return word.is_surname and (word.stands_out or is_last)
    if first.is_capitalised and not word.is_capitalised:
        return (word.is_listed or is_last) if not word.is_everyday else word.is_surname and is_last
    is_rare_surname = is_last and first.is_given_name and not _describes(word, context)
    return word.may_be_name or word.is_capitalised or is_rare_surname


def _describes(word: Word, context: Context) -> bool:
    return context.vocabulary["{~pii.WORD_ENDINGS}"].ending(word.text) is not None


def _found(start: int, words: list[Word], context: Context, part: str) -> Iterator[Detailed]:
    """A name, together with whatever says how it is written."""
    vocabulary, folded = context.vocabulary, context.folded
    said, end, is_unsure = [context.raw[word.start : word.end] for word in words], start, False
    if words:
        end = words[-1].end
    else:
        said, end = spelled_at(start, context)
        said = parted(said[0], context) if len(said) == 1 and part == FULL_NAME else said
    if not said or (not words and context.vocabulary["[ -]?[0-9]"].match(folded, end)):
        return
    if hint := vocabulary[_HINT].match(folded, end):
        end, is_unsure = hint.end(), re.sub("[ -]", "", hint[1]) not in folded[start:end]
        rest = _name_at(end + 1 + folded.startswith(",", end), context, is_due=False) if not said[1:] else []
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
