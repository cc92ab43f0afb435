"""The sentence of a reply that proposes a call's action and asks for a yes, if there plainly is one."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from earguard.core.text.terms import PAUSE
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import Action
from earguard.core.tools.readback.reading import FRAMES, Reading
from earguard.core.tools.readback.remarks import is_routine, unaccounted
from earguard.core.tools.readback.sentence import Places, Sentence
from earguard.core.tools.readback.values import Sort

_MOST_PROPOSALS = 6
_AROUND = f"{FRAMES} readback.LEADS readback.TAGS readback.CLOSERS"


class Offer(NamedTuple):
    # The words about this call alone.
    reading: Reading
    # The reply's other sentences, and the one just before.
    context: list[Reading]
    previous: Reading | None
    # The proposing sentence, with its parts about other actions.
    uncut: Reading


def offers(sentences: list[Sentence], call: Call, others: list[Action]) -> Iterator[Offer]:
    """`others` are the actions of the agent's other tools, which the same reply may propose too."""
    readings = [Reading(sentence, call) for sentence in sentences]
    prompts, after = [], list[Reading]()
    while readings and (_is_closer(readings[-1]) or _follows_the_question(readings, others)):
        if _is_closer(readings[-1]):
            prompts.append(readings.pop().sentence)
        else:
            after.append(readings.pop())
    if not readings:
        return
    last, places = readings[-1].sentence, [len(readings) - 1]
    if _is_go_ahead(last):
        places += _proposed_before(readings[:-1], last, others)
    elif not last.is_question and not last.terms.has("readback.PROMPTS"):
        prompt = next((each for each in prompts if each.terms.has("readback.PROMPTS")), None)
        places = [*_proposed_before(readings, prompt, others)] if prompt else []
    for at in places[:_MOST_PROPOSALS]:
        context = [each for each in readings + after if each is not readings[at]]
        context = [each for each in context if not (each.sentence is last and _is_go_ahead(last))]
        if not all(is_routine(each, call, others) for each in context):
            continue
        if any(map(_undermines, context)) or not _is_well_introduced(readings, at):
            continue
        for part in _parts(readings[at], call, others):
            for sentence in _items(Reading(part, call), call):
                reading = Reading(sentence, call)
                if reading.verbs and _is_closed(reading, call) and not reading.repeats_its_verb:
                    yield Offer(reading, context, readings[at - 1] if at else None, readings[at])


def _is_only(sentence: Sentence, lists: str) -> bool:
    return set(sentence.words) <= sentence.listed(lists)


def _is_well_introduced(readings: list[Reading], at: int) -> bool:
    """What leads up to an item or a colon decides whose action it is: "On the website: 1. Cancel it"."""
    if readings[at].sentence.terms.has("readback.SPEAKER"):
        return True
    for before, reading in reversed([*pairwise(readings[: at + 1])]):
        sentence = before.sentence
        if not (reading.sentence.is_listed or sentence.leads_in):
            break
        if sentence.is_listed and not sentence.leads_in:
            continue
        if before.unexplained(f"{_AROUND} readback.DETAILS readback.LISTING readback.THE_ABOVE"):
            return False
    return True


def _undermines(remark: Reading) -> bool:
    """Whether another sentence asks something else, or may take the action back: "It won't be booked"."""
    sentence = remark.sentence
    is_denied = any(chunk & remark.doubts & sentence.listed("readback.DENIALS") for chunk in _acting(remark))
    is_alternative = bool(sentence.terms.ends("readback.ALTERNATIVES"))
    return (
        is_denied
        or is_alternative
        or _reports(remark)
        or sentence.is_question
        or sentence.terms.has("readback.STEERING")
    )


def _acting(remark: Reading) -> list[Places]:
    """Its clauses that speak of the action, but for "it isn't enabled", which only says how things are."""
    terms, chunks = remark.sentence.terms, remark.sentence.chunks()
    places = {start for start, _ in remark.verbs if not terms.ends_with("readback.NOT_YET", start)}
    places -= remark.notices
    if terms.has("readback.AFTERWARDS"):
        return []
    return [chunk for chunk in chunks if chunk & places]


def _is_closer(reading: Reading) -> bool:
    sentence = reading.sentence
    may_close = not sentence.is_question or sentence.terms.has("readback.PROMPTS")
    lists = "readback.CLOSERS readback.LEADS readback.ASIDES"
    return may_close and set(sentence.words) <= sentence.listed(lists) | reading.prices - reading.amounts


def _follows_the_question(readings: list[Reading], others: list[Action]) -> bool:
    """Whether the last sentence only adds what a yes will bring about."""
    remark, sentence = readings[-1], readings[-1].sentence
    if sentence.is_question or not any(each.sentence.is_question for each in readings[-2:]):
        return False
    is_firm = remark.firm >= set(sentence.words) and not _offers_something_else(remark, others)
    return is_firm and sentence.terms.has("readback.AFTERMATH") and not sentence.terms.has("readback.PROMPTS")


def _is_go_ahead(sentence: Sentence) -> bool:
    """Whether it only asks for a yes to what came before: "Shall I go ahead?", "Is that okay?"."""
    asks = sentence.is_question and sentence.terms.has("readback.ASKING readback.TAGS")
    is_bare = _is_only(sentence, f"{_AROUND} readback.PROCEEDING readback.PRONOUNS readback.THE_ABOVE")
    return is_bare and (asks or sentence.terms.has("readback.PROMPTS"))


def _proposed_before(readings: list[Reading], question: Sentence, others: list[Action]) -> Iterator[int]:
    """The sentences that a bare "Shall I go ahead?" may be about, back to any other offer."""
    is_explicit = question.terms.has("readback.GOING_AHEAD")
    for at, reading in reversed([*enumerate(readings)]):
        sentence = reading.sentence
        # "Here is the refund summary. Is that correct?" asks about facts, and for no action.
        is_open = not any(each.set_aside for each in readings[at:])
        may_be_heading = is_open and question.terms.has("readback.AUTHORISING")
        is_put = sentence.terms.has(FRAMES) or sentence.is_listed or at == len(readings) - 1
        if reading.verbs and ((is_put and _is_framed(reading)) or (may_be_heading and _is_heading(reading))):
            yield at
        elif _offers_something_else(reading, others) or not _is_detail(reading, is_explicit=is_explicit):
            return


def _is_heading(reading: Reading) -> bool:
    sentence = reading.sentence
    return (
        not sentence.is_question
        and (sentence.leads_in or sentence.is_listed)
        and sentence.terms.has("readback.SUMMARIES")
    )


def _reports(item: Reading) -> bool:
    """ "Cancelled by the airline" says what has been done."""
    endings = tuple(item.sentence.terms.vocabulary.words("consent.PARTICIPLE_ENDINGS"))
    return 0 in item.verb_places and item.sentence.terms[0].endswith(endings)


def _offers_something_else(remark: Reading, others: list[Action]) -> bool:
    """Besides how the action is paid for, and the other items of a list."""
    sentence = remark.sentence
    if sentence.terms.has("readback.SUGGESTING"):
        return True
    if not (sentence.terms.has("readback.OFFERING") and remark.unexplained(f"{_AROUND} readback.DETAILS")):
        return False
    is_addition = sentence.terms.has("readback.NEXT_ACTIONS") and any(each.verbs(sentence) for each in others)
    return not (is_addition or remark.amounts or sentence.terms.has("readback.SETTLING"))


def _is_detail(remark: Reading, *, is_explicit: bool) -> bool:
    """Whether it keeps to the subject. After "Your name is Lee", a yes to "Correct?" is to the name."""
    sentence = remark.sentence
    if sentence.is_listed or sentence.leads_in or remark.amounts or remark.notices or remark.verbs:
        return True
    if sentence.terms.has("readback.AFTERMATH readback.UNAFFECTED") or _is_only(sentence, "readback.LEADS"):
        return True
    if is_explicit:
        return (
            remark.is_about_the_call or bool(remark.set_aside) or not remark.unexplained("readback.DETAILS")
        )
    return not (sentence.terms.has("readback.BEING") or remark.unexplained("readback.DETAILS"))


def _clause_start(reading: Reading) -> int:
    terms = reading.sentence.terms
    return max((at + 1 for at in range(reading.verbs[0][0]) if terms[at] == PAUSE), default=0)


def _is_framed(reading: Reading) -> bool:
    """Whether the action is put as the agent's, and yet to be done: after "shall I", or as a bare order."""
    sentence, terms, (start, end) = reading.sentence, reading.sentence.terms, reading.verbs[0]
    if terms.ends("readback.NOT_AFTER_VERBS", end):
        return False
    if terms.ends_with("readback.PASSIVES", start):
        return True
    leading = sentence.listed(f"{FRAMES} readback.LEADS readback.BEFORE_VERBS") | sentence.figure_places
    # The thing may come first: "this plan change", 限额调到两万.
    leading |= reading.known
    at = next(at for at in range(_clause_start(reading), start + 1) if at not in leading or at == start)
    if at < start and not terms.ends("readback.FRONTING", at):
        return False
    has_frame = any(place <= start for place, _ in terms.spans(FRAMES))
    # In 刘医生取消预约, it is the doctor who cancels.
    before = set(range(_clause_start(reading), start))
    is_marked = before & (reading.nouns | sentence.listed("readback.FRONTING") | {*sentence.roles})
    has_subject = before & reading.descriptions and not is_marked
    is_callers = has_subject or terms.ends("readback.THE_CALLER", _clause_start(reading))
    return has_frame or (terms.is_in("readback.VERBS.*", start, end) and not is_callers)


def _is_closed(reading: Reading, call: Call) -> bool:
    """Whether every word is accounted for. Details and reasons may stand in clauses of their own."""
    sentence, start = reading.sentence, _clause_start(reading)
    unknown = reading.unknown(_AROUND) - _afterthoughts(reading, call)
    unknown -= sentence.listed("readback.SUMMARIES") if _is_heading(reading) else set()
    unknown -= {at for at in sentence.listed("readback.DETAILS") if at < start}
    for chunk in (chunk for chunk in sentence.chunks() if chunk & unknown):
        is_reason = max(chunk) < start and sentence.terms.ends("readback.REASONS", min(chunk))
        if not (is_reason and not chunk & unaccounted(reading, call)) and not reading.is_callers_name(chunk):
            return False
    return not unknown & sentence.listed("readback.AND")


def _afterthoughts(reading: Reading, call: Call) -> Places:
    """What follows the action and only says why, or where the money goes: ", refunded to your Visa"."""
    sentence, (_, verb_end) = reading.sentence, reading.verbs[0]
    settling = sentence.listed("readback.SETTLING")
    later = (chunk for chunk in sentence.chunks() if min(chunk) >= verb_end and chunk & settling)
    plain = (
        reading.asides
        | settling
        | sentence.listed("readback.DETAILS readback.OUTCOMES")
        | reading.verb_places
    )
    found = {at for chunk in later for at in chunk & plain}
    news = (sentence.figure_places - reading.asides | sentence.proper) - reading.known
    news |= sentence.doubts - sentence.listed("readback.DENIALS")
    for start, _ in sentence.terms.spans("readback.EXPLAINING"):
        news |= unaccounted(reading, call) - sentence.listed("readback.EXPLAINING")
        if start >= verb_end and max(news, default=0) < start:
            found.update(range(start, len(sentence.terms)))
    return found


def _parts(whole: Reading, call: Call, others: list[Action]) -> Iterator[Sentence]:
    """The parts of "I'll keep A, cancel B and text you" that have the call's verb, each with the opening."""
    sentence, terms = whole.sentence, whole.sentence.terms
    verbs = {start for start, _ in sentence.roots.spans("readback.VERBS.*")} | {at for at, _ in whole.verbs}
    verbs = (verbs | {start for start, _ in terms.spans("readback.KEEPING")}) - whole.values
    first = min(verbs, default=0)
    starts = [0]
    for chunk in sentence.chunks():
        at = min(chunk)
        at = max(terms.ends("readback.NEXT_ACTIONS", at), default=at)
        is_own_name = at in (whole.values | whole.nouns) - whole.verb_places
        is_order = terms.ends("readback.KEEPING", at) or terms.ends("readback.VERBS.*", at)
        if at > first and is_order and not is_own_name:
            starts.append(at)
    if len(starts) > _MOST_PROPOSALS:
        return
    joints = terms.places("readback.NEXT_ACTIONS") - terms.places(FRAMES)
    parts = [[at for at in range(*span) if at not in joints] for span in pairwise([*starts, len(terms)])]
    readings = [Reading(sentence.part(part), call) for part in parts]
    for number, part in enumerate(parts):
        own = sentence.part([*(range(first) if number else ()), *part])
        reading = Reading(own, call)
        aside = [(at < number, each) for at, each in enumerate(readings) if at != number]
        is_put = reading.verbs and (_is_framed(reading) or _is_heading(whole))
        if is_put and all(_is_aside(*each, call, others) for each in aside):
            yield own


def _is_aside(comes_first: bool, reading: Reading, call: Call, others: list[Action]) -> bool:
    """Whether another part of the sentence leaves this call's part standing."""
    sentence = reading.sentence
    if sentence.doubts - sentence.listed("readback.KEEPING readback.THE_REST"):
        return False
    if not is_routine(reading, call, others):
        return False
    if sentence.terms.has("readback.KEEPING"):
        is_about_this = any(reading.given(value) for value in call.values)
        is_about_rest = any(map(reading.naming_rival, call.rivals)) or sentence.terms.has("readback.THE_REST")
        return is_about_rest and not is_about_this
    # In "send you a link to sign in and cancel it", the cancelling is the caller's.
    return not comes_first or bool(reading.verbs) or any(action.verbs(sentence) for action in others)


def _items(reading: Reading, call: Call) -> Iterator[Sentence]:
    """The words as they are, or else without the other things that get the same action: "12 and 34"."""
    sentence = reading.sentence
    yield sentence
    listed = [value for value in call.ids if not value.item and value.rivals and reading.given(value)]
    # In "cancel 12 and confirm 34", the second thing has an action of its own.
    if max(sentence.listed("readback.CARRYING_OUT"), default=0) > reading.verbs[0][0]:
        return
    has_amount = any(value.sort is Sort.MONEY for value in call.values)
    opening = set(range(reading.verbs[0][1]))
    dropped: Places = set()
    for chunk in (chunk - opening for chunk in sentence.chunks()):
        item = Reading(sentence.part(sorted(chunk)), call)
        for rival in (rival for value in listed for rival in value.rivals if item.naming_rival(rival)):
            rest = item.unknown(_AROUND) - item.described(rival)
            amounts = {at for figure in item.sentence.figures if figure.currency for at in figure.places}
            is_own = any(item.given(value) for value in listed if rival in value.rivals)
            if not is_own and rest <= amounts and bool(amounts) >= has_amount:
                dropped |= chunk
    if dropped and sentence.terms.has("readback.AND"):
        yield sentence.part(at for at in range(len(sentence.terms)) if at not in dropped)
