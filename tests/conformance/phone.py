"""A phone platform dials the gateway, whose policy has the prompt and runs the tools."""

from conformance.driver import GREET, SPEAKING_S
from conformance.hosted import Hosted
from msgspec.structs import replace

from support.clinic import SYSTEM_PROMPT
from support.vendors.phone import TOOL_SECRET, own_tools


class Phone(Hosted):
    settings = {"tool_secret": TOOL_SECRET}
    platform = None

    @property
    def spoken(self):
        return self.call.spoken

    @spoken.setter
    def spoken(self, _):
        """The platform keeps it."""

    async def open(self, stack):
        policy = replace(
            self.policy, system_prompt=SYSTEM_PROMPT, tools=self.policy.tools if self.tools else {}
        )
        self.policy = await stack.enter_async_context(own_tools(policy, self.tools, self.run_tool))
        await super().open(stack)
        await self._dial()

    async def _dial(self):
        self.call = await self._stack.enter_async_context(self.platform().dial(self.gateway.http))

    async def greet(self):
        self.gateway.guard.policy = replace(self.policy, opening_prompt=GREET)
        await self._dial()
        return await self.call.reply()

    async def say(self, text, **context):
        if context:
            await self.hand_over(context)
        return await self.call.say(text)

    async def start_saying(self, text):
        await self.call.start_saying(text)
        await self.call.wait(lambda: self.call.speech)

    async def interim(self, text):
        await self.call.interim(text)

    async def play(self):
        self.clock.skip(SPEAKING_S)
        await self.call.play()

    async def barge_in(self):
        await self.call.barge_in()
