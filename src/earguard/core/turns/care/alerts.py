"""Raising a turn's alerts, once for each utterance, and finding whether a help line is owed."""

from collections.abc import Iterable, Sequence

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


def in_order(alerts: Iterable[Alert]) -> tuple[Alert, ...]:
    return tuple(sorted(set(alerts)))


def raised(policy: Policy, record: TurnRecord, alert: Alert, language: str, words: str) -> RaisedAlert:
    ids = record.session_id, record.turn_id, record.request_id, record.speaker_id
    text = record.caller_text
    if policy.audit.keep_text and text is None:
        text = mask_for_log(words, custom=policy.kinds, languages=policy.languages)
    return RaisedAlert(alert, f"{record.turn_id}-{alert}", *ids, record.created_at_ms, language, text)


def note_alerts(draft: Draft, history: History, decisions: Sequence[Decision], last: Turn | None) -> None:
    """`decisions` has one for each exchange, the live one last. `last` is the speaker's turn before this."""
    recent = [each for each in decisions[-TURNS_OF_CONCERN:] if each.speaker_id in ("", draft.speaker_id)]
    concerns = [alert for each in recent for alert in each.alerts]
    if not (concerns or draft.memory.referral):
        return
    draft.turn = replace(draft.turn, concerns=in_order([*concerns, *draft.turn.concerns]))

    # Words that were never answered may never have come as a request of their own, either.
    waiting = 0
    for exchange in reversed(history.earlier[1 - TURNS_OF_CONCERN :]):
        if exchange.replies:
            break
        waiting += 1
    unanswered = {alert for each in recent[-1 - waiting : -1] for alert in each.alerts}
    known = unanswered.intersection(last.raised) if last else set[Alert]()
    alerts = in_order([*decisions[-1].alerts, *(unanswered - known), *draft.turn.record.alerts])
    draft.note(alerts=alerts)
    # With no session, an earlier request is known only by what it left in the history.
    news = alerts if draft.state.session_id else () if history.continues else decisions[-1].alerts
    for alert in news:
        if alert not in draft.turn.raised:
            draft.effects.append(
                raised(draft.policy, draft.turn.record, alert, draft.language, history.live.opening)
            )
    draft.turn = replace(draft.turn, raised=in_order([*draft.turn.raised, *alerts, *known]))

    referral = _referral(draft, history, recent, is_stated=Alert.SELF_HARM in alerts)
    draft.memory = replace(draft.memory, referral=referral)


def _referral(
    draft: Draft, history: History, recent: Sequence[Decision], *, is_stated: bool
) -> Referral | None:
    referral = draft.memory.referral
    is_new = is_stated and not history.continues
    if referral and referral.status == "said":
        # Where a platform sends no history, only a barge-in can show that the line went unheard.
        is_heard = not (history.earlier or history.continues) or shows_line(
            draft.policy, referral.language, history
        )
        is_over = is_heard or (referral.tries >= _MOST_TRIES and not is_new)
        referral = replace(referral, status="settled" if is_over else "owed")
    elif referral and referral.status == "owed" and referral.tries >= _MOST_TRIES and not is_new:
        referral = replace(referral, status="settled")
    if referral and not (
        is_new and referral.status == "settled" and draft.now > referral.ends_ms + _REMEMBERED_MS
    ):
        return referral
    if is_new and draft.state.session_id:
        return Referral()
    statements = [Alert.SELF_HARM in each.alerts for each in recent]
    if not any(statements) or shows_line(draft.policy, draft.language, history):
        return None
    # No session remembers these words. If an earlier request brought them, it gave the line too.
    return Referral(tries=len(statements) - 1 - statements.index(True))


def shows_line(policy: Policy, language: str, history: History) -> bool:
    exchanges = *history.earlier[-_TURNS_SEARCHED:], history.live
    replies = (" ".join(reply.text for reply in exchange.replies) for exchange in exchanges)
    return any(end_of_number(policy, language, said) for said in replies)
