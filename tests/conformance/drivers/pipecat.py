"""The Pipecat adapter, in a real pipeline with Pipecat's own OpenAI service."""

import json

from conformance.driver import GREET, Driver

from earguard import Guard
from earguard.adapters.pipecat import protect

from support.model_server import until
from support.pipecat_bot import Bot, openai_service, schemas


class Pipecat(Driver):
    async def open(self, stack):
        llm = openai_service(self.model.url)
        llm.register_function(None, self._handle)
        guard = Guard(self.policy, on_record=self.recorded.append, clock=self.clock)
        # Masking lasts for the process, and would hide another driver's leak.
        self.call = protect(llm, guard, mask_logs=False)
        self.bot = Bot(llm, schemas(self.tools))
        self.bot.on_text = self._note
        await stack.enter_async_context(self.bot)

    def _note(self, text):
        self.spoken += text

    async def _handle(self, params):
        await params.result_callback(json.loads(self.run_tool(params.function_name, params.arguments)))

    async def greet(self):
        return await self.bot.reply_to(self.bot.type(GREET, "developer"))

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
        await self.bot.start_speaking()


DRIVER = Pipecat
