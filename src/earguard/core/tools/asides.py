"""The unrelated question that may follow a yes, such as one for the address."""

import re
from collections.abc import Iterator
from functools import cache

from earguard.core.tools.actions import PAYING, UNDOING, verbs
from earguard.core.tools.numerals import is_number
from earguard.core.tools.phrase_lists import entries
from earguard.core.tools.words import (
    BREAKS,
    PAUSE,
    QUESTION_MARK,
    STOP,
    Phrases,
    Words,
    bare,
    listed,
    stems,
    words_of,
)

# Recognisers leave out punctuation, so many words after the last known topic may be a new sentence.
_MOST_WORDS_AFTER_TOPIC = 7
_MOST_OTHER_WORDS = 3
_MOST_WORDS_IN_FRAGMENT = 4
_FEWEST_OPEN_WORDS = 2
_YEAR = re.compile(r"19\d\d|20[01]\d")  # long past, so no date for the action


def is_aside(words: Words, question: Words, action: str | None, *, stands_apart: bool) -> bool:
    """Whether the words only ask for information that the action doesn't hang on."""
    sentences = [(sentence, is_asked) for sentence, is_asked in _sentences(words) if sentence]
    # A question weighs more beside an action that takes something away, or when it runs on from the yes.
    is_relaxed = stands_apart and action not in UNDOING | PAYING
    if is_relaxed and len(sentences) > 1 and _explains_request(sentences[-1][0], action):
        sentences.pop()
    return bool(sentences) and all(
        not _raises_doubt(sentence, action)
        and _is_request(sentence, is_asked)
        and _is_unrelated(sentence, question, action, is_relaxed)
        for sentence, is_asked in sentences
    )


def _explains_request(sentence: Words, action: str | None) -> bool:
    is_short = len(sentence) <= _MOST_WORDS_AFTER_TOPIC
    return (
        is_short
        and listed("consent", "CONTACTING").occur_in(sentence)
        and not _raises_doubt(sentence, action)
    )


def _is_unrelated(sentence: Words, question: Words, action: str | None, is_relaxed: bool) -> bool:
    has_topic = _has_new_topic(sentence, question, action)
    if listed("consent", "FAINT_DOUBTS").occur_in(listed("consent", "NOT_DOUBTS").removed_from(sentence)):
        is_about_fact = _topics(("FACTS", "ASIDE_TOPICS")).occur_in(stems(sentence))
        is_open_question = bool(listed("consent", "QUESTION_WORDS").ends(sentence, 0))
        return is_relaxed and has_topic and (is_about_fact or is_open_question)
    return has_topic or (is_relaxed and _is_impersonal(sentence, question))


def _sentences(words: Words) -> Iterator[tuple[Words, bool]]:
    """Each sentence, and whether it has a question mark."""
    start = 0
    for at, word in enumerate((*words, STOP)):
        if word in BREAKS - {PAUSE}:
            yield _without_leads(bare(words[start:at])), word == QUESTION_MARK
            start = at + 1


def _without_leads(sentence: Words) -> Words:
    words = listed("consent", "ASIDE_LEADS").removed_from(sentence)
    return words[1:] if words[:1] in listed("consent", "AND") else words


def _is_request(words: Words, is_asked: bool) -> bool:
    """Anything may be asked about, but only a fact may be asked for: "get me a direct flight" is a change."""
    starts = [0, *listed("consent", "REQUEST_OPENERS").ends(words, 0)]
    if listed("consent", "ASIDE_OPENERS").ends(words, 0):
        return True
    if any(listed("consent", "ENQUIRING").ends(words, at) for at in starts):
        return True
    facts = _topics(("FACTS", "PRICE_TOPICS"))
    others = facts.removed_from(stems(listed("consent", "AROUND_FACTS").removed_from(words)))
    if not facts.occur_in(stems(words)):
        return is_asked and len(others) <= _MOST_WORDS_IN_FRAGMENT and _topics().occur_in(stems(words))
    is_fetching = any(listed("consent", "FETCHING").ends(words, at) for at in starts)
    return is_fetching or len(others) <= (_MOST_OTHER_WORDS if is_asked else 0)


def _has_new_topic(sentence: Words, question: Words, action: str | None) -> bool:
    roots = stems(sentence)
    topics = list(_topics().spans(roots))
    if Phrases(roots[start:end] for start, end in topics).occur_in(stems(question)):
        return False
    if action not in UNDOING | PAYING:
        topics += _topics(("THIRD_PARTIES",)).spans(roots)
    return any(len(roots) - end <= _MOST_WORDS_AFTER_TOPIC for _, end in topics)


def _is_impersonal(sentence: Words, question: Words) -> bool:
    """Whether a question on an unlisted topic is about neither party, nor anything that was asked."""
    own = listed("consent", "REQUEST_OPENERS", "ENQUIRING", "FETCHING").removed_from(sentence)
    subject = listed("consent", "ASIDE_OPENERS", "AROUND_FACTS", "LINKS", "PRONOUNS").removed_from(own)
    is_unrelated = set(stems(subject)).isdisjoint(stems(question))
    is_about_us = listed("consent", "PEOPLE").occur_in(own) or listed("tools", "BOOKINGS").occur_in(own)
    return _FEWEST_OPEN_WORDS <= len(subject) <= _MOST_WORDS_AFTER_TOPIC and is_unrelated and not is_about_us


def _raises_doubt(sentence: Words, action: str | None) -> bool:
    plain = listed("consent", "NOT_DOUBTS").removed_from(sentence)
    if listed("consent", "DOUBTS").occur_in(plain):
        return True
    if _has_value(sentence):
        return True
    if action is None:
        return False
    is_about_it = _topics(("PRICE_TOPICS",)).occur_in(stems(sentence)) or listed(
        "consent", "PRONOUNS"
    ).occur_in(sentence)
    is_about_it = is_about_it or listed("tools", "BOOKINGS").occur_in(sentence)
    return verbs()[action].occur_in(sentence) or (is_about_it and action in UNDOING | PAYING)


def _has_value(sentence: Words) -> bool:
    """Whether there is a number, a day or a personal value that could be meant for the action."""
    harmless = {
        at for start, end in listed("consent", "NOT_DOUBTS").spans(sentence) for at in range(start, end)
    }
    harmless |= {start - 1 for start, _ in listed("consent", "HARMLESS_COUNTS").spans(sentence)}
    harmless |= {end for _, end in listed("consent", "HARMLESS_LABELS").spans(sentence)}
    return any(
        (is_number(word) and not _YEAR.fullmatch(word)) or word.startswith(("weekday ", "["))
        for at, word in enumerate(sentence)
        if at not in harmless
    )


@cache
def _topics(constants: tuple[str, ...] = ("FACTS", "ASIDE_TOPICS", "PRICE_TOPICS")) -> Phrases:
    return Phrases(stems(words_of(entry)) for name in constants for entry in entries("consent", name))
