"""The connection to the Redis primary, which is made afresh whenever the primary goes away or changes."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from redis.asyncio import BlockingConnectionPool, Connection, Redis
from redis.asyncio.client import PubSub
from redis.asyncio.sentinel import MasterNotFoundError
from redis.exceptions import NoPermissionError, ReadOnlyError, ResponseError

from earguard.store.redis_address import RedisAddress
from earguard.store.redis_errors import redis_cause
from earguard.store.sessions import StoreError

log = logging.getLogger("earguard")

CHANNEL = "earguard:cancel"
TIMEOUT_S = 1.5
_RECONNECT_S = 0.1
_CHECK_EVERY_S = 1
_CONNECTIONS = 64
# A replica answers a ping and a read, so only a write shows that sessions can be saved.
_PROBE = "redis.call('SET', KEYS[1], '') return redis.call('DEL', KEYS[1])"
_PROBE_KEY = "earguard:session:probe"


class Primary(NamedTuple):
    redis: Redis
    # Changes when the server restarts, or another takes its place.
    run: str


class _PrimaryChangedError(StoreError):
    def __init__(self) -> None:
        super().__init__("Redis has another primary")


class RedisLink:
    def __init__(self, url: str, on_message: Callable[[str], None]) -> None:
        self._address, self._on_message = RedisAddress(url), on_message
        self._has_worked = False
        # Why sessions can't be saved, or None if they can.
        self.problem: str | None = self._cause(TimeoutError())
        self._primary: Primary | None = None
        self._is_up, self._check_now = asyncio.Event(), asyncio.Event()
        self._keeper: asyncio.Task[None] | None = None

    async def primary(self) -> Primary:
        """Waits until the channel can be heard, since no turn may start that a barge-in couldn't stop."""
        if self._primary is None:
            self._keeper = self._keeper or asyncio.create_task(self._keep_connected())
            with suppress(TimeoutError):
                async with asyncio.timeout(TIMEOUT_S):
                    await self._is_up.wait()
        if self._primary is None:
            raise StoreError(self.problem)
        return self._primary

    def failed(self, error: Exception) -> StoreError:
        """Have the connection checked at once, and return what to raise."""
        self._check_now.set()
        return StoreError(self._cause(error))

    async def close(self) -> None:
        # The client can swallow a cancellation that arrives as it finishes a command.
        while self._keeper and self._keeper.cancel():
            await asyncio.wait([self._keeper], timeout=_RECONNECT_S)
        await self._address.close()

    def _cause(self, error: Exception) -> str:
        if isinstance(error, StoreError):
            return str(error)
        return redis_cause(error, uses_tls=self._address.uses_tls, has_worked=self._has_worked)

    def _note(self, error: Exception | None) -> None:
        problem = None if error is None else self._cause(error)
        # Before the first success, whoever waits for the connection reports the cause.
        if problem != self.problem and self._has_worked:
            if problem:
                log.error("%s. Turns fail until sessions can be saved again.", problem)
            else:
                log.warning("Sessions are being saved in Redis again.")
        self.problem, self._has_worked = problem, self._has_worked or problem is None

    async def _keep_connected(self) -> None:
        while True:
            try:
                await self._connect_and_listen()
            except Exception as error:
                self._note(error)
            await asyncio.sleep(_RECONNECT_S)

    async def _connect_and_listen(self) -> None:
        options = await self._address.primary()
        runs: list[str] = []
        is_replaced = asyncio.Event()

        async def greet(connection: Connection) -> None:
            """One name can lead to two servers in a failover, and the second may hold older sessions."""
            await connection.on_connect()
            runs.append(await _run_of(connection))
            if len(runs) > 1 and runs.pop() != runs[0]:
                await connection.disconnect()
                is_replaced.set()
                raise _PrimaryChangedError

        pool = BlockingConnectionPool(
            **{"max_connections": _CONNECTIONS, **options}, redis_connect_func=greet
        )
        async with Redis.from_pool(pool) as redis, redis.pubsub() as channel:
            async with asyncio.timeout(TIMEOUT_S):
                await channel.subscribe(CHANNEL)
                await channel.get_message(timeout=None)
                await self._probe(redis)
            self._primary = Primary(redis, runs[0])
            self._is_up.set()
            heard = asyncio.Event()
            listening = asyncio.create_task(self._listen(channel, heard))
            listening.add_done_callback(lambda _: self._check_now.set())
            try:
                while True:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_CHECK_EVERY_S):
                            await self._check_now.wait()
                    self._check_now.clear()
                    if listening.done():
                        listening.result()
                    if is_replaced.is_set() or await self._has_moved(options):
                        raise _PrimaryChangedError
                    async with asyncio.timeout(TIMEOUT_S):
                        heard.clear()
                        await channel.ping()
                        await self._probe(redis)
                        await heard.wait()
                    await asyncio.sleep(_RECONNECT_S)
            finally:
                self._primary = None
                self._is_up.clear()
                listening.cancel()
                await asyncio.gather(listening, return_exceptions=True)

    async def _has_moved(self, options: dict[str, Any]) -> bool:
        try:
            return await self._address.primary() != options
        except MasterNotFoundError:
            return False  # Calls can go on without the Sentinels.

    async def _probe(self, redis: Redis) -> None:
        try:
            await redis.register_script(_PROBE)([_PROBE_KEY])
        except (ReadOnlyError, NoPermissionError):
            raise
        except ResponseError as error:
            # Such as a full memory. This is still the primary, and ending a session makes room.
            self._note(error)
        else:
            self._note(None)

    async def _listen(self, channel: PubSub, heard: asyncio.Event) -> None:
        while True:
            message = await channel.get_message(timeout=None)
            heard.set()
            if message and message["type"] == "message":
                self._on_message(message["data"].decode())


async def _run_of(connection: Connection) -> str:
    await connection.send_command("INFO", "server")
    try:
        reply = await connection.read_response()
    except ResponseError:  # Some hosted services have no INFO.
        return ""
    lines = (reply.decode() if isinstance(reply, bytes) else str(reply)).splitlines()
    return next((line.removeprefix("run_id:") for line in lines if line.startswith("run_id:")), "")
