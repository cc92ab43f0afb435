"""Tencent RTC: ids in headers, playback in signed callbacks, and tools that earguard runs itself.

Written from Tencent's documentation. Its Python SDK (3.1.177) parses the request that `init` prints, but
treats LLMConfig and TTSConfig as opaque. Unknown: whether barge-in closes the stream (so the interruption
metric and the next request stop a reply too), whether event 905 fires on an interrupted reply (so its text
and times are checked), and whether meta.info is relayed with the empty `choices` that clients expect.
"""

import base64
import hmac
import json

from aiohttp import web
from aiohttp.test_utils import TestServer
from conformance.driver import GREET
from conformance.hosted import SESSION, Hosted
from msgspec.structs import replace

CALLBACK_KEY = "callbackKey123"
STOPPED, SPEECH_BEGAN, FINISHED_SPEAKING, METRIC = 902, 904, 905, 906


def signed(body, key=CALLBACK_KEY):
    data = json.dumps(body).encode()
    sign = base64.b64encode(hmac.digest(key.encode(), data, "sha256")).decode()
    return {"data": data, "headers": {"Sign": sign, "SdkAppId": "1400000000"}}


class Trtc(Hosted):
    settings = {"trtc_callback_key": CALLBACK_KEY, "tool_secret": "tool-secret"}
    speaker = "ann"
    injecting = False

    async def open(self, stack):
        app = web.Application()
        app.router.add_post("/", self._tool)
        url = str((await stack.enter_async_context(TestServer(app))).make_url("/"))
        schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in self.tools}
        rules = {
            name: replace(rule, url=url, parameters=schemas[name])
            for name, rule in self.policy.tools.items()
            if name in schemas
        }
        self.policy, self.tools = replace(self.policy, tools=rules), []
        await super().open(stack)

    def headers(self):
        return {
            "X-Task-Id": SESSION,
            "X-Rquest-Id": f"request-{len(self.messages)}",
            "X-User-Id": self.speaker,
            "X-Room-Id": "room",
            **({"X-Invoke-LLM": "1"} if self.injecting else {}),
        }

    def event(self, kind, at_ms=None, **payload):
        info = {"EventMsTs": at_ms or self.clock(), "TaskId": SESSION, "RoomId": "room", "Payload": payload}
        return {"EventGroupId": 9, "EventType": kind, "CallbackTs": self.clock(), "EventInfo": info}

    async def post(self, event):
        response = await self.gateway.http.post("/v1/trtc/callbacks", **signed(event))
        assert await response.json() == {"code": 0}

    async def invoke_llm(self, text):
        self.injecting = True
        speech = await self.turn({"role": "user", "content": text})
        self.injecting = False
        return speech

    async def greet(self):
        return await self.invoke_llm(GREET)

    async def say(self, text, **context):
        await self.post(self.event(SPEECH_BEGAN, UserId=self.speaker))
        return await super().say(text, **context)

    async def play(self):
        await super().play()
        await self.post(self.event(FINISHED_SPEAKING, UserId="bot", Text=self.heard.speech))

    async def hang_up_stream(self):
        """Whether Tencent closes the stream is unknown, so the callback alone has to stop the reply."""

    async def barge_in(self):
        await self.post(self.event(METRIC, Metric="interruption", Value=1, Tag={"RoundId": "r"}))
        await super().barge_in()

    async def _tool(self, request):
        body = await request.json()
        return web.Response(text=self.run_tool(body["tool"], body["arguments"]))


DRIVER = Trtc
