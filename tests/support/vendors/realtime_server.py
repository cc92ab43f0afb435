"""A stand-in for a vendor's Realtime service, which enforces the protocol's rules in either set of names.

It gets each reply by sending its conversation to a `ModelServer`, so tests script it and read its prompts as
for chat. By default its audio is a code with each character lasting `CHAR_MS`, so it can be read back.
"""

import asyncio
import itertools
import json
import re
from array import array
from base64 import b64decode, b64encode
from contextlib import suppress

import aiohttp
from aiohttp import web
from openai.types.beta.realtime import RealtimeClientEvent as OlderClientEvent
from openai.types.realtime import RealtimeClientEvent
from pydantic import TypeAdapter, ValidationError

from support.listening import listen

CHAR_MS = 55
BYTES_PER_MS = 48
SILENCE = bytes(200 * BYTES_PER_MS)
# How a reply's two streams are interleaved.
ORDERS = ("text_leads", "audio_leads", "text_first", "audio_first")
USAGE = {"total_tokens": 18, "input_tokens": 11, "output_tokens": 7}

_SAMPLES = CHAR_MS * BYTES_PER_MS // 2
_RULES = {False: TypeAdapter(RealtimeClientEvent), True: TypeAdapter(OlderClientEvent)}
_ids = itertools.count(1)


def encode(text):
    return b"".join(array("H", [ord(char)] * _SAMPLES).tobytes() for char in text)


def decode(audio):
    """Each character of which any part is there."""
    samples = array("H", audio)
    runs = ((sample, len([*run])) for sample, run in itertools.groupby(samples[::24]) if sample)
    return "".join(chr(sample) * -(-length // CHAR_MS) for sample, length in runs)


class Refusal(Exception):
    pass


class RealtimeServer:
    """`recite` gives the words for a request to say a text. `ignores` names what it doesn't honour."""

    def __init__(self, model, *, older=False, order="text_leads", speak=encode, hear=decode, ignores=()):
        self.model, self.older, self.order, self.speak, self.hear = model, older, order, speak, hear
        self.ignores = set(ignores)
        self.recite = lambda text: text
        self.transcribing = asyncio.Event()
        self.transcribing.set()
        self.received, self.refused, self.sessions, self.requests = [], [], [], []

    def got(self, kind):
        return [event for event in self.received if event["type"] == kind]

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/v1/realtime", self._serve)
        self._runner, origin = await listen(app, backlog=1024)
        self.url = f"{origin}/v1"
        self.http = aiohttp.ClientSession()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()
        await self.http.close()

    def open_session(self, socket):
        return Session(self, socket)

    async def _serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        self.requests.append(request)
        self.sessions.append(session := self.open_session(socket))
        try:
            await session.run()
        finally:
            self.sessions.remove(session)
            for task in session.tasks:
                task.cancel()
        return socket


class Session:
    def __init__(self, server, socket):
        self.server, self.socket, self.older = server, socket, server.older
        self.items, self.tasks = [], []
        self.buffer, self.speech_id = b"", None
        self.responding = self.response = None
        self.output = "" if self.older else "output_"
        detection = {"type": "server_vad", "create_response": True, "interrupt_response": True}
        self.config = {"id": "sess_1", "model": "scripted", "instructions": "Be kind.", "tools": []}
        if self.older:
            self.config |= {"modalities": ["text", "audio"], "output_audio_format": "pcm16"}
            self.config |= {"turn_detection": detection, "input_audio_transcription": None}
        else:
            pcm = {"format": {"type": "audio/pcm", "rate": 24000}}
            audio = {"input": {**pcm, "turn_detection": detection, "transcription": None}, "output": pcm}
            self.config |= {"type": "realtime", "output_modalities": ["audio"], "audio": audio}

    @property
    def input(self):
        return self.config if self.older else self.config["audio"]["input"]

    async def send(self, kind, **fields):
        with suppress(ConnectionError):
            await self.socket.send_json({"type": kind, "event_id": f"event_{next(_ids)}", **fields})

    async def run(self):
        await self.send("session.created", session=self.config)
        async for frame in self.socket:
            self.server.received.append(event := json.loads(frame.data))
            try:
                _RULES[self.older].validate_python(event)
                if event["type"] in self.server.ignores:
                    raise Refusal("unsupported_event")
                await getattr(self, event["type"].replace(".", "_"))(event)
            except (Refusal, ValidationError) as error:
                code = str(error) if isinstance(error, Refusal) else "invalid_value"
                if code != "response_cancel_not_active":
                    self.server.refused.append((code, event))
                error = {"type": "invalid_request_error", "code": code, "message": code}
                await self.send("error", error={**error, "event_id": event.get("event_id")})

    async def session_update(self, event):
        def merge(old, new):
            for name, value in new.items():
                is_group = name in ("audio", "input", "output")
                old[name] = merge(dict(old[name]), value or {}) if is_group else value
            return old

        merge(self.config, event["session"])
        await self.send("session.updated", session=self.config)

    async def input_audio_buffer_append(self, event):
        audio = b64decode(event["audio"])
        detection = self.input["turn_detection"]
        self.buffer += audio
        if detection and any(audio) and not self.speech_id:
            self.speech_id = f"item_{next(_ids)}"
            await self.send("input_audio_buffer.speech_started", item_id=self.speech_id, audio_start_ms=0)
            if detection.get("interrupt_response") is not False:
                await self.cancel()
        if self.speech_id and self.buffer.endswith(SILENCE):
            await self.send("input_audio_buffer.speech_stopped", item_id=self.speech_id, audio_end_ms=0)
            await self.input_audio_buffer_commit(event)
            answers = (
                detection.get("create_response") is not False or "create_response" in self.server.ignores
            )
            if answers and not self.response:
                await self.response_create({})

    async def input_audio_buffer_clear(self, _event):
        self.buffer, self.speech_id = b"", None
        await self.send("input_audio_buffer.cleared")

    async def input_audio_buffer_commit(self, _event):
        if not self.buffer:
            raise Refusal("input_audio_buffer_commit_empty")
        item_id, words = self.speech_id or f"item_{next(_ids)}", self.server.hear(self.buffer)
        self.buffer, self.speech_id = b"", None
        await self.send("input_audio_buffer.committed", item_id=item_id, previous_item_id=None)
        content = [{"type": "input_audio", "transcript": words}]
        await self.add({"id": item_id, "type": "message", "role": "user", "content": content})
        if self.input["input_audio_transcription" if self.older else "transcription"]:
            self.tasks.append(asyncio.create_task(self.transcribe(item_id, words)))

    async def transcribe(self, item_id, words):
        kind, place = "conversation.item.input_audio_transcription", {"item_id": item_id, "content_index": 0}
        await self.send(f"{kind}.delta", **place, delta=words[:3])
        await self.server.transcribing.wait()
        if "transcription" in self.server.ignores:
            await self.send(f"{kind}.failed", **place, error={"type": "server_error", "message": "failed"})
        else:
            await self.send(
                f"{kind}.completed", **place, transcript=words, usage={"type": "duration", "seconds": 1}
            )

    def index(self, item_id):
        ids = [item["id"] for item in self.items]
        if item_id not in ids:
            raise Refusal("invalid_item_id")
        return ids.index(item_id)

    async def add(self, item, at=None):
        self.items.insert(len(self.items) if at is None else at, item)
        await self.send("conversation.item.created" if self.older else "conversation.item.added", item=item)

    async def conversation_item_create(self, event):
        item, previous = {"id": f"item_{next(_ids)}", **event["item"]}, event.get("previous_item_id")
        at = len(self.items) if previous is None else 0 if previous == "root" else self.index(previous) + 1
        if any(item["id"] == old["id"] for old in self.items) or len(item["id"]) > 32:
            raise Refusal("item_create_duplicate_item_id")
        calls = [old["call_id"] for old in self.items[:at] if old["type"] == "function_call"]
        if item["type"] == "function_call_output" and item["call_id"] not in calls:
            raise Refusal("invalid_tool_call_id")
        await self.add(item, at)

    async def conversation_item_delete(self, event):
        del self.items[self.index(event["item_id"])]
        await self.send("conversation.item.deleted", item_id=event["item_id"])

    async def conversation_item_truncate(self, event):
        item, end_ms = self.items[self.index(event["item_id"])], event["audio_end_ms"]
        if end_ms > item.get("audio_ms", -1):
            raise Refusal("invalid_audio_end_ms")
        part = item["content"][0]
        part["transcript"] = part["transcript"][: len(part["transcript"]) * end_ms // (item["audio_ms"] or 1)]
        item["audio_ms"] = end_ms
        await self.send(
            "conversation.item.truncated", item_id=item["id"], content_index=0, audio_end_ms=end_ms
        )

    async def conversation_item_retrieve(self, event):
        await self.send("conversation.item.retrieved", item=self.items[self.index(event["item_id"])])

    async def response_cancel(self, event):
        if not self.response or event.get("response_id") not in (None, self.response["id"]):
            raise Refusal("response_cancel_not_active")
        await self.cancel()

    async def cancel(self):
        if self.response:
            self.responding.cancel()
            await asyncio.wait([self.responding])
            await self.end("cancelled")

    async def response_create(self, event):
        if self.response:
            raise Refusal("conversation_already_has_active_response")
        self.response = {"id": f"resp_{next(_ids)}", "status": "in_progress", "output": []}
        self.message = None
        await self.send("response.created", response=self.response)
        self.responding = asyncio.create_task(self.respond({**self.config, **(event.get("response") or {})}))
        self.tasks.append(self.responding)

    async def respond(self, asked):
        self.is_aloud = "audio" in asked["modalities" if self.older else "output_modalities"]
        self.is_kept = asked.get("conversation") != "none"
        order, self.late, calls, status = self.server.order, [], {}, "completed"
        async for delta, ending in self.think(asked):
            status = "incomplete" if ending == "length" else status
            for call in delta.get("tool_calls", ()):
                whole = calls.setdefault(
                    call["index"], {"call_id": call.get("id"), "name": "", "arguments": ""}
                )
                for name, value in call["function"].items():
                    whole[name] += value
            if text := delta.get("content"):
                await self.say(text, order)
        if self.late and order == "text_first" and status == "completed":
            await self.end_text()
        for send in self.late:
            await send()
        for call in calls.values():
            await self.open(item := {"type": "function_call", **call})
            await self.send(
                "response.function_call_arguments.delta", **self.place, **call, delta=call["arguments"]
            )
            await self.send("response.function_call_arguments.done", **self.place, **call)
            item["status"] = "completed"
        await self.end(status)

    async def think(self, asked):
        if asked.get("input") == []:
            for word in re.findall(
                r"\s*[!-~]+|\s*\S", self.server.recite(asked["instructions"].partition("\n")[2])
            ):
                yield {"content": word}, None
            return
        tools = [{"type": "function", "function": tool} for tool in asked["tools"]]
        messages = [{"role": "system", "content": asked["instructions"]}, *map(_as_chat, self.items)]
        body = {"messages": messages, "tools": tools, "stream": True}
        async with self.server.http.post(f"{self.server.model.url}/chat/completions", json=body) as reply:
            async for line in reply.content:
                if line.startswith(b"data: {"):
                    choice = json.loads(line[6:])["choices"][0]
                    yield choice["delta"], choice["finish_reason"]

    async def open(self, item):
        item |= {"id": f"item_{next(_ids)}", "status": "in_progress"}
        place = {"response_id": self.response["id"], "output_index": len(self.response["output"])}
        self.place = {**place, "item_id": item["id"], "content_index": 0}
        self.response["output"].append(item)
        await self.send("response.output_item.added", **place, item=item)
        if self.is_kept and "announcing replies" in self.server.ignores:
            self.items.append(item)
        elif self.is_kept:
            await self.add(item)

    async def say(self, text, order):
        field = "transcript" if self.is_aloud else "text"
        if self.message is None:
            part = {"type": self.output + ("audio" if self.is_aloud else "text"), field: ""}
            self.message = {"type": "message", "role": "assistant", "content": [part], "audio_ms": 0}
            await self.open(self.message)
            self.text_place = self.place
            await self.send(
                "response.content_part.added",
                **self.place,
                part={**part, "type": part["type"][-5:].strip("_")},
            )

        async def send_text():
            if order != "no_transcript":
                self.message["content"][0][field] += text
                kind = "audio_transcript" if self.is_aloud else "text"
                await self.send(f"response.{self.output}{kind}.delta", **self.place, delta=text)

        async def send_audio():
            if self.is_aloud:
                audio = self.server.speak(text)
                self.message["audio_ms"] += len(audio) // BYTES_PER_MS
                await self.send(
                    f"response.{self.output}audio.delta", **self.place, delta=b64encode(audio).decode()
                )

        first, second = (send_text, send_audio) if order.startswith("text") else (send_audio, send_text)
        await first()
        if order.endswith("first"):
            self.late.append(second)
        else:
            await second()

    async def end_text(self):
        if self.message and self.text_place:
            place, self.text_place = self.text_place, None
            words = {name: value for name, value in self.message["content"][0].items() if name != "type"}
            kind = "audio_transcript" if self.is_aloud else "text"
            await self.send(f"response.{self.output}{kind}.done", **place, **words)

    async def end(self, status):
        if not (response := self.response):
            return
        await self.end_text()
        for index, item in enumerate(response["output"]):
            item["status"] = "completed" if status == "completed" else "incomplete"
            await self.send(
                "response.output_item.done", response_id=response["id"], output_index=index, item=item
            )
        self.response = None
        await self.send("response.done", response={**response, "status": status, "usage": USAGE})


def _as_chat(item):
    if item["type"] == "function_call":
        call = {"id": item["call_id"], "function": {"name": item["name"], "arguments": item["arguments"]}}
        return {"role": "assistant", "content": None, "tool_calls": [call]}
    if item["type"] == "function_call_output":
        return {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
    text = "".join(part.get("text") or part.get("transcript") or "" for part in item["content"])
    return {"role": item["role"], "content": text}
