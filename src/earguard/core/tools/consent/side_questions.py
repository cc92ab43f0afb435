"""The unrelated question that may follow a yes, such as one for the address."""

import re
from collections.abc import Iterator

from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.terms import BREAKS, PAUSE, QUESTION_MARK, STOP, WEEKDAY, Terms
from earguard.core.tools.actions import WEIGHTY

# Recognisers leave out punctuation, so many words after the last known topic may be a new sentence.
_MOST_WORDS_AFTER_TOPIC = 7
_MOST_OTHER_WORDS = 3
_MOST_WORDS_IN_FRAGMENT = 4
_FEWEST_OPEN_WORDS = 2
_PAST_YEAR = re.compile(r"19\d\d|20[01]\d")
_FACTS = "consent.FACTS consent.PRICE_TOPICS"
_TOPICS = f"{_FACTS} consent.SIDE_TOPICS"


def is_side_question(terms: Terms, question: Terms, action: str | None, *, stands_apart: bool) -> bool:
    """Whether the words only ask for information that the action doesn't hang on."""
    sentences = [(sentence, is_asked) for sentence, is_asked in _sentences(terms) if sentence]
    if not sentences or any(_raises_doubt(sentence, action) for sentence, _ in sentences):
        return False
    # A question weighs more beside an action that takes something away, or when it runs on from the yes.
    is_relaxed = stands_apart and action not in WEIGHTY
    last, _ = sentences[-1]
    if is_relaxed and len(sentences) > 1 and len(last) <= _MOST_WORDS_AFTER_TOPIC:
        sentences = sentences[:-1] if last.has("consent.CONTACTING") else sentences
    return all(
        _is_request(sentence, is_asked) and _is_unrelated(sentence, question, action, is_relaxed, is_asked)
        for sentence, is_asked in sentences
    )


def _sentences(terms: Terms) -> Iterator[tuple[Terms, bool]]:
    """Each sentence without what only leads into it, and whether it has a question mark."""
    start = 0
    for at, term in enumerate((*terms, STOP)):
        if term in BREAKS and term != PAUSE:
            sentence = terms.like(terms[start:at]).bare().without("consent.SIDE_LEADS")
            yield terms.like(sentence[max(sentence.ends("consent.AND"), default=0) :]), term == QUESTION_MARK
            start = at + 1


def _raises_doubt(sentence: Terms, action: str | None) -> bool:
    if sentence.without("consent.NOT_DOUBTS").has("consent.DOUBTS") or _has_value(sentence):
        return True
    is_about_price = sentence.stems().has("consent.PRICE_TOPICS")
    is_about_it = is_about_price or sentence.has("consent.PRONOUNS tools.BOOKINGS")
    return sentence.has(f"tools.ACTIONS.{action}") or (is_about_it and action in WEIGHTY)


def _has_value(sentence: Terms) -> bool:
    """Whether there is a number, a day or a personal value that could be meant for the action."""
    harmless = sentence.places("consent.NOT_DOUBTS")
    harmless |= {start - 1 for start, _ in sentence.spans("consent.HARMLESS_COUNTS")}
    harmless |= {end for _, end in sentence.spans("consent.HARMLESS_LABELS")}
    harmless |= {at for at, term in enumerate(sentence) if _PAST_YEAR.fullmatch(term)}
    terms = (term for at, term in enumerate(sentence) if at not in harmless)
    return any(is_number(term) or term.startswith((WEEKDAY, "[")) for term in terms)


def _is_request(sentence: Terms, is_asked: bool) -> bool:
    """Anything may be asked about, but only a fact may be asked for: "get me a direct flight" is a change."""
    starts = [0, *sentence.ends("consent.REQUEST_OPENERS")]
    if sentence.ends("consent.SIDE_OPENERS") or any(sentence.ends("consent.ENQUIRING", at) for at in starts):
        return True
    others = sentence.without("consent.AROUND_FACTS").stems().without(_FACTS)
    if not sentence.stems().has(_FACTS):
        return is_asked and len(others) <= _MOST_WORDS_IN_FRAGMENT and sentence.stems().has(_TOPICS)
    is_fetching = any(sentence.ends("consent.FETCHING", at) for at in starts)
    return is_fetching or len(others) <= (_MOST_OTHER_WORDS if is_asked else 0)


def _is_unrelated(
    sentence: Terms, question: Terms, action: str | None, is_relaxed: bool, is_asked: bool
) -> bool:
    roots, asked = sentence.stems(), question.stems()
    topics = roots.spans(_TOPICS)
    is_new = not any(asked.holds(roots[start:end]) for start, end in topics)
    topics += roots.spans("consent.THIRD_PARTIES") if action not in WEIGHTY else []
    has_topic = is_new and any(len(roots) - end <= _MOST_WORDS_AFTER_TOPIC for _, end in topics)
    if sentence.without("consent.NOT_DOUBTS").has("consent.FAINT_DOUBTS"):
        is_factual = roots.has("consent.FACTS consent.SIDE_TOPICS") or sentence.ends("consent.QUESTION_WORDS")
        return is_relaxed and has_topic and bool(is_factual)
    # Unlisted words with no question mark may be a condition: "when pigs fly".
    return has_topic or (is_relaxed and is_asked and _is_impersonal(sentence, asked))


def _is_impersonal(sentence: Terms, asked_roots: Terms) -> bool:
    """Whether a question on an unlisted topic is about neither party, nor anything that was asked."""
    own = sentence.without("consent.REQUEST_OPENERS consent.ENQUIRING consent.FETCHING")
    subject = own.without("consent.SIDE_OPENERS consent.AROUND_FACTS consent.LINKS consent.PRONOUNS")
    is_related = own.has("consent.PEOPLE tools.BOOKINGS") or set(subject.stems()).intersection(asked_roots)
    return _FEWEST_OPEN_WORDS <= len(subject) <= _MOST_WORDS_AFTER_TOPIC and not is_related
