"""Puts guard, audit and routes together on a port, and takes them down in order."""

import asyncio
import errno
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from aiohttp import web
from yarl import URL

from earguard.core.policy import Policy
from earguard.core.record import TurnRecord
from earguard.gateway.access import is_loopback
from earguard.gateway.app import create_app
from earguard.gateway.completions import complete
from earguard.gateway.errors import log
from earguard.gateway.metrics import Metrics
from earguard.gateway.observe import WARNING, Observer, shadow_policy
from earguard.guard import Guard
from earguard.store.audit import AuditStore
from earguard.store.database import AuditError, sqlite_url
from earguard.upstream import Upstream
from earguard.upstream.openai import OpenAIUpstream

DRAIN_S = 20
# Room for a whole call centre connecting at once.
BACKLOG = 2048


class StartupError(Exception):
    """The gateway can't start. The message is all that the operator needs to see."""


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    data_dir: Path
    api_key: str | None = field(default=None, repr=False)
    observe: bool = False
    trtc_callback_key: str | None = field(default=None, repr=False)
    tool_secret: str | None = field(default=None, repr=False)
    judge_key: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not (self.api_key or is_loopback(self.host)):
            raise StartupError(f"Other machines could reach --host {self.host!r}, so set EARGUARD_API_KEY.")


@dataclass(frozen=True)
class Gateway:
    url: str
    guard: Guard
    audit: AuditStore


@asynccontextmanager
async def serving(policy: Policy, upstream: Upstream, settings: Settings) -> AsyncIterator[Gateway]:
    """On leaving: stop listening, let replies in progress finish, then store the last audit records."""
    async with AsyncExitStack() as stack:
        audit = await _open_audit(settings)
        stack.push_async_callback(asyncio.to_thread, audit.close)
        metrics = Metrics(audit, observing=settings.observe)

        def on_record(record: TurnRecord) -> None:
            audit.write(record)
            metrics.count(record)

        try:
            guard = Guard(
                shadow_policy(policy) if settings.observe else policy,
                upstream,
                on_record=on_record,
                flush_records=partial(asyncio.to_thread, audit.flush),
                tool_secret=settings.tool_secret,
                judge_key=settings.judge_key,
            )
        except ValueError as error:
            raise StartupError(str(error)) from None
        await stack.enter_async_context(guard)
        app = create_app(
            _observer(guard, upstream, stack).complete if settings.observe else partial(complete, guard),
            guard=guard,
            upstream=upstream,
            audit=audit,
            metrics=metrics,
            api_key=settings.api_key,
            trtc_callback_key=settings.trtc_callback_key,
            observing=settings.observe,
        )
        runner = web.AppRunner(
            app,
            handler_cancellation=True,
            shutdown_timeout=DRAIN_S / 2,  # aiohttp waits this long twice.
            access_log=None,  # A URL or a header can hold anything, and the audit has a row for each turn.
            logger=log,
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        yield Gateway(await _listen(runner, settings), guard, audit)


async def _open_audit(settings: Settings) -> AuditStore:
    try:
        return await asyncio.to_thread(AuditStore, sqlite_url(settings.data_dir), observed=settings.observe)
    except AuditError as error:
        raise StartupError(f"Check --data-dir: {error}.") from None


def _observer(guard: Guard, upstream: Upstream, stack: AsyncExitStack) -> Observer:
    if not isinstance(upstream, OpenAIUpstream):
        raise StartupError("--observe relays to an OpenAI-compatible server, so it needs --upstream.")
    log.warning(WARNING)
    observer = Observer(guard, upstream)
    stack.push_async_callback(observer.close)
    return observer


async def _listen(runner: web.AppRunner, settings: Settings) -> str:
    host, port = settings.host, settings.port
    try:
        await web.TCPSite(runner, host, port, backlog=BACKLOG).start()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartupError(f"Port {port} on {host} is in use. Choose another with --port.") from None
        raise StartupError(f"Can't listen on {host}, port {port}: {error.strerror or error}.") from None
    return str(URL.build(scheme="http", host=host or "0.0.0.0", port=runner.addresses[0][1], path="/v1"))
