"""Tencent RTC's server callbacks, which say when speech began, played and was cut off."""

import base64
import hashlib
import hmac
from collections import OrderedDict

import msgspec
from aiohttp import web

from earguard.core.private import Private
from earguard.core.turns.events import Ended, Interrupted, PlaybackStarted, Played, Report, SpeechStarted
from earguard.gateway.platforms.dialect import checked_id
from earguard.guard import Guard
from earguard.web.errors import ApiError, log
from earguard.web.json_body import read_bytes

PATH = "/v1/trtc/callbacks"
# Tencent retries for a minute. The rest allows for clocks that differ.
MAX_AGE_MS = 120_000

_AI_EVENTS = 9
_KINDS = _STOPPED, _SPEECH_BEGAN, _FINISHED_SPEAKING, _METRIC = 902, 904, 905, 906


class _Payload(Private, frozen=True, rename="pascal"):
    user_id: str | int | None = None
    round_id: str | int | None = None
    text: str | None = None
    metric: str | None = None
    value: float | None = None


class _Event(Private, frozen=True, rename="pascal"):
    task_id: str
    event_ms_ts: int
    payload: _Payload | None = None


class _Callback(Private, frozen=True, rename="pascal"):
    event_group_id: int
    event_type: int
    event_info: msgspec.Raw


class Callbacks:
    def __init__(self, guard: Guard, key: str | None) -> None:
        self._guard, self._key = guard, key
        # Digests of the events that were acted on, oldest first, and when each can be forgotten.
        self._seen: OrderedDict[bytes, int] = OrderedDict()

    async def receive(self, http: web.Request) -> web.Response:
        if not self._key:
            raise ApiError(403, "callbacks_off", "Set EARGUARD_TRTC_CALLBACK_KEY to accept callbacks.")
        raw = await read_bytes(http)
        signature = base64.b64encode(hmac.digest(self._key.encode(), raw, "sha256"))
        if not hmac.compare_digest(signature, http.headers.get("Sign", "").encode(errors="replace")):
            raise ApiError(403, "invalid_signature", "Sign doesn't match EARGUARD_TRTC_CALLBACK_KEY.")
        if parsed := _parse(raw):
            await self._deliver(*parsed)
        return web.json_response({"code": 0})

    async def _deliver(self, kind: int, event: _Event) -> None:
        now, report = self._guard.clock(), _report(kind, event)
        if report is None:
            return
        if abs(now - event.event_ms_ts) > MAX_AGE_MS:
            log.warning("Ignored a Tencent RTC callback: it is too old, or this machine's clock is wrong.")
            return
        while self._seen and next(iter(self._seen.values())) < now:
            self._seen.popitem(last=False)
        # Not of the body, since a retry has a new CallbackTs.
        digest = hashlib.sha256(msgspec.json.encode((kind, event))).digest()
        if digest in self._seen:
            return
        self._seen[digest] = now + 2 * MAX_AGE_MS
        try:
            await self._guard.report(checked_id(event.task_id, "TaskId"), report)
        except BaseException:
            self._seen.pop(digest, None)  # So that the retry counts.
            raise


def _parse(raw: bytes) -> tuple[int, _Event] | None:
    """None for the room, media and other events that share the callback's URL."""
    try:
        callback = msgspec.json.decode(raw, type=_Callback)
        if callback.event_group_id != _AI_EVENTS or callback.event_type not in _KINDS:
            return None
        # Times come as numbers in some examples and as strings in others.
        return callback.event_type, msgspec.json.decode(callback.event_info, type=_Event, strict=False)
    except (ValueError, RecursionError):
        raise ApiError(400, "invalid_callback", "The body isn't a Tencent RTC callback.") from None


def _report(kind: int, event: _Event) -> Report | None:
    payload, at_ms = event.payload or _Payload(), event.event_ms_ts
    if kind == _STOPPED:
        return Ended()
    if kind == _SPEECH_BEGAN:
        return SpeechStarted(checked_id(payload.user_id, "UserId"), at_ms)
    if kind == _FINISHED_SPEAKING:
        # Without its text, this could be the end of anything, such as a message that the server pushed.
        return Played(text=payload.text or "", at_ms=at_ms)
    if payload.metric == "interruption":
        return Interrupted(at_ms=at_ms)
    if payload.metric == "tts_first_frame_latency":
        return PlaybackStarted(latency_ms=payload.value)
    return None
