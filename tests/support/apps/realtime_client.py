"""A Realtime app on the official SDK. It checks every event that it gets against the SDK's own types."""

import asyncio
import json
from base64 import b64decode, b64encode
from contextlib import asynccontextmanager

from openai.types.beta.realtime import RealtimeServerEvent as OlderServerEvent
from openai.types.realtime import RealtimeServerEvent
from pydantic import TypeAdapter

from support.clinic import SYSTEM_PROMPT, TOOLS
from support.model_server import until
from support.vendors.realtime_server import SILENCE, decode, encode

_RULES = {False: TypeAdapter(RealtimeServerEvent), True: TypeAdapter(OlderServerEvent)}


class RealtimeClient:
    def __init__(self, connection, older):
        self.connection, self.older = connection, older
        self.events, self.audio = [], b""

    @property
    def audible(self):
        return decode(self.audio)

    def got(self, kind):
        return [event for event in self.events if event["type"] == kind]

    async def send(self, kind, **fields):
        await self.connection.send({"type": kind, **fields})

    async def exchange(self, kind, answer, **fields):
        """Send an event, and return the next one of the kind `answer`."""
        before = len(self.got(answer))
        await self.send(kind, **fields)
        await until(lambda: len(self.got(answer)) > before)
        return self.got(answer)[before]

    async def configure(self, **session):
        session = session if self.older else {"type": "realtime", **session}
        return (await self.exchange("session.update", "session.updated", session=session))["session"]

    async def append(self, audio):
        await self.send("input_audio_buffer.append", audio=b64encode(audio).decode())

    async def write(self, text, role="user"):
        item = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
        await self.send("conversation.item.create", item=item)

    async def reply_to(self, prompting):
        """Await `prompting`, and return the response that follows, with what was audible of it."""
        before, start = len(self.got("response.created")), len(self.audio)

        def done():
            created = [event["response"]["id"] for event in self.got("response.created")[before:]]
            return [
                event["response"] for event in self.got("response.done") if event["response"]["id"] in created
            ]

        await prompting
        await until(done)
        return {**done()[0], "audible": decode(self.audio[start:])}

    async def say(self, text):
        return await self.reply_to(self.append(encode(text) + SILENCE))

    async def respond(self, **response):
        return await self.reply_to(self.send("response.create", response=response))

    async def read(self):
        while True:
            event = json.loads(await self.connection.recv_bytes())
            if not (self.older and event["type"].startswith("session.")):
                _RULES[self.older].validate_python(event)
            self.events.append(event)
            if event["type"].endswith("audio.delta"):
                self.audio += b64decode(event["delta"])


@asynccontextmanager
async def realtime_client(gateway, *, older=False, tools=TOOLS, **options):
    sdk = gateway.client.with_options(websocket_base_url=gateway.url.replace("http", "ws"))
    async with (sdk.beta.realtime if older else sdk.realtime).connect(
        model="scripted", **options
    ) as connection:
        client = RealtimeClient(connection, older)
        reading = asyncio.create_task(client.read())
        try:
            flat = [{"type": "function", **tool["function"]} for tool in tools]
            await client.configure(instructions=SYSTEM_PROMPT, tools=flat)
            yield client
        finally:
            if reading.done() and isinstance(reading.exception(), ValueError):
                raise reading.exception()
            reading.cancel()
