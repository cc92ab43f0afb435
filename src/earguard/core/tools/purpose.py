"""Which of the caller's numbers can be the id of the thing that they want acted on."""

from collections.abc import Iterator, Sequence

from earguard.core.tools.actions import first_action, verbs
from earguard.core.tools.numerals import is_number
from earguard.core.tools.words import PAUSE, Words, listed


def without_measures(words: Words) -> Words:
    """The words without numbers that count or time something: "13 people", "at 3", 13个人."""
    units, leads = listed("values", "UNITS"), listed("values", "BEFORE_MEASURES")
    kept, start = list(words), 0
    for at, word in enumerate((*words, PAUSE)):
        if is_number(word):
            continue
        is_dated = start > 0 and words[start - 1].startswith("month ")
        if is_dated or units.ends(words, at) or words[start - 1 : start] in leads:
            kept[start:at] = [PAUSE] * (at - start)
        start = at + 1
    return tuple(kept)


def aimed_at(utterances: Sequence[Words], action: str | None) -> list[Words]:
    """The words that may name the action's object.

    After "when is 13?" and "cancel 12", or in "cancel 12 and move 13", only 12 is to be cancelled: once a
    request names a number, earlier turns and other actions' clauses don't count. With "cancel it", all do.
    """
    kept: list[Words] = []
    for words in utterances:
        parts = [(first_action(part), part) for part in _by_action(words)]
        if kept or any(verb and verb == action and any(map(is_number, part)) for verb, part in parts):
            kept += [part for verb, part in parts if verb in (action, None)]
    return kept or list(utterances)


def _by_action(words: Words) -> Iterator[Words]:
    """The words, cut at each pause and at each "and" that a verb follows."""
    start = 0
    for at, word in enumerate(words):
        is_link = (word,) in listed("consent", "AND")
        if word == PAUSE or (is_link and any(phrases.ends(words, at + 1) for phrases in verbs().values())):
            yield words[start:at]
            start = at + 1
    yield words[start:]
