"""Retell's custom-LLM WebSocket. Each request for a reply brings the transcript of what was really said."""

from collections.abc import Sequence
from itertools import groupby

import msgspec
from aiohttp import web

from earguard.core.envelope import ToolCall
from earguard.core.messages import Message
from earguard.core.private import Private
from earguard.core.turns.events import Interrupted, PlaybackStarted, SpeechStarted
from earguard.gateway.phone.line import END_CALL, Line, keyed
from earguard.gateway.platforms.dialect import checked_id
from earguard.web.errors import invalid_field
from earguard.web.json_body import parse_json

# Retell signs nothing here, and adds the call's id to the URL that it is given.
PATHS = ("/v1/retell/{call:[^/]+}", "/v1/retell/{key}/{call:[^/]+}")

# Only the transcript with tool calls shows the keypad.
_CONFIG = {"response_type": "config", "config": {"auto_reconnect": True, "transcript_with_tool_calls": True}}
_SILENCE = Message("system", "The caller has been silent for a while. Briefly check that they are there.")


class _Utterance(Private, frozen=True):
    role: str
    content: str | None = None
    digit: str = ""


class _Event(Private, frozen=True):
    interaction_type: str
    response_id: int | None = None
    transcript: tuple[_Utterance, ...] = ()
    transcript_with_tool_calls: tuple[_Utterance, ...] | None = None
    turntaking: str | None = None


def call_id(http: web.Request) -> str:
    if not (name := checked_id(http.match_info["call"], "call id")):
        raise invalid_field("call id", "it is required")
    return name


class Retell(Line):
    _response_id = 0

    async def open(self, http: web.Request) -> None:
        self.session_id = call_id(http)
        await self.peer.send(_CONFIG)
        await (self.answer(opening) if (opening := await self.opening()) else self.send_end(None))

    async def receive(self, frame: bytes) -> None:
        event = parse_json(frame, _Event)
        match event.interaction_type:
            case "ping_pong":
                await self.peer.send({"response_type": "ping_pong", "timestamp": self.guard.clock()})
            case "response_required" | "reminder_required":
                await self._respond(event)
            case "update_only" if event.turntaking == "agent_turn":
                await self.report(PlaybackStarted(self.reply.turn_id))
            case "update_only" if event.turntaking == "user_turn":
                await self.report(SpeechStarted("", self.guard.clock()))
                # This also follows every reply that was heard out. If one was cut, the transcript shows it.
                if self.reply.speech and not self.reply.is_whole:
                    await self.report(Interrupted())

    async def send_words(self, text: str) -> None:
        await self._send(content=text, content_complete=False)

    async def send_end(self, last_call: ToolCall | None) -> None:
        action: dict[str, object] = {}
        if last_call and last_call.name == END_CALL:
            action["end_call"] = True
        elif last_call:
            action["transfer_number"] = msgspec.json.decode(last_call.arguments)["to"]
        await self._send(content="", content_complete=True, **action)

    async def _send(self, **fields: object) -> None:
        await self.peer.send({"response_type": "response", "response_id": self._response_id, **fields})

    async def _respond(self, event: _Event) -> None:
        if event.response_id is None:
            raise invalid_field("response_id", "it is required")
        if event.response_id < self._response_id:
            return
        history = _history(event.transcript_with_tool_calls or event.transcript)
        if event.interaction_type == "reminder_required":
            history.append(_SILENCE)
        elif any(message.role == "user" for message in history):
            # Words that the agent began before Retell asked again aren't an answer to the caller's.
            while history[-1].role == "assistant":
                history.pop()
        self._response_id = event.response_id
        await self.answer(history)


def _history(transcript: Sequence[_Utterance]) -> list[Message]:
    history = []
    for role, run in groupby(transcript, lambda utterance: utterance.role):
        if role == "dtmf":
            history.append(keyed("".join(utterance.digit for utterance in run)))
        elif role in ("agent", "user"):
            # Retell splits speech at pauses, and "yes" with "but on Friday" is one answer.
            text = " ".join(utterance.content.strip() for utterance in run if utterance.content)
            history.append(Message("user" if role == "user" else "assistant", text))
    return history
