"""The operator's side of a running guard: audit, retention, feedback, traces and console."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from aiohttp import web
from yarl import URL

from earguard.core.policy import Policy
from earguard.core.turns.effects import RaisedAlert
from earguard.core.turns.session.record import TurnRecord
from earguard.ops.alert_webhook import AlertWebhook
from earguard.ops.audit.database import audit_url, cause_of, now_ms
from earguard.ops.audit.erasure import delete_some_expired, refresh_statistics
from earguard.ops.audit.feedback import Item, Tally, tally_items
from earguard.ops.audit.store import AuditStore
from earguard.ops.audit.threads import off_loop
from earguard.ops.console.routes import PATH as CONSOLE_PATH
from earguard.ops.console.routes import Console
from earguard.ops.feedback.delivery import deliver_due
from earguard.ops.feedback.desk import LiveRecord, Submission, file_feedback
from earguard.ops.feedback.route import feedback_route
from earguard.tracing import Spans, configured_spans

log = logging.getLogger(__name__)

DELIVER_EVERY_S = 1
TALLY_EVERY_S = 10
EXPIRE_EVERY_S = 600
# A caller is waiting to hear what became of their yes.
FLUSH_TIMEOUT_S = 3
_BETWEEN_DELETES_S = 0.1


class Operations:
    def __init__(
        self, audit: AuditStore, policy: Policy, spans: Spans | None, token: str, webhook_secret: str | None
    ) -> None:
        self.audit, self.token = audit, token
        self.tally, self.alert_webhook = Tally(), AlertWebhook()
        # Set this to `Guard.live_record`, so that feedback can be bound to a reply that is still running.
        self.live_record: LiveRecord | None = None
        self._spans, self._webhook_secret = spans, webhook_secret
        self.use_policy(policy)

    def check_policy(self, policy: Policy) -> None:
        for section, url in (("feedback", policy.feedback.webhook), ("alerts", policy.alerts.webhook)):
            if url and not self._webhook_secret:
                raise ValueError(
                    f"{section}.webhook: requests to it are signed, so set EARGUARD_WEBHOOK_SECRET"
                )

    def use_policy(self, policy: Policy) -> None:
        """Call this whenever the guard is given another policy."""
        self.check_policy(policy)
        self._policy = policy
        self.audit.use_policy(policy)

    def on_record(self, record: TurnRecord) -> None:
        self.audit.write(record)
        if self._spans:
            self._spans.add(record)

    def on_alert(self, alert: RaisedAlert) -> None:
        """For `Guard(on_alert=...)`."""
        if (url := self._policy.alerts.webhook) and self._webhook_secret:
            self.alert_webhook.send(url, self._webhook_secret, alert)

    async def flush_records(self) -> bool:
        """Whether every record so far is durable. For `Guard(flush_records=...)`."""
        if self.audit.is_overflowing:
            return False
        with suppress(TimeoutError):
            async with asyncio.timeout(FLUSH_TIMEOUT_S):
                return await off_loop(self.audit.flush)
        return False

    async def submit(self, submission: Submission) -> Item:
        """Store feedback. Raises `UnknownTurn` or `AuditError`."""
        item = await file_feedback(self.audit, self._policy, submission, self.live_record)
        log.info("Feedback %s on turn %s: %s.", item.feedback_id, item.turn_id, item.kind)
        return item

    def routes(self, api_key: str | None = None, console_hosts: Collection[str] = ()) -> list[web.RouteDef]:
        """The console and `POST /v1/feedback`. They check access themselves."""
        console = Console(self.audit, lambda: self._policy, self.token, console_hosts)
        return [*console.routes(), feedback_route(self.submit, api_key)]

    def console_link(self, server_url: str) -> str:
        """The token is in the fragment, which browsers send neither to servers nor as a referrer."""
        return f"{URL(server_url).origin()}{CONSOLE_PATH}/#token={quote(self.token, safe='')}"

    async def keep_up(self) -> None:
        await asyncio.gather(
            _repeat(self._deliver, DELIVER_EVERY_S, "Feedback can't be delivered"),
            _repeat(self._count_feedback, TALLY_EVERY_S, "Feedback can't be counted"),
            _repeat(self._expire, EXPIRE_EVERY_S, "Old records can't be deleted"),
        )

    async def _deliver(self) -> None:
        if (url := self._policy.feedback.webhook) and self._webhook_secret:
            await deliver_due(self.audit.engine, url, self._webhook_secret)

    async def _count_feedback(self) -> None:
        self.tally = await off_loop(tally_items, self.audit.engine, now_ms())

    async def _expire(self) -> None:
        engine = self.audit.engine
        while await off_loop(delete_some_expired, engine, self._policy, now_ms()):  # noqa: ASYNC110
            await asyncio.sleep(_BETWEEN_DELETES_S)
        await off_loop(refresh_statistics, engine)


@asynccontextmanager
async def operating(
    policy: Policy,
    data_dir: Path,
    *,
    database: str | None = None,
    token: str | None = None,
    webhook_secret: str | None = None,
    observed: bool = False,
    audit_wait_s: float = 0,
) -> AsyncIterator[Operations]:
    """Raises `AuditError` or `ValueError` with a message for the operator. Close the guard first."""
    async with configured_spans() as spans:
        audit = await asyncio.to_thread(AuditStore, audit_url(data_dir, database), observed=observed)
        try:
            operations = Operations(audit, policy, spans, token or secrets.token_urlsafe(24), webhook_secret)
            upkeep = asyncio.create_task(operations.keep_up())
            try:
                yield operations
            finally:
                upkeep.cancel()
                await asyncio.wait([upkeep])
                await operations.alert_webhook.close()
        finally:
            await asyncio.to_thread(audit.close, audit_wait_s)


async def _repeat(job: Callable[[], Awaitable[None]], every_s: float, problem: str) -> None:
    was_failing = False
    while True:
        try:
            await job()
            was_failing = False
        except Exception as error:
            if not was_failing:
                log.error("%s (%s). Retrying.", problem, cause_of(error))
            was_failing = True
        await asyncio.sleep(every_s)
