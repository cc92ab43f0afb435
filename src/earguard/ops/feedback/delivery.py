"""Posts stored feedback to the policy's webhook, until it is taken."""

import asyncio
import logging

import aiohttp
import msgspec
from sqlalchemy import Engine

from earguard.ops.audit.database import now_ms
from earguard.ops.audit.feedback import Item, claim_deliveries, settle_delivery
from earguard.ops.audit.threads import off_loop
from earguard.ops.webhooks import TIMEOUT_S, post_signed

log = logging.getLogger(__name__)

CLAIM_MS = 15_000
FIRST_RETRY_MS = 1000
LONGEST_RETRY_MS = 300_000
_AT_ONCE = 8
# Not the caller's words: what a tracker holds is beyond erasure and retention.
_POSTED = (
    *("feedback_id", "kind", "comment", "owner", "created_at_ms", "due_at_ms"),
    *("turn_id", "session_id", "request_id", "task", "route_reason", "policy_version", "policy_id"),
)


async def deliver_due(engine: Engine, url: str, secret: str) -> None:
    while items := await off_loop(claim_deliveries, engine, now_ms(), now_ms() + CLAIM_MS, _AT_ONCE):
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_S)) as http:
            failures = await asyncio.gather(*(_post(http, url, secret, item) for item in items))
        for item, failure in zip(items, failures, strict=True):
            await off_loop(_settle, engine, item, failure)


async def _post(http: aiohttp.ClientSession, url: str, secret: str, item: Item) -> str | None:
    """Why the item wasn't taken, if it wasn't."""
    body = msgspec.json.encode({name: getattr(item, name) for name in _POSTED})
    return await post_signed(http, url, secret, body, item.feedback_id)


def _settle(engine: Engine, item: Item, failure: str | None) -> None:
    if failure is None:
        settle_delivery(engine, item.feedback_id, delivered_at_ms=now_ms())
        return
    pause_ms = min(FIRST_RETRY_MS << (item.attempts - 1), LONGEST_RETRY_MS)
    log.warning("The webhook didn't take feedback %s (%s). It will be sent again.", item.feedback_id, failure)
    settle_delivery(engine, item.feedback_id, retry_at_ms=now_ms() + pause_ms)
