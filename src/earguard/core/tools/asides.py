"""The unrelated question that may follow a yes, such as one for the address."""

from functools import cache
from itertools import pairwise

from earguard.core.tools.actions import PAYING, UNDOING, verbs
from earguard.core.tools.numerals import is_number
from earguard.core.tools.phrase_lists import entries
from earguard.core.tools.words import (
    BREAKS,
    PAUSE,
    QUESTION_MARK,
    Phrases,
    Words,
    bare,
    listed,
    split_at,
    stems,
    words_of,
)

# Recognisers leave out punctuation, so many words after the last known topic may be a new sentence.
_MOST_WORDS_AFTER_TOPIC = 7
_MOST_WORDS_IN_FRAGMENT = 3


def is_aside(words: Words, question: Words, action: str | None) -> bool:
    """Whether the words only ask for information that the action doesn't hang on."""
    sentences = [_without_leads(bare(sentence)) for sentence in split_at(words, BREAKS - {PAUSE})]
    is_asked = words[-1] == QUESTION_MARK
    return any(sentences) and all(
        _is_request(sentence, is_asked)
        and _has_new_topic(sentence, question)
        and not _raises_doubt(sentence, action)
        for sentence in sentences
        if sentence
    )


def _without_leads(sentence: Words) -> Words:
    while leads := listed("consent", "ASIDE_LEADS").ends(sentence, 0):
        sentence = sentence[leads[0] :]
    return sentence


def _is_request(sentence: Words, is_asked: bool) -> bool:
    is_fragment = len(sentence) <= _MOST_WORDS_IN_FRAGMENT and _topics().ends(stems(sentence), 0)
    return bool(listed("consent", "ASIDE_OPENERS").ends(sentence, 0) or (is_asked and is_fragment))


def _has_new_topic(sentence: Words, question: Words) -> bool:
    roots = stems(sentence)
    topics = list(_topics().spans(roots))
    if not topics or len(roots) - topics[-1][1] > _MOST_WORDS_AFTER_TOPIC:
        return False
    return not Phrases(roots[start:end] for start, end in topics).occur_in(stems(question))


def _raises_doubt(sentence: Words, action: str | None) -> bool:
    if listed("consent", "DOUBTS").occur_in(listed("consent", "NOT_DOUBTS").removed_from(sentence)):
        return True
    for word, following in pairwise((*sentence, "")):
        is_value = is_number(word) or word.startswith(("weekday ", "["))
        if is_value and (following,) not in listed("consent", "HARMLESS_COUNTS"):
            return True
    if action is None:
        return False
    is_about_it = _topics(("PRICE_TOPICS",)).occur_in(stems(sentence)) or listed(
        "consent", "PRONOUNS"
    ).occur_in(sentence)
    return verbs()[action].occur_in(sentence) or (is_about_it and action in UNDOING | PAYING)


@cache
def _topics(constants: tuple[str, ...] = ("ASIDE_TOPICS", "PRICE_TOPICS")) -> Phrases:
    return Phrases(stems(words_of(entry)) for name in constants for entry in entries("consent", name))
