"""The LiveKit adapter, in a real session with LiveKit's own OpenAI client."""

from conformance.driver import GREET, Driver

from earguard import Guard
from earguard.adapters.livekit import protect

from support.livekit_bot import Bot, function_tools, openai_llm
from support.model_server import until


class LiveKit(Driver):
    async def open(self, stack):
        llm = await stack.enter_async_context(openai_llm(self.model.url))
        self.bot = Bot(llm, function_tools(self.tools, self._run))
        self.bot.on_text = self._note
        guard = Guard(self.policy, on_record=self.recorded.append, clock=self.clock)
        # Masking lasts for the process, and would hide another driver's leak.
        self.call = protect(self.bot.session, guard, mask_logs=False)
        await stack.enter_async_context(self.bot)

    def _note(self, text):
        self.spoken += text

    async def _run(self, name, arguments):
        return self.run_tool(name, arguments)

    async def greet(self):
        return await self.bot.reply_to(self.bot.prompt(instructions=GREET))

    async def say(self, text, **context):
        self.call.next_turn(**context)
        return await self.bot.reply_to(self.bot.hear(text))

    async def start_saying(self, text):
        before = self.spoken
        await self.bot.hear(text)
        await until(lambda: self.spoken != before)

    async def interim(self, text):
        await self.bot.start_speaking()
        await self.bot.interim(text)

    async def play(self):
        await self.bot.play()

    async def barge_in(self):
        await self.bot.barge_in()


DRIVER = LiveKit
