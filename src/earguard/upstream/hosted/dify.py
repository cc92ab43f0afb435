"""A Dify chat app, agent or chatflow."""

from contextlib import suppress

import aiohttp
import msgspec

from earguard.core.private import Private
from earguard.core.turns.prompt import Prompt
from earguard.upstream import UpstreamError
from earguard.upstream.hosted.agent import (
    RULES_VARIABLE,
    Agent,
    AgentReply,
    ConversationLost,
    decoded,
    token_usage,
)
from earguard.upstream.hosted.conversations import Conversations, HostedConversation
from earguard.upstream.hosted.new_turn import new_text, standing_text
from earguard.upstream.server import Server, is_streamed, plain_code, raise_for_status

_CHAT = "/chat-messages"


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Metadata(msgspec.Struct):
    usage: _Usage | None = None


class _Event(Private, frozen=True):
    event: str = ""
    task_id: str | None = None
    conversation_id: str | None = None
    answer: str | None = None
    metadata: _Metadata | None = None
    code: str | int | None = None


class _DifyReply(AgentReply):
    _has_spoken = False
    _is_agent = False

    def read_event(self, name: bytes, data: bytes) -> str:
        event = decoded(data, _Event)
        self.is_working |= event.event != "ping" and event.answer != ""
        self.id = self.id or event.task_id or ""
        self.conversation.id = self.conversation.id or event.conversation_id or ""
        match event.event:
            case "message_replace" if self._has_spoken:
                raise UpstreamError("Dify's moderation withdrew a reply that had begun")
            case "message" if self._is_agent:
                pass  # A "New Agent" app closes by repeating the whole answer.
            case "message" | "agent_message" | "message_replace" if event.answer:
                self._has_spoken, self._is_agent = True, event.event == "agent_message"
                return event.answer
            case "message_end":
                self.ended = True
                if usage := event.metadata and event.metadata.usage:
                    self.usage = token_usage(usage.prompt_tokens, usage.completion_tokens)
            case "error":
                self.ended = True
                raise UpstreamError(f"Dify reported an error{plain_code(event.code)}")
        return ""


class DifyUpstream(Agent):
    """`base_url` usually ends in /v1. The key chooses the app."""

    def __init__(self, base_url: str, key: str | None, *, conversations: Conversations | None = None) -> None:
        super().__init__(Server(base_url, key, _CHAT), conversations)

    def _reply(self, conversation: HostedConversation) -> AgentReply:
        return _DifyReply(conversation)

    async def _open(self, prompt: Prompt, conversation: HostedConversation) -> aiohttp.ClientResponse:
        body = {
            "query": new_text(prompt),
            "inputs": {RULES_VARIABLE: standing_text(prompt)},
            "user": conversation.user,
            "conversation_id": conversation.id,
            "response_mode": "streaming",
            "auto_generate_name": False,
        }
        url = self._server.url(_CHAT)
        response = await self._server.post_patiently(url, msgspec.json.encode(body), prompt.request_id)
        if response.status == 200 and is_streamed(response):
            return response
        async with response:
            if response.status == 404 and conversation.id:
                raise ConversationLost("Dify doesn't know this conversation")
            await raise_for_status(response, _error_code)
        raise UpstreamError("Dify didn't answer with a stream")

    async def _stop(self, reply: AgentReply) -> None:
        body = msgspec.json.encode({"user": reply.conversation.user})
        async with await self._server.post(self._server.url(f"{_CHAT}/{reply.id}/stop"), body) as response:
            await raise_for_status(response, _error_code)


def _error_code(body: bytes) -> str:
    with suppress(UpstreamError):
        return plain_code(decoded(body, _Event).code)
    return ""
