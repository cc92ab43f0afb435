"""Which of the agent's offers a caller took up.

This is looser than consent, since an accepted offer only earns the question.
"""

from earguard.core.tools.consent import begins_with_yes, is_consent
from earguard.core.tools.numerals import is_number
from earguard.core.tools.utterance import affirmed
from earguard.core.tools.words import Words, bare, listed, words_of


def accepts(answer: str, offer: str) -> bool:
    if is_consent(answer, offer):
        return True
    if _objects(answer, "RESERVATIONS"):
        return False
    words = words_of(answer)
    if listed("tools", "CHOICES").occur_in(words):
        return True
    # An answer that names a value accepts the offer only if the offer has that value.
    if values := _values(affirmed(answer)):
        return values <= {part.lstrip("0") for word in words_of(offer) for part in (word, *word.split(":"))}
    is_approving = listed("tools", "APPROVALS").occur_in(words) or bare(words) in listed("tools", "NODS")
    return is_approving or begins_with_yes(answer)


def standing_offer(earlier_offer: str, answer: str, agent_text: str) -> str:
    """An offer outlasts a side question, unless the caller turns it down or the agent makes another."""
    if _values(words_of(agent_text)) or _objects(answer) or not _values(words_of(earlier_offer)):
        return agent_text
    return earlier_offer


def _objects(answer: str, *more_lists: str) -> bool:
    words = listed("tools", "NOT_OBJECTIONS").removed_from(words_of(answer))
    return listed("tools", "NEGATIONS", "REFUSALS", "WITHDRAWALS", *more_lists).occur_in(words)


def _values(words: Words) -> set[str]:
    return {word for word in words if is_number(word) or word.startswith("weekday ")}
