"""The calls in progress. Each lasts as long as its page's WebSocket."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from earguard.core.turns.session.record import TurnRecord
from earguard.demo.voice.call import VoiceCall
from earguard.demo.voice.commands import Command
from earguard.demo.voice.speech.models import SpeechModels
from earguard.demo.voice.transcript import Transcript
from earguard.guard import Guard


class Switchboard:
    def __init__(self, guard: Guard, models: SpeechModels, model_name: str | None) -> None:
        self._guard, self._models, self._model_name = guard, models, model_name
        self._transcripts: dict[str, Transcript] = {}
        self._sockets: set[web.WebSocketResponse] = set()

    def show(self, record: TurnRecord) -> None:
        if transcript := self._transcripts.get(record.session_id):
            transcript.recorded(record)

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        call = VoiceCall(self._guard, self._models)
        self._sockets.add(socket)
        self._transcripts[call.id] = call.transcript
        sending = asyncio.create_task(_send_events(call.transcript, socket))
        try:
            async with call.running():
                call.transcript.send("ready", voices=[*self._models.voices], model=self._model_name)
                await _obey_commands(call, socket)
        finally:
            sending.cancel()
            self._sockets.remove(socket)
            del self._transcripts[call.id]
        return socket

    async def hang_up(self, _app: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets))


async def _send_events(transcript: Transcript, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_frame(msgspec.json.encode(await transcript.events.get()), WSMsgType.TEXT)


async def _obey_commands(call: VoiceCall, socket: web.WebSocketResponse) -> None:
    async for message in socket:
        if message.type is not WSMsgType.TEXT:
            return
        try:
            await call.obey(msgspec.json.decode(message.data, type=Command))
        except ValueError as error:
            call.transcript.send("refused", problem=str(error))
