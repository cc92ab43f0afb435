"""Live sessions in Redis, encrypted, so that any replica can take any request."""

import asyncio
import hashlib
import os
import random
from collections.abc import Callable
from weakref import WeakValueDictionary

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from redis import RedisError
from redis.commands.core import AsyncScript

from earguard.core.turns.effects import Cancel, Effect
from earguard.core.turns.outage.recovery import after_store_restart
from earguard.core.turns.session.state import State
from earguard.store.redis_link import CHANNEL, TIMEOUT_S, Primary, RedisLink
from earguard.store.sessions import MAX_SESSIONS, SessionsFull, StateChange, StoreError, apply_within_limits

_PREFIX = "earguard:session:"
# The sessions' keys, scored by when each expires, to count them.
_LIVE = "earguard:live"
_NONCE_BYTES = 12
_CHANGED, _FULL = 0, -1
# A value's nonce is new with each write, so it is also its version.
_SAVE_IF_UNCHANGED = f"""
local key, live = KEYS[1], KEYS[2]
local version, value, expiry_ms, cancelled, max_sessions = unpack(ARGV)
if redis.call('GETRANGE', key, 0, {_NONCE_BYTES - 1}) ~= version then return {_CHANGED} end
if value == '' then
    redis.call('DEL', key)
    redis.call('ZREM', live, key)
else
    local time = redis.call('TIME')
    local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)
    if version == '' and redis.call('ZCOUNT', live, now_ms, '+inf') >= tonumber(max_sessions) then
        return {_FULL}
    end
    redis.call('SET', key, value, 'PX', expiry_ms)
    redis.call('ZADD', live, now_ms + expiry_ms, key)
    redis.call('ZREMRANGEBYSCORE', live, 0, now_ms - 1)
    if redis.call('PTTL', live) < tonumber(expiry_ms) then redis.call('PEXPIRE', live, expiry_ms) end
end
if cancelled ~= '' then redis.call('PUBLISH', '{CHANNEL}', cancelled) end
return 1
"""
_decode = msgspec.msgpack.Decoder(tuple[str, State]).decode


class RedisSessions:
    """Every replica needs the same `secret`."""

    def __init__(self, url: str, secret: str, max_sessions: int = MAX_SESSIONS) -> None:
        self._max_sessions = max_sessions
        self._link = RedisLink(url, self._tell)
        self._save: AsyncScript | None = None
        self._cipher = AESGCM(
            hashlib.scrypt(secret.encode(), salt=_PREFIX.encode(), n=2**14, r=8, p=1, dklen=32)
        )
        self._watchers: list[Callable[[str], None]] = []
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @property
    def failing(self) -> bool:
        return self._link.problem is not None

    async def connect(self) -> None:
        """Raises `StoreError` with the cause if Redis can't be used."""
        await self._link.primary()

    async def update(self, session_id: str, change: StateChange, expiry_s: float) -> list[Effect]:
        primary = await self._link.primary()
        # One replica's requests for a session queue here, rather than fight in Redis.
        lock = self._locks.setdefault(session_id, asyncio.Lock())
        try:
            async with asyncio.timeout(TIMEOUT_S), lock:
                while (effects := await self._try(primary, session_id, change, expiry_s)) is None:  # noqa: ASYNC110
                    await asyncio.sleep(random.random() / 500)
        except (RedisError, OSError) as error:
            raise self._link.failed(error) from None
        self._tell(_cancelled(effects))
        return effects

    async def read(self, session_id: str) -> State:
        primary = await self._link.primary()
        try:
            async with asyncio.timeout(TIMEOUT_S):
                return (await self._load(primary, session_id))[1]
        except (RedisError, OSError) as error:
            raise self._link.failed(error) from None

    def watch(self, on_cancel: Callable[[str], None]) -> None:
        self._watchers.append(on_cancel)

    async def close(self) -> None:
        await self._link.close()

    async def _load(self, primary: Primary, session_id: str) -> tuple[bytes, State]:
        """The session's version, and its state."""
        key = _key(session_id)
        saved: bytes = await primary.redis.get(key) or b""  # type: ignore[assignment]
        return saved[:_NONCE_BYTES], self._opened(saved, key, primary.run) if saved else State(session_id)

    async def _try(
        self, primary: Primary, session_id: str, change: StateChange, expiry_s: float
    ) -> list[Effect] | None:
        """None if another replica wrote first."""
        key = _key(session_id)
        version, before = await self._load(primary, session_id)
        state, effects = apply_within_limits(change, before)
        sealed = b"" if state == State(session_id) else self._sealed(state, key, primary.run)
        arguments = version, sealed, max(round(expiry_s * 1000), 1), _cancelled(effects)
        self._save = self._save or primary.redis.register_script(_SAVE_IF_UNCHANGED)
        outcome = await self._save([key, _LIVE], (*arguments, self._max_sessions), primary.redis)
        if outcome == _FULL:
            raise SessionsFull(self._max_sessions)
        return None if outcome == _CHANGED else effects

    def _sealed(self, state: State, key: str, run: str) -> bytes:
        nonce, plain = os.urandom(_NONCE_BYTES), msgspec.msgpack.encode((run, state))
        return nonce + self._cipher.encrypt(nonce, plain, key.encode())

    def _opened(self, sealed: bytes, key: str, run: str) -> State:
        try:
            plain = self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], key.encode())
        except InvalidTag:
            raise StoreError("a session can't be decrypted; give every replica the same key") from None
        try:
            server_run, state = _decode(plain)
        except msgspec.ValidationError:
            raise StoreError("a session was saved by another version of earguard") from None
        return state if server_run == run else after_store_restart(state)

    def _tell(self, tickets: str) -> None:
        for ticket in tickets.split():
            for on_cancel in self._watchers:
                on_cancel(ticket)


def _key(session_id: str) -> str:
    return _PREFIX + hashlib.sha256(session_id.encode()).hexdigest()


def _cancelled(effects: list[Effect]) -> str:
    return " ".join(effect.ticket for effect in effects if isinstance(effect, Cancel))
