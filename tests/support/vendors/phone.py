"""Stand-ins for Retell and Twilio ConversationRelay, which fail a test when a frame breaks their rules."""

import asyncio
import json
from contextlib import asynccontextmanager

import msgspec
from aiohttp import WSMsgType, web
from aiohttp.test_utils import TestServer

from earguard.core.policy import ToolRule

from support.model_server import until

CALL = "call-1"
TOOL_SECRET = "tool-secret"


@asynccontextmanager
async def own_tools(policy, tools, run):
    """`policy`, with a URL for each of `tools` that it lists. `run(name, arguments)` gives the results."""

    async def handle(request):
        body = await request.json()
        return web.Response(text=run(body["tool"], body["arguments"]))

    app = web.Application()
    app.router.add_post("/", handle)
    async with TestServer(app) as server:
        rules = dict[str, ToolRule](policy.tools)
        for function in (tool["function"] for tool in tools if tool["function"]["name"] in rules):
            rules[function["name"]] = msgspec.structs.replace(
                rules[function["name"]], url=str(server.make_url("/")), parameters=function["parameters"]
            )
        yield msgspec.structs.replace(policy, tools=rules)


class Platform:
    """`speech` is the latest reply so far, and `spoken` every word that was sent, late ones included."""

    def __init__(self):
        self.speech = self.spoken = ""
        self.is_complete = True
        self.action = None
        self.close_reason = None

    @asynccontextmanager
    async def dial(self, http, path=None, **options):
        async with http.ws_connect(path or self.path, **options) as self.socket:
            self._reading = asyncio.create_task(self._read())
            try:
                await self.connected()
                yield self
                if self._reading.done():
                    self._reading.result()
            finally:
                self._reading.cancel()

    async def _read(self):
        while (frame := await self.socket.receive()).type is WSMsgType.TEXT:
            self.take(json.loads(frame.data))
        assert frame.type is not WSMsgType.BINARY
        self.close_reason = frame.extra or ""

    async def wait(self, condition):
        await until(lambda: condition() or self._reading.done())
        if self._reading.done():
            self._reading.result()

    async def reply(self):
        await self.wait(lambda: self.is_complete)
        return self.speech

    async def say(self, text):
        await self.start_saying(text)
        return await self.reply()

    def expect_reply(self):
        self.speech, self.is_complete = "", False


class Retell(Platform):
    path = f"/v1/retell/{CALL}"

    def __init__(self):
        super().__init__()
        self.config, self.pongs = {}, []
        self.transcript, self.response_id = [], 0

    async def connected(self):
        """The server owes a begin message."""
        self.expect_reply()
        await self.reply()

    def take(self, event):
        match event:
            case {"response_type": "config", "config": config}:
                assert set(config) <= {"auto_reconnect", "call_details", "transcript_with_tool_calls"}
                self.config = config
            case {"response_type": "ping_pong", "timestamp": int(at_ms)}:
                self.pongs.append(at_ms)
            case {
                "response_type": "response",
                "response_id": int(response_id),
                "content": str(content),
                "content_complete": bool(is_complete),
                **action,
            }:
                assert response_id <= self.response_id
                assert set(action) <= {"end_call", "transfer_number", "digit_to_press"}
                assert len(action) <= 1
                self.spoken += content
                if response_id == self.response_id:
                    assert not self.is_complete
                    self.speech += content
                    self.is_complete, self.action = is_complete, action or None
            case _:
                raise AssertionError(f"Retell doesn't accept {event}")

    async def send(self, kind, unfinished=(), **fields):
        whole = [*self.transcript, *unfinished]
        fields["transcript"] = [line for line in whole if line["role"] != "dtmf"]
        if self.config.get("transcript_with_tool_calls"):
            fields["transcript_with_tool_calls"] = whole
        await self.socket.send_json({"interaction_type": kind, **fields})

    async def ask(self, *lines, kind="response_required"):
        self._note_speech()
        self.transcript += lines
        self.response_id += 1
        self.expect_reply()
        await self.send(kind, response_id=self.response_id)

    def _note_speech(self):
        if self.speech:
            self.transcript.append({"role": "agent", "content": self.speech, "words": []})
            self.speech = ""

    async def start_saying(self, text):
        await self.send("update_only", turntaking="user_turn")
        await self.ask({"role": "user", "content": text, "words": []})

    async def press(self, keys):
        await self.ask(*({"role": "dtmf", "digit": key} for key in keys))
        return await self.reply()

    async def interim(self, text):
        await self.send("update_only", [{"role": "user", "content": text, "words": []}])

    async def play(self):
        await self.send("update_only", turntaking="agent_turn")

    async def barge_in(self):
        await self.play()
        self.speech = self.speech[:3]
        self._note_speech()
        await self.send("update_only", turntaking="user_turn")


class Twilio(Platform):
    path = "/v1/twilio"

    async def connected(self):
        self.is_complete = False  # The agent may speak first.
        setup = {"sessionId": "VX1", "callSid": CALL, "from": "+14155550188", "customParameters": {}}
        await self.send("setup", **setup)

    def take(self, event):
        match event:
            case {"type": "text", "token": str(token), "last": bool(last), **rest} if not rest:
                assert self.action is None
                self.spoken += token
                self.speech += token
                self.is_complete = last
            case {"type": "end", "handoffData": str(data), **rest} if not rest:
                self.action = json.loads(data)
            case _:
                raise AssertionError(f"Twilio doesn't accept {event}")

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def start_saying(self, text):
        self.expect_reply()
        await self.send("prompt", voicePrompt=text, lang="en-US", last=True)

    async def press(self, keys):
        self.expect_reply()
        for key in keys:
            await self.send("dtmf", digit=key)
        return await self.reply()

    async def interim(self, text):
        await self.send("prompt", voicePrompt=text, lang="en-US", last=False)

    async def play(self):
        await self.send("info", name="agentSpeaking", value="on")
        await self.send("info", name="agentSpeaking", value="off")

    async def barge_in(self):
        await self.play()
        await self.send("interrupt", utteranceUntilInterrupt=self.speech[:3], durationUntilInterruptMs="460")
