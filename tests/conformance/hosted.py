"""A stand-in for a platform that keeps the history and calls the gateway with the official client."""

import asyncio
from contextlib import suppress

from conformance.driver import GREET, SPEAKING_S, Driver

from support.caller import Heard
from support.clinic import SYSTEM_PROMPT
from support.gateway import running_gateway
from support.model_server import until

SESSION = "call-1"


class Hosted(Driver):
    """A dialect overrides how a request is sent, and what its history looks like."""

    settings = {}
    path = ""

    async def open(self, stack):
        running = running_gateway(self.model, self.policy, **self.settings)
        self.gateway = await stack.enter_async_context(running)
        self.gateway.guard.clock = self.clock
        self.client = self.gateway.client.with_options(base_url=self.gateway.url + self.path)
        self.messages = [{"role": "system", "content": SYSTEM_PROMPT}]
        self.heard = Heard()
        self.reading = None
        self._stack = stack

    def headers(self):
        return {}

    def fields(self):
        """The body's vendor fields."""
        return {}

    def cut_short(self, message):
        """What the history keeps of a reply that was interrupted."""
        return {**message, "content": message["content"][:3]}

    async def hand_over(self, context):
        """The app's server steers the session, since a platform's requests can't carry the context."""
        response = await self.gateway.http.post(f"/v1/sessions/{SESSION}/context", json=context)
        assert response.status == 204, await response.text()

    async def hang_up_stream(self):
        self.reading.cancel()
        with suppress(asyncio.CancelledError):
            await self.reading

    async def records(self):
        return await self.gateway.records()

    async def stored(self):
        await self.records()
        return b"".join(path.read_bytes() for path in self.gateway.data_dir.iterdir()).decode("latin-1")

    async def greet(self):
        return await self.turn({"role": "system", "content": GREET})

    async def say(self, text, **context):
        if context:
            await self.hand_over(context)
        return await self.turn({"role": "user", "content": text})

    async def start_saying(self, text):
        before = self.spoken
        self.reading = asyncio.create_task(self.say(text))
        self._stack.callback(self.reading.cancel)
        await until(lambda: self.spoken != before)

    async def interim(self, text):
        """With speculation off, an interim transcript never leaves the platform."""

    async def play(self):
        self.clock.skip(SPEAKING_S)

    async def barge_in(self):
        if self.reading:
            await self.hang_up_stream()
            self.reading = None
        self.messages[-1] = self.cut_short(self.messages[-1])

    async def turn(self, *new):
        self.messages += new
        heard = await self._reply()
        results = [
            {"role": "tool", "tool_call_id": call["id"], "content": self.run_tool(*called)}
            for call, called in zip(heard.calls, heard.called, strict=True)
        ]
        return heard.speech + (await self.turn(*results) if results else "")

    async def _reply(self):
        stream = await self.client.chat.completions.create(
            model="any",
            messages=self.messages,
            stream=True,
            extra_headers=self.headers(),
            extra_body={**({"tools": self.tools} if self.tools else {}), **self.fields()},
        )
        heard = self.heard = Heard()
        self.messages.append(message := heard.message())
        async with stream:
            async for chunk in stream:
                for choice in chunk.choices or ():
                    self.spoken += choice.delta.content or ""
                    heard.speech += choice.delta.content or ""
                    heard.calls += [c.model_dump(exclude={"index"}) for c in choice.delta.tool_calls or ()]
                    message.update(heard.message())
        return heard
