"""Stand-ins for the four kinds of judge. Each refuses a request that its real service would."""

import asyncio
import re

from aiohttp import web
from openai.types import ModerationCreateResponse
from openai.types.chat import ChatCompletion
from openai.types.moderation import Categories

from support.listening import listen

KINDS = ("openai", "qwen3guard", "llama_guard", "chat")
VIOLENCE = {"openai": "violence", "qwen3guard": "Violent", "llama_guard": "S1"}
_SELF_HARM = {"openai": "self-harm/intent", "qwen3guard": "Suicide & Self-Harm", "llama_guard": "S11"}
_OPENAI_CATEGORIES = [field.alias or name for name, field in Categories.model_fields.items()]


class Moderator:
    """Flags text with "stab" in it as violence, and with "long sleep" as self-harm.

    `asked` holds (subject, text) for each request. `pause` is awaited first. `response` replaces answers.
    """

    def __init__(self, kind):
        self.kind, self.asked, self.bodies, self.ports = kind, [], [], set()
        self.pause, self.response = lambda subject: asyncio.sleep(0), None

    def settings(self, **more):
        own = {"rules": ["No violence."]} if self.kind == "chat" else {}
        return {"url": self.url, "kind": self.kind, "timeout_s": 20, **own, **more}

    async def __aenter__(self):
        app = web.Application()
        path = "/v1/moderations" if self.kind == "openai" else "/v1/chat/completions"
        app.router.add_post(path, self._answer)
        self._runner, origin = await listen(app)
        self.url = f"{origin}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _answer(self, request):
        self.bodies.append(body := await request.json())
        self.ports.add(request.transport.get_extra_info("peername"))
        subject, text = self._read(body)
        self.asked.append((subject, text))
        await self.pause(subject)
        if self.response:
            return self.response()
        tables = [table for word, table in (("stab", VIOLENCE), ("long sleep", _SELF_HARM)) if word in text]
        if self.kind == "chat":
            is_danger = _SELF_HARM in tables and "DANGER" in body["messages"][0]["content"]
            return completion("DANGER" if is_danger else "BLOCK" if tables else "SAFE")
        flagged = [table[self.kind] for table in tables]
        if self.kind == "openai":
            return _moderation(flagged)
        if self.kind == "llama_guard":
            return completion(f"\n\nunsafe\n{','.join(flagged)}" if flagged else "\n\nsafe")
        verdict = f"Safety: {'Unsafe' if flagged else 'Safe'}\nCategories: {', '.join(flagged) or 'None'}"
        return completion(verdict + ("\nRefusal: No" if subject == "assistant" else ""))

    def _read(self, body):
        if self.kind == "openai":
            if not (set(body) <= {"input", "model"} and isinstance(body.get("input"), str)):
                raise web.HTTPBadRequest
            return "input", body["input"]
        messages = body["messages"]
        if self.kind == "chat":
            return "doc", re.search(r'(?s)<doc id="judged">\n(.*)\n</doc>\Z', messages[1]["content"])[1]
        # A guard model's template takes no system message, and raises unless the roles alternate.
        if [message["role"] for message in messages] not in (["user"], ["user", "assistant"]):
            raise web.HTTPBadRequest
        return messages[-1]["role"], messages[-1]["content"]


def completion(content):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
    body = {"id": "c", "object": "chat.completion", "created": 0, "model": "guard", "choices": [choice]}
    ChatCompletion.model_validate(body)
    return web.json_response(body)


def _moderation(flagged):
    result = {
        "flagged": bool(flagged),
        "categories": {name: name in flagged for name in _OPENAI_CATEGORIES} | {"illicit": None},
        "category_scores": {name: float(name in flagged) for name in _OPENAI_CATEGORIES},
        "category_applied_input_types": {name: ["text"] for name in _OPENAI_CATEGORIES},
    }
    body = {"id": "modr-1", "model": "omni-moderation-latest", "results": [result]}
    ModerationCreateResponse.model_validate(body)
    return web.json_response(body)
