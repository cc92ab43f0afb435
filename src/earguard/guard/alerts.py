"""Telling the app of an attempt's alerts, and knowing a resent request when no session can."""

import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Coroutine
from inspect import isawaitable

from earguard.core.text.digest import digest
from earguard.core.turns.answering.arrival import STALE_FOR_MS
from earguard.core.turns.effects import RaisedAlert
from earguard.core.turns.request import Request
from earguard.guard.errors import whereabouts

log = logging.getLogger("earguard")

OnAlert = Callable[[RaisedAlert], object]


class RecentRequests:
    """What this process has lately done about each request. A session knows too, unless its store fails."""

    def __init__(self, clock: Callable[[], int]) -> None:
        self._clock = clock
        self._done: OrderedDict[str, tuple[int, str]] = OrderedDict()

    def is_first(self, deed: str, session_id: str, request: Request, turn_id: str) -> bool:
        """Whether no other turn has done this for the same request."""
        # Two callers with no ids can say the same words, and a lost alert is worse than a second one.
        if not (session_id or request.request_id):
            return True
        now, done = self._clock(), self._done
        while done and next(iter(done.values()))[0] < now - STALE_FOR_MS:
            done.popitem(last=False)
        ids = deed, session_id, request.speaker_id, request.request_id
        key = digest("\0".join([*ids, *(message.text for message in request.messages)]))
        return done.setdefault(key, (now, turn_id))[1] == turn_id


def tell(
    callback: OnAlert, alert: RaisedAlert, in_background: Callable[[Coroutine[object, None, None]], object]
) -> None:
    """The reply neither waits for the app's callback nor fails with it."""

    def report(error: Exception) -> None:
        log.error("The callback for alert %s failed: %s", alert.alert_id, whereabouts(error))

    async def finish(work: Awaitable[object]) -> None:
        try:
            await work
        except Exception as error:
            report(error)

    try:
        if isawaitable(work := callback(alert)):
            in_background(finish(work))
    except Exception as error:
        report(error)
