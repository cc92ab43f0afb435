"""The LiveKit adapter, in a real session with LiveKit's own OpenAI client."""

from conformance.driver import GREET
from conformance.framework import Framework

from earguard.adapters.livekit import protect

from support.apps.livekit_bot import Bot, function_tools, openai_llm


class LiveKit(Framework):
    async def open(self, stack):
        llm = await stack.enter_async_context(openai_llm(self.model.url))
        bot = Bot(llm, function_tools(self.tools, self._run))
        await self.connect(stack, bot, protect, bot.session)

    async def _run(self, name, arguments):
        return self.run_tool(name, arguments)

    async def greet(self):
        return await self.bot.reply_to(self.bot.prompt(instructions=GREET))

    async def barge_in(self):
        await self.bot.barge_in()


DRIVER = LiveKit
