"""A stand-in for a Coze bot on loopback. A test checks it against Coze's own SDK."""

import json

from aiohttp import web

from support.model_server import Call
from support.vendors.dify_server import AgentServer

BOT_ID = "7400000001"


def event(name, data):
    return f"event:{name}\ndata:{json.dumps(data)}\n\n".encode()


def refusal(code, message):
    return web.json_response({"code": code, "msg": message})


class CozeServer(AgentServer):
    """A raw event is a name and its fields, and `call(...)` is a client-side tool.

    Only a cancellation frees a conversation whose chat is running; closing the stream doesn't.
    """

    base_path = ""
    unauthorized = {"code": 4100, "msg": "authentication is invalid"}

    def __init__(self):
        super().__init__()
        self.outputs = []
        self.times_occupied = 0
        # Each conversation's unfinished chat, and the calls that a paused one waits for.
        self.running, self._awaited = {}, {}

    def _routes(self):
        return [
            web.post("/v3/chat", self._chat),
            web.post("/v3/chat/submit_tool_outputs", self._submit),
            web.post("/v3/chat/cancel", self._cancel),
        ]

    async def _chat(self, request):
        body = await request.json()
        self.requests.append(body)
        if body["bot_id"] != BOT_ID:
            return refusal(4200, "no such bot")
        conversation = request.query.get("conversation_id") or self._begin_conversation(body["user_id"])
        if conversation in self.running:
            self.times_occupied += 1
            return refusal(4016, "Conversation occupied")
        if body["auto_save_history"]:
            self.histories[conversation] += [message["content"] for message in body["additional_messages"]]
        self.running[conversation] = next(self._ids)
        return await self._run(request, conversation, "created")

    async def _submit(self, request):
        outputs = (await request.json())["tool_outputs"]
        if self._awaited.pop(request.query["chat_id"], None) != [out["tool_call_id"] for out in outputs]:
            return refusal(4000, "this chat doesn't wait for those calls")
        self.outputs += [out["output"] for out in outputs]
        return await self._run(request, request.query["conversation_id"], "in_progress")

    async def _cancel(self, request):
        body = await request.json()
        conversation, chat_id = body["conversation_id"], body["chat_id"]
        if self.running.get(conversation) != chat_id or chat_id in self._awaited:
            return refusal(4104, "this chat can't be cancelled")
        self.stopped.append(self.running.pop(conversation))
        chat = {"id": chat_id, "conversation_id": conversation, "status": "canceled"}
        return web.json_response({"code": 0, "msg": "", "data": chat})

    async def _run(self, request, conversation, status):
        chat = {"id": self.running[conversation], "conversation_id": conversation, "bot_id": BOT_ID}
        message = {**chat, "chat_id": chat["id"], "role": "assistant", "content_type": "text"}

        def chat_event(status, **fields):
            return event(f"conversation.chat.{status}", {**chat, "status": status, **fields})

        def frame(step):
            if isinstance(step, Call):
                return b""
            name, fields = (
                ("conversation.message.delta", {"content": step}) if isinstance(step, str) else step
            )
            return event(name, {**message, "type": "answer", **fields})

        def ending(script):
            calls = [
                {"id": f"tool-{next(self._ids)}", "type": "function", "function": vars(step)}
                for step in script
                if isinstance(step, Call)
            ]
            if calls:
                self._awaited[chat["id"]] = [call["id"] for call in calls]
                action = {"type": "submit_tool_outputs", "submit_tool_outputs": {"tool_calls": calls}}
                return chat_event("requires_action", required_action=action) + event("done", "[DONE]")
            self.running.pop(conversation, None)
            answer = "".join(step for step in script if isinstance(step, str))
            usage = {"token_count": 18, "input_count": 11, "output_count": 7}
            completed = frame(("conversation.message.completed", {"content": answer}))
            return completed + chat_event("completed", usage=usage) + event("done", "[DONE]")

        return await self._play(request, chat_event(status), frame, ending)
