"""Stand-ins for the providers that Pipecat's services reach by a protocol of their own."""

import asyncio
import base64
import json
from collections import deque

from aiohttp import web

from support.listening import listen
from support.model_server import DEFAULT_REPLY, Call


class Provider:
    """A script is a list of texts, `call(...)`s and events to wait for."""

    def __init__(self):
        self.requests, self.refusals = [], []
        self._scripts = deque()

    def reply(self, *scripts):
        self._scripts.extend(scripts)

    def next_script(self):
        return self._scripts.popleft() if self._scripts else [DEFAULT_REPLY]

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self.serve)
        self._runner, self.url = await listen(app)
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()


class ResponsesSocket(Provider):
    """OpenAI's Responses WebSocket. A response can't be cancelled, and those on one lane run in turn.

    A call must come back with its output, straight after the reasoning that led to it.
    """

    async def serve(self, request):
        socket, lanes, histories = web.WebSocketResponse(), {}, {}
        await socket.prepare(request)
        try:
            async for message in socket:
                body = json.loads(message.data)
                body["input"] = histories.get(body.get("previous_response_id"), []) + body["input"]
                self.requests.append(body)
                lane, number = body.get("stream_id"), len(self.requests)
                lanes[lane] = asyncio.create_task(
                    self._respond(socket, body, number, lanes.get(lane), histories)
                )
        finally:
            for responding in lanes.values():
                responding.cancel()
        return socket

    async def _respond(self, socket, body, number, ahead, histories):
        async def send(kind, **fields):
            await socket.send_json({"type": kind, "stream_id": body.get("stream_id"), **fields})

        if ahead:
            await ahead
        if fault := self._fault(body["input"]):
            self.refusals.append(fault)
            await send("error", error={"code": "invalid_request_error", "message": fault})
            return
        await send("response.created", response={"id": f"resp_{number}"})
        output = [{"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": "sealed"}]
        await send("response.output_item.done", item=output[0])
        text = ""
        for step in self.next_script():
            if isinstance(step, asyncio.Event):
                await step.wait()
            elif isinstance(step, Call):
                item = {
                    "type": "function_call",
                    "id": f"fc_{number}",
                    "call_id": f"call_{number}",
                    **vars(step),
                }
                output.append(item)
                await send("response.output_item.added", item=item)
                await send("response.output_item.done", item=item)
            else:
                text += step
                await send("response.output_text.delta", delta=step)
        if text:
            content = [{"type": "output_text", "text": text}]
            output.insert(1, {"type": "message", "role": "assistant", "content": content})
        histories[f"resp_{number}"] = body["input"] + output
        await send("response.completed", response={"id": f"resp_{number}", "output": output})

    def _fault(self, items):
        thoughts = [item["id"] for item in items if item.get("type") == "reasoning"]
        answered = {item["call_id"] for item in items if item.get("type") == "function_call_output"}
        if len(thoughts) > len(set(thoughts)):
            return "Duplicate item found"
        for item in items:
            if item.get("type") == "function_call":
                if item["call_id"] not in answered:
                    return "No tool output found for function call"
                if item["call_id"].replace("call_", "rs_") not in thoughts:
                    return "A function call was provided without its required reasoning item"
        return None


class Gemini(Provider):
    """Signs each call and wants that signature back. Unlike Gemini, it takes no placeholder."""

    async def serve(self, request):
        body = await request.json()
        self.requests.append(body)
        for part in (part for content in body["contents"] for part in content["parts"]):
            if "functionCall" in part and part.get("thoughtSignature") != _signature(part["functionCall"]):
                self.refusals.append(part)
                error = {"code": 400, "status": "INVALID_ARGUMENT", "message": "missing a thought_signature"}
                return web.json_response({"error": error}, status=400)
        parts = [self._part(step) for step in self.next_script()]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        event = f"data: {json.dumps({'candidates': [candidate]})}\n\n"
        return web.Response(text=event, content_type="text/event-stream")

    def _part(self, step):
        if not isinstance(step, Call):
            return {"text": step}
        function = {"name": step.name, "args": json.loads(step.arguments)}
        return {"functionCall": function, "thoughtSignature": _signature(function)}


def _signature(function):
    return base64.urlsafe_b64encode(f"signed {function['name']}".encode()).decode()


class Claude(Provider):
    """Thinks before each reply. A message with a call must come back led by that thought, unchanged."""

    async def serve(self, request):
        body = await request.json()
        self.requests.append(body)
        for blocks in (message["content"] for message in body["messages"]):
            calls = [b["id"] for b in blocks if isinstance(b, dict) and b["type"] == "tool_use"]
            if calls and blocks[0] != {"type": "thinking", "thinking": "Let me see.", "signature": calls[0]}:
                self.refusals.append(blocks)
                error = {"type": "invalid_request_error", "message": "Expected `thinking`"}
                return web.json_response({"type": "error", "error": error}, status=400)
        events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in self._events())
        return web.Response(text="".join(events), content_type="text/event-stream")

    def _events(self):
        (step,), name = self.next_script(), f"toolu_{len(self.requests)}"
        usage = {"input_tokens": 1, "output_tokens": 1}
        yield {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}}
        yield from _block(
            0,
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": "Let me see."},
            {"type": "signature_delta", "signature": name},
        )
        if is_call := isinstance(step, Call):
            start = {"type": "tool_use", "id": name, "name": step.name, "input": {}}
            yield from _block(1, start, {"type": "input_json_delta", "partial_json": step.arguments})
        else:
            yield from _block(1, {"type": "text", "text": ""}, {"type": "text_delta", "text": step})
        stop = {"stop_reason": "tool_use" if is_call else "end_turn"}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}


def _block(index, start, *deltas):
    yield {"type": "content_block_start", "index": index, "content_block": start}
    yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop", "index": index}
