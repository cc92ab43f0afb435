"""What the drivers of the two framework adapters share."""

from conformance.driver import Driver

from earguard import Guard

from support.model_server import until


class Framework(Driver):
    async def connect(self, stack, bot, protect, target):
        guard = Guard(self.policy, on_record=self.recorded.append, clock=self.clock)
        # Masking lasts for the process, and would hide another driver's leak.
        self.call = protect(target, guard, mask_logs=False)
        bot.on_text = self._note
        self.bot = await stack.enter_async_context(bot)

    def _note(self, text):
        self.spoken += text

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
