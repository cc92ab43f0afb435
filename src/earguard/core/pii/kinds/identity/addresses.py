"""Postal addresses: after a cue, in answer to a question, under a key, or known by their street."""

import re
from collections.abc import Iterator
from itertools import islice

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import (
    ADDRESS,
    ADDRESS_PARTS,
    NAME_PARTS,
    POSTCODE,
    asked_for,
    asks_for_number,
    asks_outright,
    cued,
)
from earguard.core.pii.kinds.identity.words import (
    CLAUSE_START,
    WORD,
    after_lead,
    is_for_log,
    taken_back_at,
    word_of,
    words_from,
)
from earguard.core.pii.kinds.record import Detailed
from earguard.core.pii.spans import BLANK, Span, replace
from earguard.core.text.characters import has_han
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.runs import NumberRun, read_numbers, run_of
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_LONGEST, _MOST_PLAIN_WORDS, _LONGEST_POSTCODE, _PHONE_DIGITS = 200, 3, 48, 7
_LONGEST_HAN_NAME, _LONGEST_TAIL = 3, 8
_GAP = re.compile(r"[\s,#/°º()>-]{0,6}")
_MOST_CLAUSES, _STREET_REACH, _HOUSE_DIGITS = 24, 70, 4
_STREET_BEFORE = r"(?:\b[0-9][\w.'-]*+(?: [\w.'-]++){0,7}|\b[A-Z]\w++ [0-9]++)[\s,>]{1,4}"
_TOWN_AFTER = r"(?:\.?[\s,>]{1,6}(?!(?i:{pii.SPEAKER_WORDS}))[A-ZÀ-Þ0-9(][\w'()-]{0,30}){1,8}"
_BEFORE_TOWN = re.compile(r"\. (?=(?:[A-Z0-9]\w{0,20}[ ,]{0,2}){1,6}+(?:\.|\Z))")
_FIGURES = re.compile(r"[a-z]{0,2}[0-9]{1,6}(?:-[0-9]{4})?[a-z]{0,3}(?:[0-9][a-z]{0,2})?(?![0-9a-z])")
_HAN_CLAUSE = "(?:(?!{identity.CLAUSE_OPENERS}|[0-9零〇一幺二三四五六七八九]{7})[\\w#-]| (?=\\w)){1,80}"
_CLAUSE = re.compile(r"([\w' #-]{1,60}+)(?:[,、] ?|(?=[.!。]|\Z))")
_PLAIN = "(?!{pii.COMMON_WORDS pii.UNITS identity.DATE_WORDS})[a-z'-]{2,20}"
_LED_STREET = f"{{identity.ADDRESS_LEADS}} (?=(?:{_PLAIN} ){{1,3}}{{identity.STREETS}})"
_LAST_WORDS = f"(?: {_PLAIN}){{1,3}}(?:,|[ .]*\\Z)"
_HOME = "identity.ASKS.address identity.HOME_TOPICS"
_JOINTS = "identity.ADDRESS_LINKS"
_PLACES = "identity.STREETS identity.STREET_OPENERS identity.UNITS"


class _Shapes:
    """The packs' own patterns, in which `{number}` is a number and `{word}` is no everyday word."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        known = vocabulary[number_words]
        word = any_of(sorted(word for word in known.openers if not has_han(word)))
        number = f"(?:(?<![0-9])[0-9{known.numerals}]{{1,6}}+|{word}(?:[ -]{word}){{0,5}})"
        place = r"(?!{pii.COMMON_WORDS pii.UNITS identity.DATE_LINKS} )[\w'.-]{1,20}"
        forms = (form.replace("{word}", place) for form in vocabulary.arrays("identity.ADDRESS_PATTERNS"))
        self.addresses = [vocabulary[form.replace("{number}", number)] for form in forms]


def find(context: Context) -> Iterator[Detailed]:
    asked = asked_for(context, ADDRESS_PARTS)
    is_text = BLANK not in context.folded and context.folded.strip() not in context.words(
        "identity.NO_VALUES"
    )
    if asked and context.is_field and is_text and 0 < len(context.raw.strip()) <= _LONGEST:
        yield 0, len(context.raw), context.raw.strip(), False, asked
        return
    done, asked = 0, "" if context.is_field else asked
    for start, part, is_due in sorted(_starts(context, asked)):
        if start >= done and (end := _end(start, part, context, is_due=is_due, is_asked=bool(asked))) > start:
            start, end = _widened(start, end, context) if is_for_log(context) else (start, end)
            done, corrected_at = end, taken_back_at(end, context)
            opener = context.vocabulary[number_words].opener
            is_taken_back = bool(corrected_at and opener.match(context.folded, corrected_at))
            yield start, end, _as_written(start, end, part, context), is_taken_back, part
    if asked == ADDRESS and not (done or "[ADDRESS" in context.raw):
        yield from _whole_answer(context)


def _whole_answer(context: Context) -> Iterator[Detailed]:
    """With no street or number to go by, an answer is the address unless it is a remark: "Rose Cottage"."""
    if not asks_outright(context, _HOME) or asked_for(context, NAME_PARTS):
        return
    start = end = place = _after_lead(0, context)
    while (clause := _CLAUSE.match(context.folded, place)) and _may_be_place(clause, context):
        place, end = clause.end(), clause.end(1)
    if end > start:
        yield start, end, _as_written(start, end, ADDRESS, context), True, ADDRESS


def _may_be_place(clause: re.Match[str], context: Context) -> bool:
    if has_han(clause[1]):
        return len(clause[1]) > 2 and not context.vocabulary["identity.REMARKS"].search(clause[1])
    words = [word_of(word, context) for word in WORD.finditer(context.folded, *clause.span(1))]
    places = context.words("identity.PLACE_WORDS", *_PLACES.split())
    marks = [word.may_be_name or word.text in places for word in words]
    numbers = context.vocabulary[number_words].openers | context.words("identity.ORDINALS")
    is_remark = any(
        word.is_function
        and not (word.stands_out or word.text in numbers or word.text in context.words(_JOINTS))
        for word in words
    )
    return any(marks) and not is_remark and (marks[0] or words[-1].stands_out or words[0].text in numbers)


def _widened(start: int, end: int, context: Context) -> tuple[int, int]:
    """For logs, with the street before "Apt. 4", as in "Storgatan 52", and the capitalised words after it."""
    street = context.vocabulary[_STREET_BEFORE].ending(context.raw, max(0, start - _STREET_REACH), start)
    town = context.vocabulary[_TOWN_AFTER].match(context.raw, end)
    return street.start() if street else start, town.end() if town else end


def _starts(context: Context, asked: str) -> Iterator[tuple[int, str, bool]]:
    """Where one may begin, and whether something has said that one is due there."""
    vocabulary, folded = context.vocabulary, context.folded
    phrases = ((cue.end(), ADDRESS) for cue in vocabulary["identity.ADDRESS_CUES"].finditer(folded))
    for place, part in (*cued(context, ADDRESS_PARTS), *phrases):
        yield _after_lead(place, context), part, True
    may_be_name = bool(asked and asked_for(context, NAME_PARTS))
    for clause in islice(CLAUSE_START.finditer(folded), _MOST_CLAUSES) if asked else ():
        start = _after_lead(clause.end(), context)
        if not (may_be_name and _opens_with_name(start, context)):
            yield start, asked, True
    # Anything may lead up to it: "I'm out on ...", "my mom's place 375 ...".
    if asked and not (may_be_name or context.has_han):
        for street in islice(vocabulary[_LED_STREET].finditer(folded), _MOST_CLAUSES):
            yield street.end(), asked, True
        for run in context.runs[:_MOST_CLAUSES]:
            is_house = 1 < len(run.digits) <= _HOUSE_DIGITS and not context.is_other(run.start)
            if is_house and vocabulary[_LAST_WORDS].match(folded, run.end):
                yield run.start, asked, True
    if vocabulary[number_words].opener.search(folded):
        for shape in vocabulary[_Shapes].addresses:
            for address in shape.finditer(folded):
                if asked or is_for_log(context) or not address.lastgroup:
                    yield address.start(), ADDRESS, False
    for run in context.runs[:_MOST_CLAUSES] if asked == POSTCODE or may_be_name else ():
        if len(run.digits) == 5 or (asked == ADDRESS and len(run.digits) < 5):
            yield run.start, asked, True


def _after_lead(start: int, context: Context) -> int:
    start = after_lead(start, context)
    lead = context.vocabulary["(?:{identity.ADDRESS_LEADS} ?){1,4}"].match(context.folded, start)
    return lead.end() if lead else start


def _opens_with_name(start: int, context: Context) -> bool:
    if has_han(context.folded[start : start + 1]):
        return bool(
            context.vocabulary["{identity.SURNAMES}[一-鿿]{1,2}(?![\\w])"].match(context.folded, start)
        )
    word = WORD.match(context.folded, start)
    is_place = context.vocabulary[_PLACES].match(context.folded, start)
    return bool(word and not is_place and word[0] not in context.vocabulary[number_words].openers)


def _end(start: int, part: str, context: Context, *, is_due: bool, is_asked: bool) -> int:
    """Where the address that begins at `start` ends, or 0 if none does."""
    if part == POSTCODE and (end := _postcode_end(start, context)):
        return end
    if has_han(context.folded[start : start + 8].lstrip("0123456789")[:1]):
        return _han_end(start, context, is_asked=is_asked)
    vocabulary, folded = context.vocabulary, context.folded
    place, end, plain = start, 0, 0
    has_number = has_place = has_name = is_closed = False
    while place - start < _LONGEST and plain <= _MOST_PLAIN_WORDS:
        word = word_of(found, context) if (found := WORD.match(folded, place)) else None
        if link := vocabulary[f"{{{_JOINTS}}}|{{identity.CROSSINGS}}"].match(folded, place) if end else None:
            place, plain = link.end(), plain + 1
        elif marked := vocabulary[_PLACES + " identity.PLACE_WORDS"].match(folded, place):
            has_place = (
                has_place
                or marked[0] not in context.words("identity.PLACE_WORDS")
                or context.raw[place].isupper()
            )
            # A numbered street: "west fifth".
            has_name = has_name or bool(
                has_number and vocabulary[" {identity.ORDINALS}"].match(folded, marked.end())
            )
            is_street = marked[0] in context.words("identity.STREETS")
            is_closed = is_closed or is_street
            has_name = has_name or (
                is_street and plain > 0 and marked[0] not in context.words("identity.VAGUE_STREETS")
            )
            place, end, plain = marked.end(), marked.end(), 0
            place += len(marked[0]) < 5 and folded.startswith(".", place)
        elif number_end := _number_end(place, context):
            place, end, plain, has_number = number_end, number_end, 0, True
        elif (
            not word
            or vocabulary["identity.CLAUSE_OPENERS"].match(folded, place)
            or (is_closed and _opens_full_name(place, context))
        ):
            break
        elif word.may_be_name or _is_initials(word.start, word.end, context):
            place, end, plain, has_name = word.end, word.end, 0, True
        elif word.is_function and not (word.stands_out and not is_closed):
            break
        else:
            # "Mountain View" in lower case is a town only if more of the address follows.
            place, plain = word.end, plain + 1
            end = place if has_number and not is_closed and not folded[place : place + 1].strip(".") else end
        gap = (_town_after_stop(place, context) if place == end else None) or _GAP.match(folded, place)
        place = gap.end() if gap else place
    if not is_due or part not in (ADDRESS, POSTCODE):
        return end
    is_postcode = has_number and re.fullmatch("[0-9]{5}", folded[start:end])
    # As the whole answer, a number and any word will do: "forty four maple".
    run = (
        _run_at(start, context) if end and not folded[end:].strip(" .") and not is_for_log(context) else None
    )
    has_name = has_name or bool(run and len(run.digits) > 1 and start + run.end < end and plain)
    return end if (has_place and (has_number or has_name)) or (has_number and has_name) or is_postcode else 0


def _opens_full_name(start: int, context: Context) -> bool:
    words = list(islice(words_from(start, context), 2))
    return len(words) == 2 and words[0].is_given_name and words[1].is_surname and not words[1].is_everyday


def _town_after_stop(place: int, context: Context) -> re.Match[str] | None:
    """A recogniser may write the town, or the unit, as a sentence of its own."""
    stop = _BEFORE_TOWN.match(context.raw, place)
    word = next(words_from(stop.end(), context), None) if stop else None
    is_place = word and (
        word.may_be_name or word.text in context.words("identity.UNITS", "identity.PLACE_WORDS")
    )
    return stop if is_place else None


def _is_initials(start: int, end: int, context: Context) -> bool:
    """A unit's letter, or a state such as "OR"."""
    written = context.raw[start:end]
    if len(written) == 1:
        is_followed = context.vocabulary[" [a-z]{2}|'"].match(context.folded, end)
        return written.lower() not in context.words("pii.LETTER_WORDS") or not is_followed
    return len(written) == 2 and written.isupper() and not context.raw[max(0, start - 12) : end].isupper()


def _run_at(start: int, context: Context) -> NumberRun | None:
    """The number that begins at `start`, up to a pause."""
    said = re.split(r"[,;\n\0]|\. ", context.folded[start : start + _LONGEST_POSTCODE * 2])[0]
    is_number = context.vocabulary[number_words].opener.match(said)
    runs = read_numbers(said, context.vocabulary) if is_number else []
    return runs[0] if runs and not runs[0].start else None


def _number_end(start: int, context: Context) -> int:
    """A house's or a unit's number, or a postcode. Not a phone number, an amount or a time."""
    vocabulary, folded = context.vocabulary, context.folded
    figures, run = _FIGURES.match(folded, start), _run_at(start, context)
    end = max(figures.end() if figures else 0, start + run.end if run else 0)
    if run and len(run.digits) >= _PHONE_DIGITS and not (figures and figures.end() == start + run.end):
        # A postcode may have a unit's number before it, or a phone number after it.
        heads = (run_of(run.parts[:count]) for count in range(1, run.size + 1))
        sizes = (5, len(run.digits)) if len(run.digits) < 10 and len(run.groups[-1]) == 5 else (5,)
        fitting = [head for head in heads if len(head.digits) in sizes and len(run.digits) not in (10, 11)]
        return start + fitting[-1].end if fitting else 0
    if ordinal := vocabulary["[ -]?{identity.ORDINALS}|(?<=[0-9])[a-z]{1,2}\\b"].match(folded, end or start):
        return ordinal.end()
    is_amount = vocabulary["[ -]?{pii.UNITS}|:[0-9]| ?[ap]\\.?m\\b"].match(folded, end)
    is_place = vocabulary[f"[ -]?{{{_PLACES}}}"].match(folded, end)
    return end if end and (is_place or not is_amount) else 0


def _postcode_end(start: int, context: Context) -> int:
    """Figures, or figures among letters that are written, spelled or garbled."""
    vocabulary, folded = context.vocabulary, context.folded
    if (run := _run_at(start, context)) and len(run.digits) in (5, 6, 9):
        return start + run.end
    if run and len(run.digits) > 9:
        return _number_end(start, context)
    is_only = not asks_for_number(context)
    rest = vocabulary["(?:(?!{identity.CLAUSE_OPENERS})[a-z0-9]{1,9}\\b[ +&-]*){1,14}"].match(folded, start)
    if not (rest and is_only and vocabulary[number_words].opener.search(rest[0])):
        return 0
    words = rest[0].split()
    if sum(map(str.isdecimal, rest[0])) >= _PHONE_DIGITS:
        return 0
    spelled = context.words("pii.SPELLING_ALPHABET") | vocabulary[number_words].openers
    count = sum(len(word) <= 2 or not word.isalpha() or word in spelled for word in words)
    return start + len(rest[0].rstrip(" +&-")) if 2 * count > len(words) and len(rest[0]) > 3 else 0


def _han_end(start: int, context: Context, *, is_asked: bool) -> int:
    """Clause by clause, for as long as each names a place."""
    vocabulary, folded = context.vocabulary, context.folded
    place, end, marks, is_place = start, 0, 0, False
    while place - start < _LONGEST and (clause := vocabulary[_HAN_CLAUSE].match(folded, place)):
        marked = vocabulary["{identity.NOT_PLACES}|(?P<mark>{identity.PLACE_MARKS})"].finditer(
            folded, *clause.span()
        )
        found = [mark for mark in marked if mark["mark"]]
        pause = vocabulary["(?:[,、…]|{identity.HESITATIONS})+"].match(folded, clause.end())
        remark = vocabulary["identity.REMARKS"].search(
            folded, found[-1].end() if found else place, clause.end()
        )
        if not found:
            # An estate's name may have no mark: 金地格林，七号楼.
            if is_asked and place == start and pause and not remark and len(clause[0]) > _LONGEST_HAN_NAME:
                place = pause.end()
                continue
            break
        rest = vocabulary["{identity.AFTER_PLACE_MARKS}"].match(folded, found[-1].end(), clause.end())
        end, marks = (rest or found[-1]).end(), marks + len(found) + bool(rest and rest[0])
        # In an answer it runs on until a remark begins: 王庄村东头.
        tail = folded[end : remark.start() if remark else clause.end()].rstrip()
        is_place = marks > 1 or (is_asked and _is_named_place(start, end, context))
        if is_asked and is_place and len(tail) <= _LONGEST_TAIL and not (rest and len(rest[0]) > 2):
            end += len(tail)
        # A district may end in no mark: 深圳南山.
        if clause.end() - end > 2 or not pause:
            break
        place = pause.end()
    return end if is_place else 0


def _is_named_place(start: int, end: int, context: Context) -> bool:
    """With one mark, it must be all that was said, as in 保利心语八栋."""
    said, remarks = context.folded[start:end], context.vocabulary["identity.REMARKS"]
    if start != _after_lead(0, context) or len(context.folded) - end > _LONGEST_TAIL:
        return False
    if asks_outright(context, _HOME) and len(said) > 2:
        return not remarks.match(said) and len(remarks.findall(said)) < 2
    return len(said) > _LONGEST_HAN_NAME + 1 and not remarks.search(said)


def _as_written(start: int, end: int, part: str, context: Context) -> str:
    """With figures for numbers that were said in words."""
    raw, folded, vocabulary = context.raw[start:end], context.folded[start:end], context.vocabulary
    hesitations = vocabulary["[ ,…]*{identity.HESITATIONS}[,…]?"].finditer(folded)
    if said := [Span("", *each.span()) for each in hesitations]:
        raw, folded = (replace(text, [(each, "") for each in said]) for text in (raw, folded))
    if has_han(raw) and part != POSTCODE:
        return raw
    edits = []
    for clause in re.finditer("[^,]+", folded):
        for run in read_numbers(clause[0], vocabulary):
            first, last = clause.start() + run.start, clause.start() + run.end
            # In "twelve forty second street" it isn't clear where the house's number ends.
            if not (run.is_written or vocabulary["[ -]?{identity.ORDINALS}"].match(folded, last)):
                edits.append((Span("", first, last), run.digits))
    return replace(raw, edits)
