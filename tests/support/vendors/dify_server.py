"""A stand-in for a Dify app on loopback, written from Dify's API pages."""

import asyncio
import itertools
import json
from collections import deque

from aiohttp import web

from support.listening import listen
from support.model_server import DEFAULT_REPLY, END, STALL

KEY = "agent-key"


class AgentServer:
    """What the Dify and Coze stand-ins share. A script is a list of steps, or an aiohttp response.

    The steps: text, a raw event, a pause in seconds, an `asyncio.Event` to wait for, STALL and END.
    """

    def __init__(self):
        self.requests = []
        # Each conversation's user, and all that it was sent.
        self.users, self.histories = {}, {}
        self.stopped = []
        self.disconnects = 0
        self.may_begin = asyncio.Event()
        self.may_begin.set()
        self._scripts = deque()
        self._ids = map(str, itertools.count(7001))

    def reply(self, *scripts):
        self._scripts.extend(scripts)

    async def __aenter__(self):
        app = web.Application(middlewares=[self._check_key])
        app.add_routes(self._routes())
        self._runner, origin = await listen(app)
        self.url = f"{origin}{self.base_path}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @web.middleware
    async def _check_key(self, request, handler):
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return web.json_response(self.unauthorized, status=401)
        return await handler(request)

    def _begin_conversation(self, user):
        conversation = next(self._ids)
        self.users[conversation], self.histories[conversation] = user, []
        return conversation

    async def _play(self, request, opening, frame_of, ending):
        script = self._scripts.popleft() if self._scripts else [DEFAULT_REPLY]
        if isinstance(script, web.StreamResponse):
            return script
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            await self.may_begin.wait()
            await response.prepare(request)
            await response.write(opening)
            for step in script:
                if step is END:
                    return response
                if step is STALL or isinstance(step, asyncio.Event):
                    await (asyncio.Event() if step is STALL else step).wait()
                elif isinstance(step, float):
                    await asyncio.sleep(step)
                else:
                    await response.write(frame_of(step))
            await response.write_eof(ending(script))
        except asyncio.CancelledError:
            self.disconnects += 1
            raise
        return response


class DifyServer(AgentServer):
    """A raw event is a dict. Stopping a task doesn't end its stream."""

    base_path = "/v1"
    unauthorized = {"code": "unauthorized", "message": "Access token is invalid", "status": 401}

    def __init__(self):
        super().__init__()
        self._task_users = {}

    def _routes(self):
        return [
            web.post("/v1/chat-messages", self._chat),
            web.post("/v1/chat-messages/{task}/stop", self._stop),
        ]

    async def _chat(self, request):
        body = await request.json()
        self.requests.append(body)
        if not body["query"]:
            error = {"code": "invalid_param", "message": "query is required", "status": 400}
            return web.json_response(error, status=400)
        conversation = body["conversation_id"] or self._begin_conversation(body["user"])
        if self.users.get(conversation) != body["user"]:
            error = {"code": "not_found", "message": "Conversation Not Exists.", "status": 404}
            return web.json_response(error, status=404)
        self.histories[conversation].append(body["query"])
        ids = {"task_id": next(self._ids), "conversation_id": conversation}
        self._task_users[ids["task_id"]] = body["user"]

        def frame(step):
            event = step if isinstance(step, dict) else {"event": "message", "answer": step}
            return f"data: {json.dumps({**ids, **event})}\n\n".encode()

        usage = {"prompt_tokens": 11, "completion_tokens": 7, "total_price": "0.001"}
        end = frame({"event": "message_end", "metadata": {"usage": usage}})
        return await self._play(request, b"event: ping\n\n", frame, lambda _: end)

    async def _stop(self, request):
        task = request.match_info["task"]
        if self._task_users.get(task) == (await request.json())["user"]:
            self.stopped.append(task)
        return web.json_response({"result": "success"})
