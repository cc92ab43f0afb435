"""`Guard.session`, which keeps the history itself."""

import asyncio
import json

from conformance.driver import GREET, Driver

from earguard import Guard, OpenAIUpstream

from support.clinic import SYSTEM_PROMPT
from support.model_server import until


class Library(Driver):
    async def open(self, stack):
        upstream = OpenAIUpstream(self.model.url, "any")
        guard = Guard(self.policy, upstream, on_record=self.recorded.append, clock=self.clock)
        await stack.enter_async_context(guard)
        self.session = guard.session("call-1", system_prompt=SYSTEM_PROMPT, tools=self.tools)
        self._stack = stack

    async def greet(self):
        return await self._speak(self.session.notify(GREET))

    async def say(self, text, **context):
        return await self._speak(self.session.hear(text, **context))

    async def start_saying(self, text):
        before = self.spoken
        self._stack.callback(asyncio.create_task(self.say(text)).cancel)
        await until(lambda: self.spoken != before)

    async def interim(self, text):
        self.session.caption(text)

    async def play(self):
        await self.session.played()

    async def barge_in(self):
        await self.session.interrupt()

    async def _speak(self, reply):
        async for text in reply:
            self.spoken += text
        if not reply.calls:
            return reply.speech
        results = {call.id: self.run_tool(call.name, json.loads(call.arguments)) for call in reply.calls}
        return reply.speech + await self._speak(self.session.tool_results(results))


DRIVER = Library
