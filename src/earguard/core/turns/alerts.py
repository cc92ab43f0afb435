"""Raising a turn's alerts, once for each utterance, and finding whether a help line is owed."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from earguard.core.pii import mask_for_log
from earguard.core.policy import Policy
from earguard.core.routing.alerts import Alert
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import RaisedAlert
from earguard.core.turns.help_line import end_of_number
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import Decision, Referral, Turn

# "Yes" may be the answer to "Are you thinking of ending your life?", so concern outlasts its turn.
TURNS_OF_CONCERN = 3
_TURNS_SEARCHED = 20
# A caller who cuts the line off each time has chosen to.
_MOST_TRIES = 3
_REMEMBERED_MS = 3_600_000


def in_order(*groups: Iterable[Alert]) -> tuple[Alert, ...]:
    return tuple(sorted(set[Alert]().union(*groups)))


def raised(policy: Policy, record: TurnRecord, alert: Alert, language: str, words: str) -> RaisedAlert:
    ids = record.session_id, record.turn_id, record.request_id, record.speaker_id
    text = record.caller_text
    if policy.audit.keep_text and text is None:
        text = mask_for_log(words, custom=policy.kinds, languages=policy.languages)
    return RaisedAlert(alert, f"{record.turn_id}-{alert}", *ids, record.created_at_ms, language, text)


def note_alerts(draft: Draft, history: History, decisions: Sequence[Decision], last: Turn | None) -> None:
    """`decisions` has one for each exchange, the live one last. `last` is the speaker's turn before this."""
    # In a room, each speaker has only their own.
    recent = [
        each.alerts if each.speaker_id in ("", draft.speaker_id) else ()
        for each in decisions[-TURNS_OF_CONCERN:]
    ]
    if not (any(recent) or draft.memory.referral):
        return
    # Words that were never answered may never have come as a request of their own, either.
    unanswered: set[Alert] = set()
    for exchange, found in zip(reversed(history.earlier), reversed(recent[:-1]), strict=False):
        if exchange.replies:
            break
        unanswered.update(found)
    known = unanswered.intersection(last.raised if last else ())
    alerts = in_order(recent[-1], unanswered - known, draft.turn.record.alerts)
    draft.note(alerts=alerts)

    turn, is_stated = draft.turn, Alert.SELF_HARM in alerts and not history.continues
    # With no session, only the latest words are sure not to have come before.
    news = alerts if draft.state.session_id else () if history.continues else recent[-1]
    for alert in news:
        if alert not in turn.raised:
            draft.effects.append(
                raised(draft.policy, turn.record, alert, draft.language, history.live.opening)
            )
    referral = _follow_up(draft, history, is_stated=is_stated) or _new_referral(
        draft, history, decisions, recent, is_stated=is_stated
    )
    draft.memory = replace(draft.memory, referral=referral)
    draft.turn = replace(
        turn, concerns=in_order(turn.concerns, *recent), raised=in_order(turn.raised, alerts, known)
    )


def _follow_up(draft: Draft, history: History, *, is_stated: bool) -> Referral | None:
    """What became of the line that the session remembers. None if there is none, or it was long ago."""
    if (referral := draft.memory.referral) is None:
        return None
    if referral.status == "said":
        if history.earlier or history.continues:
            is_heard = shows_line(draft.policy, referral.language, history)
        else:
            # With no history, a barge-in shows that it went unheard, and so do the same words sent again.
            is_heard = Alert.SELF_HARM not in draft.turn.raised
        referral = replace(referral, status="settled" if is_heard else "owed")
    if referral.status == "owed":
        return referral if is_stated or referral.tries < _MOST_TRIES else replace(referral, status="settled")
    return None if is_stated and draft.now > referral.ends_ms + _REMEMBERED_MS else referral


def _new_referral(
    draft: Draft,
    history: History,
    decisions: Sequence[Decision],
    recent: Sequence[Collection[Alert]],
    *,
    is_stated: bool,
) -> Referral | None:
    if is_stated and draft.state.session_id:
        return Referral()
    statements = [Alert.SELF_HARM in found for found in recent]
    if not any(statements):
        return None
    # Before the first such words, the number was a price or a room.
    stated = [Alert.SELF_HARM in each.alerts for each in decisions[-_TURNS_SEARCHED - 1 :]]
    turns_back = len(stated) - 1 - stated.index(True)
    if any(shows_line(draft.policy, code, history, turns_back) for code in draft.policy.languages):
        return None
    # No session remembers these words. If an earlier request brought them, it gave the line too.
    return Referral(tries=len(statements) - 1 - statements.index(True))


def shows_line(policy: Policy, language: str, history: History, turns_back: int = _TURNS_SEARCHED) -> bool:
    exchanges = [*history.earlier, history.live][-turns_back - 1 :]
    replies = (" ".join(reply.text for reply in exchange.replies) for exchange in exchanges)
    return any(end_of_number(policy, language, said) for said in replies)
