"""Telling the caller that the agent is an AI: ahead of its first reply, and then at an interval."""

from msgspec.structs import replace

from earguard.core.routing.verdicts.assessment import speaks_of_danger
from earguard.core.text.characters import bare, fold
from earguard.core.tools import Consent, holds_question
from earguard.core.turns.draft import Draft
from earguard.core.turns.history.exchanges import Exchange, History
from earguard.core.turns.session.state import Confirmation, Told
from earguard.core.turns.tool_calls.hearing import answer_to

_DISCLOSURE, _REMINDER = "disclosure", "reminder"
_EXCHANGES_SEARCHED, _OPENING_CHARS = 4, 400


def give_notice(draft: Draft, history: History) -> None:
    """It comes ahead of a reply, so that a caller who interrupts the reply has heard it."""
    rules, told = draft.policy.disclosure, draft.memory.told
    if not (rules.at_start or rules.remind_every_s) or history.continues:
        return
    is_first = told is None
    if told is None:
        # A call that names no session, or outlives one, has only its history to show what was said.
        is_owed = rules.at_start and not _shows(draft, history.earlier[:_EXCHANGES_SEARCHED], _DISCLOSURE)
        told = Told(draft.now, owed=_DISCLOSURE if is_owed else "")
    elif told.just_said:
        is_lost = not told.is_repeat and _was_lost(draft, history, told)
        told = Told(told.at_ms, owed=told.just_said if is_lost else "", is_repeat=is_lost)
    is_due = rules.remind_every_s and draft.now - told.at_ms >= rules.remind_every_s * 1000
    name = told.owed or (_REMINDER if is_due else "")
    if name and (is_first or not _must_wait(draft, history)):
        draft.notice = draft.policy.phrase(name, draft.language)
        draft.emit(draft.notice)
        told = Told(draft.now, just_said=name, is_repeat=told.is_repeat)
    draft.memory = replace(draft.memory, told=told)


def _was_lost(draft: Draft, history: History, told: Told) -> bool:
    """Platforms keep what was played. Where one sends no history, a reply that wasn't cut off counts."""
    if not history.earlier:
        return told.was_cut_off
    return not _shows(draft, history.earlier[-_EXCHANGES_SEARCHED:], told.just_said)


def _shows(draft: Draft, exchanges: list[Exchange], name: str) -> bool:
    policy = draft.policy
    notices = [policy.phrase(name, code) for code in policy.languages]
    return any(
        bare(notice) in bare(said) or holds_question(said, notice, languages=policy.languages)
        for exchange in exchanges
        if (said := " ".join(reply.text for reply in exchange.replies)[:_OPENING_CHARS])
        for notice in notices
    )


def _must_wait(draft: Draft, history: History) -> bool:
    """For the end of a confirmation or a dictation, and while the caller speaks of danger."""
    before, languages = draft.turn.before, draft.policy.languages
    asked = draft.turn.answered.said if draft.turn.answered else ""
    return bool(
        isinstance(before.question, Confirmation)
        or draft.turn.concerns
        or any(each and each.is_under_way for each in (before.dictation, draft.memory.dictation))
        or ("?" in fold(asked) and answer_to(history, asked, languages) is Consent.YES)
        or speaks_of_danger(history.live.opening, languages=languages)
    )
