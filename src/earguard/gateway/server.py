"""Puts guard, audit and routes together on a port, and takes them down in order."""

import errno
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp import web
from yarl import URL

from earguard.core.policy import Policy
from earguard.core.turns.effects import RaisedAlert
from earguard.core.turns.session.record import TurnRecord
from earguard.gateway.app import create_app
from earguard.gateway.chat.completions import Completions
from earguard.gateway.chat.observe import WARNING, Observer, shadow_policy
from earguard.gateway.intake import Intake
from earguard.gateway.protocols import add_protocols
from earguard.guard import Guard
from earguard.operations import Operations, operating
from earguard.ops.audit.database import AuditError
from earguard.ops.metrics import Metrics
from earguard.store.sessions import StoreError
from earguard.upstream import Upstream
from earguard.upstream.openai import OpenAIUpstream
from earguard.web.access import is_loopback
from earguard.web.errors import log

if TYPE_CHECKING:
    from earguard.store.redis_sessions import RedisSessions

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
    twilio_auth_token: str | None = field(default=None, repr=False)
    tool_secret: str | None = field(default=None, repr=False)
    judge_key: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    console_token: str | None = field(default=None, repr=False)
    console_hosts: tuple[str, ...] = ()
    # URLs, which may hold passwords.
    database: str | None = field(default=None, repr=False)
    redis: str | None = field(default=None, repr=False)
    session_key: str | None = field(default=None, repr=False)
    # Longer than most clients and proxies keep an idle connection, so that they are the ones to close it.
    client_timeout_s: float = 100
    audit_wait_s: float = 0

    def __post_init__(self) -> None:
        if not (self.api_key or is_loopback(self.host)):
            raise StartupError(f"Other machines could reach --host {self.host!r}, so set EARGUARD_API_KEY.")
        if self.console_token and self.console_token == self.api_key:
            raise StartupError("Every client has EARGUARD_API_KEY, so choose another EARGUARD_CONSOLE_TOKEN.")
        if self.console_token and not (self.console_token.isascii() and self.console_token.isprintable()):
            raise StartupError("EARGUARD_CONSOLE_TOKEN is sent in a header, so write it in plain ASCII.")
        if any(set(name) & set(":/") for name in self.console_hosts):
            raise StartupError("Give --console-host a name alone, with no scheme or port.")


@dataclass(frozen=True)
class Gateway:
    url: str
    guard: Guard
    operations: Operations
    metrics: Metrics
    observing: bool

    def use_policy(self, policy: Policy) -> None:
        """Raises `ValueError`, and changes nothing, if the policy can't be used here."""
        self.operations.check_policy(policy)
        self.guard.policy = shadow_policy(policy) if self.observing else policy
        self.operations.use_policy(policy)


@asynccontextmanager
async def serving(policy: Policy, upstream: Upstream, settings: Settings) -> AsyncIterator[Gateway]:
    """On leaving: stop listening, let replies in progress finish, then store the last audit records."""
    async with AsyncExitStack() as stack:
        operations = await _operations(policy, settings, stack)
        metrics = Metrics(
            operations.audit, lambda: operations.tally, operations.alert_webhook, observing=settings.observe
        )

        def on_record(record: TurnRecord) -> None:
            operations.on_record(record)
            metrics.count(record)

        def on_alert(alert: RaisedAlert) -> None:
            operations.on_alert(alert)
            metrics.count_alert(alert)

        shared = await _shared_sessions(settings, stack)
        try:
            guard = Guard(
                shadow_policy(policy) if settings.observe else policy,
                upstream,
                sessions=shared,
                on_record=on_record,
                on_alert=on_alert,
                flush_records=operations.flush_records,
                tool_secret=settings.tool_secret,
                judge_key=settings.judge_key,
            )
        except ValueError as error:
            raise StartupError(str(error)) from None
        await stack.enter_async_context(guard)
        operations.live_record = guard.live_record
        chat = (
            _observer(guard, upstream, stack)
            if settings.observe
            else Completions(Intake(guard, metrics.registry))
        )
        app = create_app(
            chat.complete,
            guard=guard,
            upstream=upstream,
            operations=operations,
            console_hosts=(settings.host, *settings.console_hosts),
            metrics=metrics,
            api_key=settings.api_key,
            trtc_callback_key=settings.trtc_callback_key,
            observing=settings.observe,
            is_store_failing=lambda: shared is not None and shared.failing,
            body_timeout_s=settings.client_timeout_s,
        )
        add_protocols(app, chat, settings.api_key, settings.twilio_auth_token)
        runner = web.AppRunner(
            app,
            handler_cancellation=True,
            # Runs from connecting, or from the last reply, until a request's headers are whole.
            keepalive_timeout=settings.client_timeout_s,
            shutdown_timeout=DRAIN_S / 2,  # aiohttp waits this long twice.
            access_log=None,  # A URL or a header can hold anything, and the audit has a row for each turn.
            logger=log,
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        yield Gateway(await _listen(runner, settings), guard, operations, metrics, settings.observe)


async def _operations(policy: Policy, settings: Settings, stack: AsyncExitStack) -> Operations:
    opening = operating(
        policy,
        settings.data_dir,
        database=settings.database,
        token=settings.console_token,
        webhook_secret=settings.webhook_secret,
        observed=settings.observe,
        audit_wait_s=settings.audit_wait_s,
    )
    try:
        return await stack.enter_async_context(opening)
    except AuditError as error:
        option = "--data-dir" if settings.database is None else "--database"
        raise StartupError(f"Check {option}: {error}.") from None
    except ValueError as error:
        raise StartupError(str(error)) from None


async def _shared_sessions(settings: Settings, stack: AsyncExitStack) -> "RedisSessions | None":
    if settings.redis is None:
        return None
    from earguard.store.redis_sessions import RedisSessions

    if not (secret := settings.session_key or settings.api_key):
        raise StartupError(
            "Sessions in Redis are encrypted: set EARGUARD_SESSION_KEY, alike on every replica."
        )
    try:
        sessions = RedisSessions(settings.redis, secret)
    except ValueError:  # Its text can quote the password.
        raise StartupError(
            "Write --redis as redis://:PASSWORD@HOST:PORT or "
            "redis+sentinel://:PASSWORD@HOST:PORT,HOST:PORT/NAME, "
            "percent-encoding any symbols, and with no unknown option after a ?."
        ) from None
    stack.push_async_callback(sessions.close)
    try:
        await sessions.connect()
    except StoreError as error:
        raise StartupError(f"Check --redis: {error}.") from None
    return sessions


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
