"""CPU per request on recorded calls, with their own prompt, tools and results, beside two other proxies."""

import asyncio
import secrets
import subprocess
from argparse import Namespace
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp
import yaml
from aiohttp import web
from msgspec import json
from servers import BARE, CLI, EARGUARD, LITELLM, Server, running
from tables import ms, print_table
from traffic import CHUNK, http_client, serving
from workload import POLICY, TOKEN

_AS_DRAFTED = "earguard, with only what `init` drafts"
# LiteLLM plays the first few calls of each round, to keep the run short.
_LITELLM_CALLS = 2
_WARM_UP_CALLS = 4
# Long enough for earguard's audit and LiteLLM's logging, which come after the reply.
_AFTERWARDS_S = 0.25

# The bodies of a call's requests.
Call = list[bytes]


class Recording:
    """Every server gets the same requests: the history before each of the agent's messages."""

    def __init__(self, folder: Path) -> None:
        self.agent = json.decode((folder / "airline_agent.json").read_bytes())
        self.replies: list[list[bytes]] = []
        lines = (folder / "airline_calls.jsonl").read_bytes().splitlines()
        recorded = (json.decode(line)["messages"] for line in lines)
        self.calls = [self._requests(messages) for messages in recorded if self._fits_tools(messages)]

    def _fits_tools(self, messages: list[dict[str, Any]]) -> bool:
        """Some calls were recorded with older tools. earguard would refuse those, and ask the model again."""
        specs = {tool["function"]["name"]: tool["function"]["parameters"] for tool in self.agent["tools"]}
        return all(
            set(specs[call["function"]["name"]].get("required", ()))
            <= set(json.decode(call["function"]["arguments"]) or ())
            for message in messages
            for call in message.get("tool_calls") or ()
        )

    def _requests(self, messages: list[dict[str, Any]]) -> Call:
        messages, bodies = [{"role": "system", "content": self.agent["system_prompt"]}, *messages], []
        for index, message in enumerate(messages):
            if message["role"] == "assistant" and messages[index - 1]["role"] in ("user", "tool"):
                # Every proxy passes the seed on, so it can tell the model which reply is due.
                body = {"seed": len(self.replies), "messages": messages[:index], "tools": self.agent["tools"]}
                bodies.append(json.encode({"model": "mock", "stream": True, **body}))
                self.replies.append(_chunks(message))
        return bodies

    async def complete(self, request: web.Request) -> web.StreamResponse:
        *chunks, last = self.replies[json.decode(await request.read())["seed"]]
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for chunk in chunks:
            await response.write(chunk)
        await response.write_eof(last)
        return response

    def write_policies(self, folder: Path) -> tuple[Path, Path]:
        """What `earguard init --tools` drafts, and that with every guard on that needs no other service."""
        tools, drafted, whole = (folder / name for name in ("tools.json", "drafted.yaml", "whole.yaml"))
        tools.write_bytes(json.encode(self.agent["tools"]))
        drafted.write_bytes(subprocess.check_output([*CLI, "init", "--stdout", "--tools", str(tools)]))
        rules, others = (yaml.safe_load(path.read_bytes())["prompt_firewall"] for path in (drafted, POLICY))
        rules["output"] = {**(rules.get("output") or {}), **others["output"], "speech": "plain"}
        rules["hide"] = ["NAME", "ADDRESS", "BIRTH_DATE"]
        whole.write_text(yaml.safe_dump({"prompt_firewall": rules}))
        return drafted, whole


def _chunks(message: dict[str, Any]) -> list[bytes]:
    deltas: list[object] = [{"content": token} for token in TOKEN.findall(message["content"] or "")]
    for index, call in enumerate(calls := message.get("tool_calls") or []):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        pieces = [{**call, "function": {"name": name, "arguments": ""}}]
        pieces += [{"function": {"arguments": token}} for token in TOKEN.findall(arguments)]
        deltas += [{"tool_calls": [{"index": index, **piece}]} for piece in pieces]
    end = CHUNK % (b"{}", b'"tool_calls"' if calls else b'"stop"') + b"data: [DONE]\n\n"
    return [*(CHUNK % (json.encode(delta), b"null") for delta in deltas), end]


async def cpu_s(client: aiohttp.ClientSession, server: Server, calls: list[Call]) -> float:
    """For whole calls that run at the same time."""

    async def play(call: Call) -> None:
        headers = {"Content-Type": "application/json", "X-Session-Id": secrets.token_hex(10)}
        for body in call:
            async with client.post(f"{server.url}/chat/completions", data=body, headers=headers) as response:
                stream = await response.read()
            if not stream.endswith(b"[DONE]\n\n") or b'_error"' in stream:
                raise RuntimeError(f"{server.url} gave no whole reply: {stream[-300:]!r}")

    before = server.cpu_s()
    await asyncio.gather(*map(play, calls))
    await asyncio.sleep(_AFTERWARDS_S)
    return server.cpu_s() - before


async def measure(options: Namespace) -> None:
    recording = Recording(options.data / "calls")
    names = [BARE, _AS_DRAFTED, EARGUARD, *([] if options.no_litellm else [LITELLM])]
    warm_up, calls = recording.calls[:_WARM_UP_CALLS], recording.calls[_WARM_UP_CALLS:]
    spent_s, requests = dict.fromkeys(names, 0.0), Counter[str]()
    async with serving(recording.complete) as model_url, AsyncExitStack() as stack:
        drafted, whole = recording.write_policies(Path(stack.enter_context(TemporaryDirectory())))
        client = await stack.enter_async_context(http_client())
        programs = {name: (name, model_url, whole) for name in names}
        programs[_AS_DRAFTED] = EARGUARD, model_url, drafted
        servers = {name: await stack.enter_async_context(running(*programs[name])) for name in names}
        for name, server in servers.items():
            await cpu_s(client, server, warm_up[:1] if name == LITELLM else warm_up)
        # No call is played twice, so no cache has seen it.
        for first in range(options.rounds):
            for name, server in servers.items():
                played = calls[first :: options.rounds][: _LITELLM_CALLS if name == LITELLM else None]
                spent_s[name] += await cpu_s(client, server, played)
                requests[name] += sum(map(len, played))
    each_s = {name: spent_s[name] / requests[name] for name in names}
    rows = (
        [name, f"{requests[name]:,}", ms(s), f"{s / each_s[BARE]:.1f}", f"{s / each_s[EARGUARD]:.2f}"]
        for name, s in each_s.items()
    )
    header = ["Server", "Requests", "CPU per request", f"÷ {BARE}", f"÷ {EARGUARD}"]
    print_table("Recorded calls, each reply all at once", header, rows)
