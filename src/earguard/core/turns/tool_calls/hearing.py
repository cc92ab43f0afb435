"""Whether a question was heard whole, and what the very next words answer, whoever asked it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from earguard.core.text.characters import bare
from earguard.core.text.sentences import after_last_stop
from earguard.core.text.speech_tags import without_labels
from earguard.core.tools import Consent, holds_question, judge_answer, speaking_time_ms
from earguard.core.turns.draft import Draft
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import Confirmation, ReadBack

_ENDING_CHARS, _SAME_ENDING = 16, 0.8
# An agent is named at the start of its prompt or of its greeting.
_INTRODUCTION_CHARS = 300
_CLOSING_MARKS = " \n.?!…。？！"
# The quickest reader takes a question in at three times the speed of speech, and needs a moment to react.
_READING_SPEED, _REACTION_MS = 3, 250


def reading_time_ms(question: str, languages: Sequence[str]) -> int:
    return _REACTION_MS + speaking_time_ms(question, languages=languages) // _READING_SPEED


def has_expired(draft: Draft, question: Confirmation | ReadBack) -> bool:
    return draft.turn.began_ms > question.ends_ms + draft.policy.confirmation_expiry_s * 1000


def answer_to(history: History, question: str, languages: Sequence[str]) -> Consent:
    """Only the very next utterance can consent, even if it never came as a request of its own."""
    between = [exchange.words for exchange in history.since_last_reply() if exchange.words]
    words = without_labels(" ".join([*between, history.live.opening]))
    greeting = next((turn.last_words for turn in history.earlier if turn.replies), "")
    introductions = " . ".join(text[:_INTRODUCTION_CHARS] for text in (history.system_prompt, greeting))
    answer = judge_answer(words, question, languages=languages, introductions=introductions)
    return Consent.UNCLEAR if between and answer is Consent.YES else answer


def was_heard(draft: Draft, question: Confirmation | ReadBack, request: Request, history: History) -> bool:
    answered_ms = draft.turn.began_ms
    if not request.may_consent or answered_ms < question.heard_ms:
        return False
    if answered_ms < question.read_ms and _is_sent_twice(draft, history):
        return False
    said = next((turn.last_words for turn in reversed(history.earlier) if turn.replies), None)
    is_last_said = said is not None and _ends_with_question(said, question, draft.policy.languages)
    if question.playback == "played":
        return not question.was_spoken_over and (question.is_latest if said is None else is_last_said)
    can_estimate = question.playback == "playing" and not request.playback_events
    return can_estimate and is_last_said and answered_ms >= question.ends_ms


def ends_reply(played: str, said: str, languages: Sequence[str]) -> bool:
    """Whether a platform's report of what it played reaches the end of a reply."""
    last = after_last_stop(said.rstrip(_CLOSING_MARKS))
    return bare(played).endswith(bare(last)) or holds_question(played, last, languages=languages)


def _is_sent_twice(draft: Draft, history: History) -> bool:
    """A request that is said again can be a yes, but it needs no question to prompt it."""
    is_repeat = any(mark.words == draft.turn.mark.words for mark in draft.past[-1:])
    return is_repeat and answer_to(history, "", draft.policy.languages) is not Consent.YES


def _ends_with_question(said: str, question: Confirmation | ReadBack, languages: Sequence[str]) -> bool:
    """A platform may add words of its own, such as "Are you still there?", and the yes may be to those."""
    essence = question.essence
    if not holds_question(said, essence, languages=languages):
        return False
    last = after_last_stop(said.rstrip(_CLOSING_MARKS))
    theirs, ours = bare(last), bare(question.said)
    return (
        theirs in ours
        or holds_question(question.said, last, languages=languages)
        or (len(theirs) <= len(ours) and holds_question(last, essence, languages=languages))
        or SequenceMatcher(None, theirs[-_ENDING_CHARS:], ours[-_ENDING_CHARS:]).ratio() > _SAME_ENDING
    )
