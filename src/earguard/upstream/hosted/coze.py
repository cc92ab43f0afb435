"""A Coze bot. Its client-side tools become tool calls, which the guard decides on like any other."""

from contextlib import suppress

import aiohttp
import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.private import Private
from earguard.core.turns.prompt import Prompt
from earguard.upstream import UpstreamError
from earguard.upstream.hosted.agent import (
    RULES_VARIABLE,
    Agent,
    AgentReply,
    ConversationBusy,
    decoded,
    token_usage,
)
from earguard.upstream.hosted.conversations import Conversations, HostedConversation
from earguard.upstream.hosted.new_turn import new_text, standing_text
from earguard.upstream.server import Server, is_streamed, plain_code, raise_for_status, short_body

NOT_RUN = "Not run: the application didn't allow it, or the caller didn't confirm it."

_CHAT = "/v3/chat"
_CONVERSATION_OCCUPIED = 4016


class _Status(msgspec.Struct):
    code: int = 0


class _Usage(msgspec.Struct):
    input_count: int = 0
    output_count: int = 0


class _Function(Private, frozen=True):
    name: str
    arguments: str = ""


class _Call(Private, frozen=True):
    id: str
    function: _Function | None = None


class _Calls(Private, frozen=True):
    tool_calls: list[_Call]


class _Action(Private, frozen=True):
    submit_tool_outputs: _Calls


class _Chat(Private, frozen=True):
    id: str
    conversation_id: str
    last_error: _Status | None = None
    required_action: _Action | None = None
    usage: _Usage | None = None


class _Message(Private, frozen=True):
    type: str = ""
    content: str = ""
    content_type: str = "text"
    reasoning_content: str | None = None


class _CozeReply(AgentReply):
    def read_event(self, name: bytes, data: bytes) -> str:
        if name == b"conversation.message.delta":
            message = decoded(data, _Message)
            self.is_working |= bool(message.content or message.reasoning_content)
            return message.content if (message.type, message.content_type) == ("answer", "text") else ""
        self.is_working = True
        if name == b"error":
            raise _failure(_code_in(data), is_running=bool(self.id))
        if name.startswith(b"conversation.chat."):
            self._read_chat(name.removeprefix(b"conversation.chat."), decoded(data, _Chat))
        return ""

    def _read_chat(self, status: bytes, chat: _Chat) -> None:
        self.id, self.conversation.id = chat.id, chat.conversation_id
        self.ended = status in (b"completed", b"failed", b"requires_action")
        if chat.usage:
            self.usage = token_usage(chat.usage.input_count, chat.usage.output_count)
        if status == b"failed":
            raise _failure(chat.last_error.code if chat.last_error else 0, is_running=True)
        if status == b"requires_action" and chat.required_action:
            self.calls = tuple(map(_tool_call, chat.required_action.submit_tool_outputs.tool_calls))
            self.conversation.paused_reply, self.conversation.awaited = chat.id, self.calls


class CozeUpstream(Agent):
    """`base_url` is https://api.coze.com or https://api.coze.cn. The key needs `chat` and `cancelChat`."""

    def __init__(
        self, base_url: str, bot_id: str, key: str | None, *, conversations: Conversations | None = None
    ) -> None:
        super().__init__(Server(base_url, key, _CHAT), conversations)
        self._bot_id = bot_id

    def _reply(self, conversation: HostedConversation) -> AgentReply:
        return _CozeReply(conversation)

    async def _open(self, prompt: Prompt, conversation: HostedConversation) -> aiohttp.ClientResponse:
        if conversation.awaited:
            if prompt.messages[-1]["role"] == "tool":
                return await self._resume(prompt, conversation)
            # The caller has moved on, and a paused chat can't be cancelled until it runs again.
            await self._wind_up(self._resume(prompt, conversation), _CozeReply(conversation))
            conversation.awaited = ()
        message = {"role": "user", "type": "question", "content_type": "text", "content": new_text(prompt)}
        body = {
            "bot_id": self._bot_id,
            "user_id": conversation.user,
            "stream": True,
            "auto_save_history": conversation.kept,
            "additional_messages": [message],
            "custom_variables": {RULES_VARIABLE: standing_text(prompt)},
        }
        query = {"conversation_id": conversation.id} if conversation.id else {}
        return await self._stream(_CHAT, query, body, prompt)

    async def _resume(self, prompt: Prompt, conversation: HostedConversation) -> aiohttp.ClientResponse:
        calls, conversation.awaited = conversation.awaited, ()
        outputs = [{"tool_call_id": call.id, "output": _result_of(call, prompt)} for call in calls]
        query = {"conversation_id": conversation.id, "chat_id": conversation.paused_reply}
        body = {"tool_outputs": outputs, "stream": True}
        return await self._stream(f"{_CHAT}/submit_tool_outputs", query, body, prompt)

    async def _stream(
        self, path: str, query: dict[str, str], body: object, prompt: Prompt
    ) -> aiohttp.ClientResponse:
        url = self._server.url(path).update_query(query)
        response = await self._server.post_patiently(url, msgspec.json.encode(body), prompt.request_id)
        if response.status == 200 and is_streamed(response):
            return response
        await _raise_for_code(response)
        raise UpstreamError("Coze didn't answer with a stream")

    async def _stop(self, reply: AgentReply) -> None:
        body = msgspec.json.encode({"conversation_id": reply.conversation.id, "chat_id": reply.id})
        await _raise_for_code(await self._server.post(self._server.url(f"{_CHAT}/cancel"), body))


def _tool_call(call: _Call) -> ToolCall:
    if call.function is None:
        raise UpstreamError("a Coze workflow waits for an answer, which earguard can't give")
    return ToolCall(call.id, call.function.name, call.function.arguments or "{}")


def _result_of(call: ToolCall, prompt: Prompt) -> str:
    """A call that was refused, or whose id was taken, comes back under another id."""
    results = {m["tool_call_id"]: m["content"] for m in prompt.messages if m["role"] == "tool"}
    result: str = results.get(call.id, NOT_RUN)
    if prompt.messages[-1]["role"] == "tool":
        latest = next(message for message in reversed(prompt.messages) if "tool_calls" in message)
        for shown in latest["tool_calls"]:
            if shown["id"] == call.id:
                return str(results[call.id])
            if shown["function"] == {"name": call.name, "arguments": call.arguments}:
                result = results[shown["id"]]
    return result


async def _raise_for_code(response: aiohttp.ClientResponse) -> None:
    """Coze reports most failures in the body, whatever the HTTP status."""
    async with response:
        if code := _code_in(await short_body(response)):
            raise _failure(code, is_running=False)
        await raise_for_status(response, lambda _: "")


def _code_in(body: bytes) -> int:
    with suppress(UpstreamError):
        return decoded(body, _Status).code
    return 0


def _failure(code: int, *, is_running: bool) -> UpstreamError:
    if code == _CONVERSATION_OCCUPIED and not is_running:
        return ConversationBusy("Coze still has a chat running in this conversation")
    return UpstreamError(f"Coze reported an error{plain_code(code)}")
