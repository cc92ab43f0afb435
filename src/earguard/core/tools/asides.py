"""The question that may follow a yes: "That's right. What's the address?\""""

from functools import cache

from earguard.core.tools.actions import PAYING, UNDOING, verbs
from earguard.core.tools.numerals import is_number
from earguard.core.tools.phrase_lists import entries
from earguard.core.tools.restatement import Asked
from earguard.core.tools.words import BREAKS, PAUSE, Phrases, Words, bare, listed, split_at, stems, words_of

# Recognisers leave out punctuation, so many words after the last known topic may be a new sentence.
_MOST_WORDS_AFTER_TOPIC = 7


def is_aside(words: Words, asked: Asked) -> bool:
    """Whether the words only ask for information that the action doesn't hang on."""
    sentences = [bare(sentence) for sentence in split_at(words, BREAKS - {PAUSE})]
    sentences = [
        sentence for sentence in sentences if listed("consent", "ASIDE_LEADS").removed_from(sentence)
    ]
    return bool(sentences) and all(_asks_for_information(sentence, asked) for sentence in sentences)


def _asks_for_information(sentence: Words, asked: Asked) -> bool:
    while leads := listed("consent", "ASIDE_LEADS").ends(sentence, 0):
        sentence = sentence[leads[0] :]
    if not listed("consent", "ASIDE_OPENERS").ends(sentence, 0) or _raises_doubt(sentence, asked):
        return False
    roots = stems(sentence)
    topics = list(_topics("ASIDE_TOPICS", "PRICE_TOPICS").spans(roots))
    if not topics or len(roots) - topics[-1][1] > _MOST_WORDS_AFTER_TOPIC:
        return False
    return not Phrases(roots[start:end] for start, end in topics).occur_in(stems(asked.words))


def _raises_doubt(sentence: Words, asked: Asked) -> bool:
    if listed("consent", "DOUBTS").occur_in(listed("consent", "NOT_DOUBTS").removed_from(sentence)):
        return True
    if any(is_number(word) or word.startswith(("weekday ", "[")) for word in sentence):
        return True
    if asked.action and verbs()[asked.action].occur_in(sentence):
        return True
    is_about_it = _topics("PRICE_TOPICS").occur_in(stems(sentence)) or listed("consent", "PRONOUNS").occur_in(
        sentence
    )
    return is_about_it and asked.action in UNDOING | PAYING


@cache
def _topics(*constants: str) -> Phrases:
    return Phrases(stems(words_of(entry)) for name in constants for entry in entries("consent", name))
