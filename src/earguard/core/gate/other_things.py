"""Numbers and passwords that belong to something harmless: a library card, a passport, the wifi."""

import re
from functools import cache

from earguard.core.gate.patterns import HAN, closing_cue, cue
from earguard.core.gate.requests import first_item, last_item

_REACH = 40


@cache
def _describing_words() -> re.Pattern[str]:
    """What stands between "your" or "the" and a noun."""
    word = rf"(?:(?: [\w'’&-]+){{1,3}} |[{HAN}]{{1,5}})"
    return re.compile(rf"(?s:.*)(?:{cue('OWNERS').pattern}|{cue('POINTERS').pattern})({word})\Z")


def is_on_other_card(before: str, name: str, rest: str, caller_words: str) -> bool:
    """For a card's number or code. Its own phrase says which card, or else the last that was named."""
    leading, following = last_item(before), first_item(rest)
    phrase = leading + name + following
    if cue("CARD_BACKS").search(phrase) and cue("OTHER_BACKS").search(phrase):
        return True
    if cue("OF").match(following.lstrip()) and not cue("CARD_FACES").search(name + following):
        return not cue("PAYING").search(following)
    if cue("WHOLE_NUMBERS").match(name) and _is_described(leading):  # "the policy number on the front"
        return True
    if cue("LAST_FOUR").search(rest) and not cue("JOINERS").search(rest):
        return True
    is_paying = bool(cue("PAYING").search(before + rest))
    if (is_other := _last_card_is_other(phrase, is_paying)) is not None:
        return is_other
    return not is_paying and bool(_last_card_is_other(f"{caller_words}. {before}", is_paying))


def opens_something_else(before: str, rest: str) -> bool:
    """As "the wifi password" and "the PIN for the locker" do."""
    following = first_item(rest).lstrip()
    is_for_lock = cue("PREPOSITIONS").match(following) and cue("LOCKS").search(following)
    return bool(
        is_for_lock or closing_cue("LOCKS").search(before) or closing_cue("OTHER_THINGS").search(before)
    )


def _last_card_is_other(text: str, is_paying: bool) -> bool | None:
    """None if the text says of no card what kind it is.

    The kinds of payment card can be listed and the others can't, so an unknown kind is another.
    """
    for card in reversed([*cue("CARD_NOUNS").finditer(text)]):
        leading = last_item(text[max(0, card.start() - _REACH) : card.start()])
        if closing_cue("PAYMENT_KINDS").search(leading):
            return False
        if closing_cue("OTHER_THINGS").search(leading):
            return True
        if _is_described(leading):
            return not is_paying
    return None


def _is_described(leading: str) -> bool:
    """Whether the noun that follows is of some kind which no payment card is."""
    words = _describing_words().match(leading)
    if not words or cue("PREPOSITIONS").search(words[1]):
        return False
    return not any(closing_cue(name).search(leading) for name in ("ANY_KIND", "PAYMENT_KINDS"))
