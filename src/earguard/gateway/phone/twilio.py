"""Twilio ConversationRelay. It sends no history, so the socket keeps one."""

import asyncio
import base64
import hmac
import re
import time

import msgspec
from aiohttp import web
from msgspec.structs import replace

from earguard.core.envelope import ToolCall
from earguard.core.messages import MESSAGES_KEPT, Message
from earguard.core.private import Private
from earguard.core.turns.events import Interrupted, PlaybackStarted, Played, SpeechStarted
from earguard.gateway.intake import Intake
from earguard.gateway.phone.line import Line, keyed
from earguard.gateway.platforms.dialect import checked_id
from earguard.gateway.sockets import Peer
from earguard.web.errors import ApiError, invalid_field, log
from earguard.web.json_body import parse_json

PATHS = ("/v1/twilio", "/v1/twilio/{key}")
# Keys come one at a time. An entry ends at "#", at this pause, or at this length.
KEY_PAUSE_S = 2.0
_MAX_KEYS = 64
_UNIX_TIME = re.compile("[0-9]{1,10}")


class _Event(Private, frozen=True, rename="camel"):
    type: str
    call_sid: str | None = None
    voice_prompt: str = ""
    last: bool = True
    digit: str = ""
    utterance_until_interrupt: str | None = None
    name: str = ""
    value: object = None


def is_signed(http: web.Request, auth_token: str | None) -> bool:
    """Twilio signs the URL as the TwiML gave it, with or without the usual port. A wrong signature raises."""
    if not (auth_token and (given := http.headers.get("X-Twilio-Signature"))):
        return False
    is_sha256 = "HMAC_SHA256" in http.headers.get("X-Twilio-Webhooks-Signature-Settings", "").upper()
    host = http.headers.get("X-Forwarded-Host", http.host).partition(",")[0].removesuffix(":443")
    path = http.headers.get("X-Forwarded-Prefix", "") + http.raw_path
    for url in (f"wss://{host}{path}", f"wss://{host}:443{path}", f"ws://{host}{path}"):
        mac = hmac.digest(
            auth_token.encode(), url.encode(errors="replace"), "sha256" if is_sha256 else "sha1"
        )
        if hmac.compare_digest(base64.b64encode(mac), given.encode(errors="replace")):
            _check_expiry(http.query.get("expires"))
            return True
    message = "X-Twilio-Signature doesn't match EARGUARD_TWILIO_AUTH_TOKEN and this request's host and path."
    raise ApiError(403, "invalid_signature", message)


def _check_expiry(expires: str | None) -> None:
    """A signature holds no time of its own, so only one in the URL keeps it from being used for ever."""
    if expires is not None and not (_UNIX_TIME.fullmatch(expires) and time.time() <= int(expires)):
        raise ApiError(403, "url_expired", "The URL's 'expires' must be a time to come, in Unix seconds.")


class Twilio(Line):
    def __init__(self, intake: Intake, peer: Peer) -> None:
        super().__init__(intake, peer)
        # All but the latest reply.
        self._history: list[Message] = []
        self._keys = ""
        self._key_pause: asyncio.Task[None] | None = None
        self._is_playing = self._keyed_over_reply = False
        self._played_ms: int | None = None

    async def receive(self, frame: bytes) -> None:
        event = parse_json(frame, _Event)
        if not self.session_id:
            self.session_id = checked_id(event.call_sid, "callSid")
            if event.type != "setup" or not self.session_id:
                raise invalid_field("first message", "expected a setup with a callSid")
            if opening := await self.opening():
                await self._hear(*opening)
        match event.type, event.name, event.value:
            case "prompt", _, _ if event.last and event.voice_prompt.strip():
                await self._hear(Message("user", event.voice_prompt))
            case "dtmf", _, _:
                await self._press(event.digit)
            case "interrupt", _, _:
                await self._cut_off(event.utterance_until_interrupt or "")
            case "info", "clientSpeaking", "on":
                await self.report(SpeechStarted("", self.guard.clock()))
            case "info", "agentSpeaking", "on" if self.reply.speech:
                self._is_playing = True
                await self.report(PlaybackStarted(self.reply.turn_id))
            case "info", "agentSpeaking", "off" if self._is_playing:
                self._is_playing = False
                if self.reply.is_whole:
                    self._played_ms = self.guard.clock()
                    await self.report(Played(self.reply.turn_id, at_ms=self._played_ms))
            case "error", _, _:
                # Its description can quote what was said.
                log.warning("Twilio reported an error in session %s. Its debugger has it.", self.session_id)

    async def send_words(self, text: str) -> None:
        await self.peer.send({"type": "text", "token": text, "last": False})

    async def send_end(self, last_call: ToolCall | None) -> None:
        await self.peer.send({"type": "text", "token": "", "last": True})
        if last_call:
            handoff = {"tool": last_call.name, "arguments": msgspec.Raw(last_call.arguments)}
            await self.peer.send({"type": "end", "handoffData": msgspec.json.encode(handoff).decode()})

    async def _hear(self, *said: Message) -> None:
        if self.reply.speech:
            self._history.append(Message("assistant", self.reply.speech))
        if self._keys:
            self._history.append(keyed(self._keys))
        self._history = [*self._history, *said][-MESSAGES_KEPT:]
        # Speech can stop and start again within a reply, so a report that it stopped isn't the last word.
        is_over_reply = self._keyed_over_reply if self._keys else self._is_playing
        self._keys, self._is_playing, self._played_ms = "", False, None
        await self.answer(self._history, may_consent=not is_over_reply)

    async def _cut_off(self, heard: str) -> None:
        self.reply.is_dropped, self._is_playing = True, False
        if self.reply.speech:
            self.reply.speech = heard
        elif self._history[-2:-1] and self._history[-2].role == "assistant":
            # The words that cut it off came first.
            self._history[-2] = replace(self._history[-2], content=heard)
        # Twilio can say that speech has stopped before it says why.
        await self.report(Interrupted(at_ms=self._played_ms))

    async def _press(self, digit: str) -> None:
        if self._key_pause:
            self._key_pause.cancel()
        if not self._keys:
            self._keyed_over_reply = self._is_playing
            await self.report(SpeechStarted("", self.guard.clock()))
        self._keys += digit
        if digit == "#" or len(self._keys) >= _MAX_KEYS:
            await self._hear()
        else:
            self._key_pause = self.start(self._after_pause)

    async def _after_pause(self) -> None:
        await asyncio.sleep(KEY_PAUSE_S)
        if self._keys:
            await self._hear()
