"""An agent's own `llm_node` as earguard's model."""

import inspect
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterator
from contextlib import AsyncExitStack
from typing import Any

from livekit.agents import ModelSettings, llm

from earguard.core.envelope import ToolCall
from earguard.core.turns.prompt import ChatMessage, Prompt
from earguard.upstream import Delta
from earguard.upstream.openai.reasoning import bookmark_with, with_every_signature, with_reasoning

Node = Callable[[llm.ChatContext, list[llm.Tool], ModelSettings], Any]

_SCREENED = "earguard_"
# A node doesn't name its model. Each of LiveKit's plugins picks out the extras that are its own.
_MODEL = "livekit"


def screened_id(item_id: str) -> str:
    """Marks an item that a model may see as it is."""
    return _SCREENED + item_id


def is_screened(item: llm.ChatItem) -> bool:
    return item.id.startswith(_SCREENED)


class NodeModel:
    def __init__(self, node: Node, settings: ModelSettings) -> None:
        self._node, self._settings = node, settings

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        history = llm.ChatContext(list(_items(_with_extras(prompt))))
        for item in history.items:
            item.id = screened_id(item.id)
        tools: list[llm.Tool] = [
            llm.function_tool(_never_run, raw_schema=t["function"]) for t in prompt.tools
        ]
        reply = self._node(history, tools, self._settings if tools else ModelSettings())
        if inspect.isawaitable(reply):
            reply = await reply
        if not isinstance(reply, AsyncIterable):
            yield _delta(reply, prompt.bookmark)
            return
        async with AsyncExitStack() as stack:
            if hasattr(reply, "aclose"):
                stack.push_async_callback(reply.aclose)
            bookmark = prompt.bookmark
            async for chunk in reply:
                delta = _delta(chunk, bookmark)
                bookmark = delta.bookmark or bookmark
                yield delta

    async def close(self) -> None:
        """The session owns the model."""


async def _never_run(raw_arguments: dict[str, object]) -> None:
    """The model gets descriptions of the tools, and nothing that it could run."""
    raise RuntimeError("A protected session runs only the calls that earguard has released")


def _with_extras(prompt: Prompt) -> list[ChatMessage]:
    messages = with_reasoning(prompt.messages, prompt.bookmark, _MODEL)
    # Gemini signs only the first call of a reply, and that one may have been refused or put off.
    return with_every_signature(messages) if "thought_signature" in prompt.bookmark else messages


def _items(messages: list[ChatMessage]) -> Iterator[llm.ChatItem]:
    names: dict[str, str] = {}
    for position, message in enumerate(messages):
        if call_id := message.get("tool_call_id"):
            name = names.get(call_id, "")
            yield llm.FunctionCallOutput(
                call_id=call_id, name=name, output=message["content"], is_error=False
            )
        elif message.get("content") or message["role"] == "user":
            yield llm.ChatMessage(role=message["role"], content=[message["content"]])
        for call in message.get("tool_calls", ()):
            names[call["id"]] = call["function"]["name"]
            extra, group_id = call.get("extra_content", {}), f"reply_{position}"
            yield llm.FunctionCall(call_id=call["id"], extra=extra, group_id=group_id, **call["function"])


def _delta(chunk: object, bookmark: str) -> Delta:
    if isinstance(chunk, llm.ChatChunk) and chunk.delta:
        calls = tuple(ToolCall(call.call_id, call.name, call.arguments) for call in chunk.delta.tool_calls)
        extras = [call.extra for call in chunk.delta.tool_calls]
        bookmark = bookmark_with(bookmark, _MODEL, calls, extras, {})
        return Delta(chunk.delta.content or "", calls, bookmark=bookmark)
    return Delta(chunk if isinstance(chunk, str) else "")
