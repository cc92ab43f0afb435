"""A reply that lists several actions under one question, read as one reply for each."""

from itertools import pairwise, takewhile

from earguard.core.tools.readback.call import Call
from earguard.core.tools.readback.names import Action
from earguard.core.tools.readback.reading import Reading
from earguard.core.tools.readback.remarks import is_routine
from earguard.core.tools.readback.sentence import Sentence


def own_item(sentences: list[Sentence], call: Call, others: list[Action]) -> list[Sentence]:
    """The reply without the other actions of its list, if it has one."""
    starts = [at for at, sentence in enumerate(sentences) if sentence.is_numbered]
    if len(starts) > 1 and starts[0] and _announces_all(sentences[starts[0] - 1]):
        end = starts[-1] + len([*takewhile(lambda each: each.is_listed, sentences[starts[-1] :])])
        items = [sentences[start:stop] for start, stop in pairwise([*starts, end])]
        own = [item for item in items if not _is_another_action(item, call, others)]
        is_firm = not any(Reading(each, call).doubts for each in sentences[starts[0] : end])
        rest = (Reading(each, call) for item in items if item not in own for each in item)
        if len(own) == 1 and is_firm and all(is_routine(each, call, others) for each in rest):
            return [*sentences[: starts[0]], *own[0], *sentences[end:]]
    return sentences


def _announces_all(heading: Sentence) -> bool:
    terms = heading.terms
    is_choice = heading.doubts or terms.has("readback.CHOOSING")
    return terms.has("readback.STATING readback.PROMPTS") and terms.has("readback.LISTING") and not is_choice


def _is_another_action(item: list[Sentence], call: Call, others: list[Action]) -> bool:
    first = Reading(item[0], call)
    things = [value for value in call.ids if not value.item]
    is_elsewhere = any(first.naming_rival(rival) for value in things for rival in value.rivals)
    if is_elsewhere and not any(value.rivals and first.given(value) for value in things):
        return True
    is_order = any(start == item[0].words[0] for action in others for start, _ in action.verbs(item[0]))
    return is_order and not first.verbs
