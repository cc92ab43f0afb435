"""The sentence of a reply that proposes a call's action and asks for a yes, if there plainly is one."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from earguard.core.text.terms import PAUSE
from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import Action
from earguard.core.tools.readback.reading import Reading
from earguard.core.tools.readback.sentence import Places, Sentence
from earguard.core.tools.readback.values import Sort

FRAMES = "readback.ASKING readback.STATING"
_AROUND = f"{FRAMES} readback.LEADS readback.TAGS readback.CLOSERS"


class Offer(NamedTuple):
    # The words about this call alone, and which of the reply's proposals they are.
    reading: Reading
    part: str
    # The reply's other sentences, and the one just before.
    context: list[Reading]
    previous: Reading | None
    # The proposing sentence, with its parts about other actions.
    uncut: Reading


def offers(sentences: list[Sentence], call: Call, others: list[Action]) -> Iterator[Offer]:
    """`others` are the actions of the agent's other tools, which the same sentence may propose too."""
    readings = [Reading(sentence, call) for sentence in sentences]
    prompts = []
    while readings and _is_closer(readings[-1]):
        prompts.append(readings.pop().sentence)
    if not readings:
        return
    last, at = readings[-1].sentence, len(readings) - 1
    if _is_go_ahead(last):
        readings.pop()
        at = _proposed_before(readings, last)
    elif not last.is_question and not last.terms.has("readback.PROMPTS"):
        prompt = next((each for each in prompts if each.terms.has("readback.PROMPTS")), None)
        at = _proposed_before(readings, prompt) if prompt else -1
    context = readings[:at] + readings[at + 1 :]
    if at < 0 or any(map(_undermines, context)) or not _is_well_introduced(readings, at):
        return
    for number, part in _parts(readings[at], call, others):
        for item, sentence in _items(Reading(part, call), call):
            reading = Reading(sentence, call)
            if reading.verbs and _is_closed(reading) and _is_said_once(reading):
                previous = readings[at - 1] if at else None
                yield Offer(reading, f"{number}:{item}", context, previous, readings[at])


def _is_only(sentence: Sentence, lists: str) -> bool:
    return set(sentence.words) <= sentence.listed(lists)


def _is_well_introduced(readings: list[Reading], at: int) -> bool:
    """What leads up to an item or a colon decides whose action it is: "On the website: 1. Cancel it"."""
    for before, reading in reversed([*pairwise(readings[: at + 1])]):
        if not (reading.sentence.is_listed or before.sentence.text.rstrip("*").endswith((":", "："))):
            break
        if before.unexplained(f"{_AROUND} readback.DETAILS readback.LISTING"):
            return False
    return True


def _undermines(remark: Reading) -> bool:
    """Whether another sentence asks something else, or may take the action back: "It won't be booked"."""
    sentence = remark.sentence
    is_denied = any(chunk & remark.doubts & sentence.listed("readback.DENIALS") for chunk in _acting(remark))
    return is_denied or sentence.is_question or sentence.terms.has("readback.STEERING")


def _acting(remark: Reading) -> list[Places]:
    """Its clauses that speak of the action, but for "it isn't enabled", which only says how things are."""
    terms, chunks = remark.sentence.terms, remark.sentence.chunks()
    places = {start for start, _ in remark.verbs if not terms.ends_with("readback.NOT_YET", start)}
    places -= remark.notices
    return [chunk for chunk in chunks if chunk & places]


def _is_closer(reading: Reading) -> bool:
    sentence = reading.sentence
    may_close = not sentence.is_question or sentence.terms.has("readback.PROMPTS")
    lists = "readback.CLOSERS readback.LEADS readback.ASIDES"
    return may_close and set(sentence.words) <= sentence.listed(lists) | reading.prices - reading.amounts


def _is_go_ahead(sentence: Sentence) -> bool:
    """Whether it only asks for a yes to what came before: "Shall I go ahead?", "Is that okay?"."""
    asks = sentence.is_question and sentence.terms.has("readback.ASKING readback.TAGS")
    is_bare = _is_only(sentence, f"{_AROUND} readback.PROCEEDING readback.PRONOUNS readback.THE_ABOVE")
    return is_bare and (asks or sentence.terms.has("readback.PROMPTS"))


def _proposed_before(readings: list[Reading], question: Sentence) -> int:
    """Only its details and what it will bring about may come between a proposal and the question."""
    is_explicit = question.terms.has("readback.GOING_AHEAD")
    for at, reading in reversed([*enumerate(readings)]):
        sentence, is_last = reading.sentence, at == len(readings) - 1
        has_frame = sentence.terms.has(FRAMES)
        if reading.verbs and has_frame and sentence.terms.has("readback.SPEAKER"):
            return at
        # "The refund will be paid" only follows from an earlier proposal, if there is one.
        is_first = not any(each.verbs and _is_framed(each) for each in readings[:at])
        is_item = sentence.is_listed or sentence.terms.ends("readback.HEADINGS")
        if (
            reading.verbs
            and (is_first or is_item)
            and (has_frame or is_last or is_item)
            and _is_framed(reading)
        ):
            return at
        if set(sentence.words) <= reading.notices:
            continue
        # In "Your name is Lee. Correct?", the yes is to the name.
        if is_last and not is_explicit and not sentence.is_listed and sentence.terms.has("readback.BEING"):
            break
        is_outcome = sentence.terms.has("readback.OUTCOMES") and not sentence.terms.has("readback.SPEAKER")
        if reading.unexplained("readback.DETAILS") and not (
            is_explicit and is_outcome and not reading.doubts
        ):
            break
    return -1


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
    at = next(at for at in range(_clause_start(reading), start + 1) if at not in leading or at == start)
    if at < start and not terms.ends("readback.FRONTING", at):
        return False
    has_frame = any(place <= start for place, _ in terms.spans(FRAMES))
    return has_frame or terms.is_in("readback.VERBS.*", start, end)


def _is_closed(reading: Reading) -> bool:
    """Whether every word is accounted for. Details and a reason may come first, in clauses of their own."""
    sentence, start = reading.sentence, _clause_start(reading)
    unknown = reading.unknown(_AROUND) - {at for at in sentence.listed("readback.DETAILS") if at < start}
    unknown -= (
        _afterthoughts(reading) & (reading.asides | sentence.listed("readback.SETTLING")) - reading.amounts
    )
    for chunk in (chunk for chunk in sentence.chunks() if chunk & unknown):
        is_reason = max(chunk) < start and sentence.terms.ends("readback.REASONS", min(chunk))
        is_harmless = is_reason and not chunk & (sentence.doubts | sentence.figure_places | reading.values)
        if not is_harmless and not reading.is_callers_name(chunk):
            return False
    return not unknown & sentence.listed("readback.AND")


def _afterthoughts(reading: Reading) -> Places:
    """The clauses after the action's own that only say where the money goes: ", refunded to your Visa"."""
    sentence = reading.sentence
    later = (chunk for chunk in sentence.chunks() if min(chunk) > reading.verbs[0][0])
    return {at for chunk in later if chunk & sentence.listed("readback.SETTLING") for at in chunk}


def _is_said_once(reading: Reading) -> bool:
    """ "Cancel the cancellation" is no cancellation."""
    verbs = [span for span in reading.verbs if span[0] not in reading.values | _afterthoughts(reading)]
    roots = [reading.sentence.roots[start:end] for start, end in verbs]
    return len(roots) == len(set(roots))


def _parts(whole: Reading, call: Call, others: list[Action]) -> Iterator[tuple[int, Sentence]]:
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
    joints = terms.places("readback.NEXT_ACTIONS") - terms.places(FRAMES)
    parts = [[at for at in range(*span) if at not in joints] for span in pairwise([*starts, len(terms)])]
    readings = [Reading(sentence.part(part), call) for part in parts]
    for number, part in enumerate(parts):
        own = sentence.part([*(range(first) if number else ()), *part])
        reading = Reading(own, call)
        aside = [(at < number, each) for at, each in enumerate(readings) if at != number]
        if reading.verbs and _is_framed(reading) and all(_is_aside(*each, call, others) for each in aside):
            yield number, own


def _is_aside(comes_first: bool, reading: Reading, call: Call, others: list[Action]) -> bool:
    """Whether another part of the sentence leaves this call's part standing."""
    sentence = reading.sentence
    if sentence.doubts - sentence.listed("readback.KEEPING readback.THE_REST"):
        return False
    if sentence.terms.has("readback.KEEPING"):
        is_about_this = any(reading.given(value) for value in call.values)
        is_about_rest = any(map(reading.naming_rival, call.rivals)) or sentence.terms.has("readback.THE_REST")
        return is_about_rest and not is_about_this
    # In "send you a link to sign in and cancel it", the cancelling is the caller's.
    return not comes_first or bool(reading.verbs) or any(action.verbs(sentence) for action in others)


def _items(reading: Reading, call: Call) -> Iterator[tuple[str, Sentence]]:
    """The words as they are, or else without the other things that get the same action: "12 and 34"."""
    sentence = reading.sentence
    listed = [value for value in call.ids if not value.item and value.rivals]
    own = " ".join(str(value.raw) for value in listed)
    yield own if sentence.terms.has("readback.SEVERAL") else "", sentence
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
        yield own, sentence.part(at for at in range(len(sentence.terms)) if at not in dropped)
