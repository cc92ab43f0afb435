"""A speech-to-speech app on `/v1/realtime`. `spoken` is what could be heard in the audio that it got."""

import json
import re
from base64 import b64encode

from conformance.driver import GREET
from conformance.hosted import SESSION, Hosted

from support.apps.realtime_client import realtime_client
from support.gateway import running_gateway
from support.model_server import until
from support.vendors.realtime_server import RealtimeServer, encode


class Realtime(Hosted):
    older, order = False, "audio_leads"
    app = None

    @property
    def spoken(self):
        return self.app.audible

    @spoken.setter
    def spoken(self, _):
        pass

    async def open(self, stack):
        self._stack, enter = stack, stack.enter_async_context
        vendor = await enter(RealtimeServer(self.model, older=self.older, order=self.order))
        stack.callback(self._check, vendor)
        self.gateway = await enter(running_gateway(vendor, self.policy))
        self.gateway.guard.clock = self.clock
        headers = {"X-Session-Id": SESSION}
        self.app = await enter(
            realtime_client(self.gateway, older=self.older, tools=self.tools, extra_headers=headers)
        )

    def _check(self, vendor):
        assert vendor.refused == []
        assert self.app.got("error") == []

    async def greet(self):
        return await self._with_tools(await self.app.respond(instructions=GREET))

    async def say(self, text, **context):
        if context:
            await self.hand_over(context)
        return await self._with_tools(await self.app.say(text))

    async def _with_tools(self, response):
        calls = [item for item in response["output"] if item["type"] == "function_call"]
        for call in calls:
            output = self.run_tool(call["name"], json.loads(call["arguments"]))
            item = {"type": "function_call_output", "call_id": call["call_id"], "output": output}
            await self.app.send("conversation.item.create", item=item)
        speech = "".join(
            part["transcript"] for item in response["output"] for part in item.get("content", ())
        )
        # Audio that was stopped may have ended inside a word, or be said again from its sentence's start.
        assert response["audible"].endswith(
            re.split(r"\.\.\. |……|(?<=[.?。])(?=.)", speech)[-1].strip()[-12:]
        )
        return speech + (await self._with_tools(await self.app.respond()) if calls else "")

    async def interim(self, text):
        """The stand-in sends one ahead of every transcript."""

    async def barge_in(self):
        item_id = self.app.got("response.content_part.added")[-1]["item_id"]
        await self.app.exchange(
            "input_audio_buffer.append",
            "input_audio_buffer.speech_started",
            audio=b64encode(encode("h")).decode(),
        )
        await until(lambda: len(self.app.got("response.done")) == len(self.app.got("response.created")))
        cut = {"item_id": item_id, "content_index": 0, "audio_end_ms": 50}
        await self.app.exchange("conversation.item.truncate", "conversation.item.truncated", **cut)
        await self.app.exchange("input_audio_buffer.clear", "input_audio_buffer.cleared")


DRIVER = Realtime
