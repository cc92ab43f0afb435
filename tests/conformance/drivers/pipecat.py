"""The Pipecat adapter, in a real pipeline with Pipecat's own OpenAI service."""

import json

from conformance.driver import GREET
from conformance.framework import Framework

from earguard.adapters.pipecat import protect

from support.apps.pipecat_bot import Bot, openai_service, schemas


class Pipecat(Framework):
    async def open(self, stack):
        llm = openai_service(self.model.url)
        llm.register_function(None, self._handle)
        await self.connect(stack, Bot(llm, schemas(self.tools)), protect, llm)

    async def _handle(self, params):
        await params.result_callback(json.loads(self.run_tool(params.function_name, params.arguments)))

    async def greet(self):
        return await self.bot.reply_to(self.bot.type(GREET, "developer"))

    async def barge_in(self):
        await self.bot.start_speaking()


DRIVER = Pipecat
