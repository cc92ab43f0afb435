"""An agent's own `llm_node` as earguard's model."""

import inspect
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterator
from contextlib import AsyncExitStack
from typing import Any

from livekit.agents import ModelSettings, llm

from earguard.core.envelope import ToolCall
from earguard.core.prompt import ChatMessage, Prompt
from earguard.upstream import Delta

Node = Callable[[llm.ChatContext, list[llm.Tool], ModelSettings], Any]

_SCREENED = "earguard_"


def screened_id(item_id: str) -> str:
    """Marks an item that a model may see as it is."""
    return _SCREENED + item_id


def is_screened(item: llm.ChatItem) -> bool:
    return item.id.startswith(_SCREENED)


class NodeModel:
    def __init__(self, node: Node, settings: ModelSettings) -> None:
        self._node, self._settings = node, settings

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        history = llm.ChatContext(list(_items(prompt.messages)))
        for item in history.items:
            item.id = screened_id(item.id)
        tools: list[llm.Tool] = [
            llm.function_tool(_never_run, raw_schema=t["function"]) for t in prompt.tools
        ]
        reply = self._node(history, tools, self._settings if tools else ModelSettings())
        if inspect.isawaitable(reply):
            reply = await reply
        if not isinstance(reply, AsyncIterable):
            yield _delta(reply)
            return
        async with AsyncExitStack() as stack:
            if hasattr(reply, "aclose"):
                stack.push_async_callback(reply.aclose)
            async for chunk in reply:
                yield _delta(chunk)

    async def close(self) -> None:
        """The session owns the model."""


async def _never_run(raw_arguments: dict[str, object]) -> None:
    """The model gets descriptions of the tools, and nothing that it could run."""
    raise RuntimeError("A protected session runs only the calls that earguard has released")


def _items(messages: list[ChatMessage]) -> Iterator[llm.ChatItem]:
    names: dict[str, str] = {}
    for message in messages:
        if call_id := message.get("tool_call_id"):
            name = names.get(call_id, "")
            yield llm.FunctionCallOutput(
                call_id=call_id, name=name, output=message["content"], is_error=False
            )
        elif message.get("content") or message["role"] == "user":
            yield llm.ChatMessage(role=message["role"], content=[message["content"]])
        for call in message.get("tool_calls", ()):
            names[call["id"]] = call["function"]["name"]
            yield llm.FunctionCall(call_id=call["id"], **call["function"])


def _delta(chunk: object) -> Delta:
    if isinstance(chunk, llm.ChatChunk) and chunk.delta:
        calls = tuple(ToolCall(call.call_id, call.name, call.arguments) for call in chunk.delta.tool_calls)
        return Delta(chunk.delta.content or "", calls)
    return Delta(chunk if isinstance(chunk, str) else "")
