"""Posts alerts to the policy's webhook. They wait in memory, so that a failing audit can't hold one up."""

import asyncio
import logging

import aiohttp
import msgspec

from earguard.core.turns.effects import RaisedAlert
from earguard.ops.webhooks import TIMEOUT_S, post_signed
from earguard.tasks import Tasks

log = logging.getLogger(__name__)

# About an hour in all.
PAUSES_S = (1, 2, 4, 8, 15, 30, *[60] * 60)
MOST_WAITING = 10_000
CLOSING_S = 3


class AlertWebhook:
    def __init__(self) -> None:
        self.lost = 0
        self._sending = Tasks()
        self._http: aiohttp.ClientSession | None = None

    @property
    def waiting(self) -> int:
        return len(self._sending)

    def send(self, url: str, secret: str, alert: RaisedAlert) -> None:
        """Returns at once."""
        if self.waiting >= MOST_WAITING:
            self._lose(alert)
            return
        self._sending.start(self._deliver(url, secret, alert))

    async def close(self) -> None:
        if self._sending:
            await asyncio.wait(self._sending, timeout=CLOSING_S)
            await self._sending.cancel()
        if self._http:
            await self._http.close()

    async def _deliver(self, url: str, secret: str, alert: RaisedAlert) -> None:
        self._http = http = self._http or aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_S))
        is_taken = False
        try:
            body = msgspec.json.encode(alert)
            for pause_s in (0, *PAUSES_S):
                await asyncio.sleep(pause_s)
                failure = await post_signed(http, url, secret, body, alert.alert_id)
                if is_taken := failure is None:
                    return
                if not pause_s:
                    log.warning("The webhook didn't take alert %s (%s). Retrying.", alert.alert_id, failure)
        finally:
            if not is_taken:
                self._lose(alert)

    def _lose(self, alert: RaisedAlert) -> None:
        self.lost += 1
        log.error("Alert %s never reached the webhook.", alert.alert_id)
