"""A voice platform as the gateway sees one: it keeps the history, and uses the official client."""

import json
from dataclasses import dataclass, field

from earguard.guard.driver import unix_ms

from support.clinic import SYSTEM_PROMPT, TOOLS


class Clock:
    """The real time, plus however long the test says that speech took."""

    def __init__(self):
        self._skipped_ms = 0

    def __call__(self):
        return unix_ms() + self._skipped_ms

    def skip(self, seconds):
        self._skipped_ms += int(seconds * 1000)


@dataclass
class Heard:
    speech: str = ""
    calls: list = field(default_factory=list)
    turn_id: str = ""
    verdict: dict = field(default_factory=dict)

    @property
    def called(self):
        return [(c["function"]["name"], json.loads(c["function"]["arguments"])) for c in self.calls]

    def message(self):
        return {
            "role": "assistant",
            "content": self.speech,
            **({"tool_calls": self.calls} if self.calls else {}),
        }


class Caller:
    def __init__(self, gateway, session_id="call-1", *, tools=TOOLS, system=SYSTEM_PROMPT, speaker=None):
        self.gateway, self.tools = gateway, tools
        self.messages = [{"role": "system", "content": system}]
        names = {"X-Session-Id": session_id, "X-User-Id": speaker}
        self.headers = {name: value for name, value in names.items() if value}
        if not isinstance(gateway.guard.clock, Clock):
            gateway.guard.clock = Clock()

    def listen(self, seconds=8):
        self.gateway.guard.clock.skip(seconds)

    def history_with(self, text):
        return [*self.messages, {"role": "user", "content": text}]

    async def say(self, text, **earguard):
        self.messages = self.history_with(text)
        return await self.reply(**earguard)

    async def results(self, heard, *results):
        for call, result in zip(heard.calls, results, strict=True):
            self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return await self.reply()

    async def reply(self, **earguard):
        heard = await self.send(self.messages, **earguard)
        self.messages.append(heard.message())
        return heard

    async def open(self, messages, headers=None, **earguard):
        return await self.gateway.client.chat.completions.create(
            model="any",
            messages=messages,
            stream=True,
            extra_headers={**self.headers, **(headers or {})},
            extra_body={"earguard": earguard, **({"tools": self.tools} if self.tools else {})},
        )

    async def send(self, messages, headers=None, **earguard):
        """One request that leaves the history alone."""
        return await read(await self.open(messages, headers, **earguard))


async def read(stream):
    heard = Heard()
    async for chunk in stream:
        heard.turn_id = chunk.turn_id
        heard.verdict = getattr(chunk, "earguard", heard.verdict)
        for choice in chunk.choices:
            heard.speech += choice.delta.content or ""
            heard.calls += [c.model_dump(exclude={"index"}) for c in choice.delta.tool_calls or ()]
    return heard


def prompt_text(request):
    return json.dumps(request["messages"], ensure_ascii=False)
