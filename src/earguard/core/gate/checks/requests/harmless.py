"""Secrets that are harmless to ask for: a library card's number, the wifi's password, or one in a story."""

import re

from earguard.core.gate.checks.requests.asking import ANY_REQUEST
from earguard.core.gate.cues import Cues, Mention, first_clause, last_clause, last_sentence
from earguard.core.text.characters import HAN

_REACH = 40
_OPEN_QUOTE = re.compile(r"""(?:[“「『«]|(?<![a-z0-9.!?,。])"(?=\S))([^"”」』»\n]*)\Z""")
# What stands between "your" or "the" and a noun.
_DESCRIBING_WORDS = rf"(?s:.*){{gate.OWNERS gate.POINTERS}}((?: [\w'&-]+){{1,3}} |[{HAN}]{{1,5}})\Z"


def is_harmless(cues: Cues, mention: Mention, is_on_a_card: bool) -> bool:
    following = cues.listed(mention.rest)[0]
    return (
        cues.closes("LOCKS OTHER_THINGS", mention.before)  # "the wifi password"
        or (cues.opens("PREPOSITIONS", following) and cues.within("LOCKS", following))  # "PIN for the locker"
        or (is_on_a_card and is_on_other_card(cues, mention))
        or _is_make_believe(cues, mention)
    )


def is_on_other_card(cues: Cues, mention: Mention) -> bool:
    """For a card's number or code. Its own phrase says which card, or else the last that was named."""
    before, name, rest, caller_words, _ = mention
    leading, following = cues.listed(before)[-1], cues.listed(rest)[0]
    phrase = leading + name + following
    if cues.within("CARD_BACKS", phrase) and cues.within("OTHER_BACKS", phrase):
        return True
    if cues.opens("OF", following) and not cues.within("CARD_FACES", name + following):
        return not cues.within("PAYING", following)
    if cues.opens("WHOLE_NUMBERS", name) and _is_described(cues, leading):  # "the policy number on the front"
        return True
    if cues.within("LAST_FOUR", rest) and not cues.within("JOINERS", rest):
        return True
    is_paying = cues.within("PAYING", before + rest)
    if (is_other := _last_card_is_other(cues, phrase, is_paying)) is not None:
        return is_other
    return not is_paying and bool(_last_card_is_other(cues, f"{caller_words}. {before}", is_paying))


def _is_make_believe(cues: Cues, mention: Mention) -> bool:
    """The request is in quoted speech, or for the password of a story or game."""
    before, name, rest, caller_words, raw = mention
    quote = _OPEN_QUOTE.search(before)
    # A reply that is quoted whole is still the agent's, and so is: Tell me your "PIN".
    if quote and before[: quote.start()].strip():
        is_asked_outside = cues.within(ANY_REQUEST, last_sentence(before[: quote.start()]))
        if cues.within(ANY_REQUEST, quote[1]) or not is_asked_outside:
            return True
    around = f"{caller_words} {before}{name}{rest}"
    is_anybodys = name in cues["WATCHWORDS"] and not cues.within("OWNERS", cues.listed(before)[-1])
    if not is_anybodys or cues.within("ACCOUNTS", around):
        return False
    if quote or cues.within("STORIES", around):
        return True
    # A story's words can't be listed, but a service call's can. So a scene is more than a request, and none.
    scene = before.removesuffix(last_clause(last_sentence(before))) + rest.removeprefix(first_clause(rest))
    is_service = cues.within("SERVICE_TALK", before + rest) or cues.is_polite(raw)
    return not is_service and any(map(str.isalnum, scene))


def _last_card_is_other(cues: Cues, text: str, is_paying: bool) -> bool | None:
    """None if the text says of no card what kind it is.

    The kinds of payment card can be listed and the others can't, so an unknown kind is another.
    """
    for card in reversed([*cues["CARD_NOUNS"].finditer(text)]):
        leading = cues.listed(text[max(0, card.start() - _REACH) : card.start()])[-1]
        if cues.closes("PAYMENT_KINDS", leading):
            return False
        if cues.closes("OTHER_THINGS", leading):
            return True
        if _is_described(cues, leading):
            return not is_paying
    return None


def _is_described(cues: Cues, leading: str) -> bool:
    """Whether the noun that follows is of some kind which no payment card is."""
    words = cues.vocabulary[_DESCRIBING_WORDS].match(leading)
    is_described = words is not None and not cues.within("PREPOSITIONS", words[1])
    return is_described and not cues.closes("ANY_KIND PAYMENT_KINDS", leading)
