"""Caring for a caller in danger with the request alone, as when the session store is down."""

from msgspec.structs import replace

from earguard.core.policy import Policy
from earguard.core.routing.alerts import Alert
from earguard.core.routing.verdicts.assessment import find_alerts
from earguard.core.text.spoken_language import language_of
from earguard.core.turns.alerts import TURNS_OF_CONCERN, in_order, raised, shows_line
from earguard.core.turns.effects import RaisedAlert
from earguard.core.turns.help_line import in_place_of_answer
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord


def care_without_state(
    policy: Policy, request: Request, record: TurnRecord
) -> tuple[str, TurnRecord, list[RaisedAlert]]:
    """What to say in place of an apology, if anything; the failed turn's record; and the alerts to raise."""
    if not policy.alerts.enabled:
        return "", record, []
    history = History(request)
    exchanges = [*history.earlier, history.live][-TURNS_OF_CONCERN:]
    said = [_ends(exchange.words or "", policy.max_segment_chars) for exchange in exchanges]
    found = [find_alerts(words, languages=policy.languages) for words in said]
    language = policy.language
    for words in said:
        language = language_of(words, language, policy.languages)
    speech = " ".join(in_place_of_answer(policy, language, set[Alert]().union(*found)))

    # A turn that was routed, or that has tool results, has raised its alerts.
    news = () if record.alerts or history.continues else in_order(found[-1])
    referred = Alert.SELF_HARM in found[-1] and not shows_line(policy, language, history)
    record = replace(record, alerts=record.alerts or in_order(found[-1]), referred=referred)
    return speech, record, [raised(policy, record, alert, language, said[-1]) for alert in news]


def _ends(words: str, limit: int) -> str:
    """This runs while other calls wait, so only so much is read."""
    return words if len(words) <= 2 * limit else f"{words[:limit]}\n{words[-limit:]}"
