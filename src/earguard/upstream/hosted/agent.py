"""What Dify and Coze share: a reply that is read, and stopped however its reader leaves."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable
from contextlib import aclosing
from typing import TypeVar

import aiohttp
import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.turns.prompt import Prompt
from earguard.tasks import Tasks
from earguard.upstream import Delta, UpstreamError
from earguard.upstream.hosted.conversations import Conversations, HostedConversation
from earguard.upstream.server import MAX_REPLY_BYTES, Server, connection_errors, let_body_end
from earguard.upstream.sse import EventReader

log = logging.getLogger("earguard")

RULES_VARIABLE = "earguard_rules"
STOP_S = 3
# After a barge-in, another replica may still be stopping its reply.
_BUSY_WAITS_S = (0.1, 0.3, 0.6)

_Shape = TypeVar("_Shape")


class ConversationLost(UpstreamError):
    """The agent no longer has this conversation, or it is stuck."""


class ConversationBusy(ConversationLost):
    """A reply is still running in it."""


class AgentReply(ABC):
    """One streamed reply. `id` is what stops it; `ended` means that there is nothing left to stop."""

    def __init__(self, conversation: HostedConversation) -> None:
        self.conversation = conversation
        self.id = ""
        self.ended = False
        self.failure: UpstreamError | None = None
        self.calls: tuple[ToolCall, ...] = ()
        self.usage: dict[str, object] | None = None
        self._events = EventReader()
        self._size = 0
        # Whether the last read held more than keep-alives.
        self.is_working = False

    @abstractmethod
    def read_event(self, name: bytes, data: bytes) -> str:
        """Return the event's speakable text, and set `is_working` unless it is empty."""

    async def read(self, response: aiohttp.ClientResponse) -> str:
        """The text of one network read. A failure is kept, so that the text before it still arrives."""
        received, text = await response.content.readany(), ""
        self._size += len(received)
        self.is_working = False
        try:
            if self._size > MAX_REPLY_BYTES:
                raise UpstreamError(f"the model's reply is over {MAX_REPLY_BYTES >> 20} MB")
            for name, data in self._events.feed(received) if received else self._events.finish():
                if not self.ended and name != b"ping":
                    text += self.read_event(name, data)
            if not (received or self.ended):
                raise UpstreamError("the model's reply ended before it was finished")
        except UpstreamError as failure:
            self.failure = failure
        return text

    @property
    def has_more(self) -> bool:
        return not (self.ended or self.failure)


class Agent(ABC):
    def __init__(self, server: Server, conversations: Conversations | None) -> None:
        self._server = server
        self._conversations = conversations or Conversations()
        self._winding_up = Tasks()

    @abstractmethod
    def _reply(self, conversation: HostedConversation) -> AgentReply: ...

    @abstractmethod
    async def _open(self, prompt: Prompt, conversation: HostedConversation) -> aiohttp.ClientResponse:
        """Start a reply, and return its stream."""

    @abstractmethod
    async def _stop(self, reply: AgentReply) -> None: ...

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        conversation = self._conversations.of(prompt)
        waits_s, is_last_try = list(_BUSY_WAITS_S), False
        while True:
            try:
                async with aclosing(self._converse(prompt, conversation)) as deltas:
                    async for delta in deltas:
                        yield delta
                return
            except ConversationLost as error:
                if isinstance(error, ConversationBusy) and waits_s:
                    await asyncio.sleep(waits_s.pop(0))
                    continue
                conversation.id = ""
                if is_last_try:
                    raise
                is_last_try = True
                log.warning("Starting a new conversation, without its history: %s", error)

    async def close(self) -> None:
        await asyncio.gather(*self._winding_up)
        await self._server.close()

    async def _converse(
        self, prompt: Prompt, conversation: HostedConversation
    ) -> AsyncGenerator[Delta, None]:
        await conversation.busy.acquire()
        conversation.catch_up(prompt.bookmark)
        reply = self._reply(conversation)
        # Its own task, since a request that has left can only be stopped once its reply has an id.
        opening = asyncio.ensure_future(self._open(prompt, conversation))
        try:
            with connection_errors():
                response = await asyncio.shield(opening)
                while reply.has_more:
                    text = await reply.read(response)
                    bookmark = conversation.give_bookmark(reply.id)
                    yield Delta(text, bookmark=bookmark, is_idle=not (text or reply.is_working))
            if reply.failure:
                raise reply.failure
        finally:
            # Nothing is awaited here, so it works in a task being cancelled, and delays no barge-in.
            task = self._winding_up.start(self._wind_up(opening, reply))
            task.add_done_callback(lambda _: conversation.busy.release())
        yield Delta("", reply.calls, reply.usage)

    async def _wind_up(self, opening: Awaitable[aiohttp.ClientResponse], reply: AgentReply) -> None:
        """Stop the reply unless it has ended, then close its stream."""
        try:
            with connection_errors():
                async with asyncio.timeout(STOP_S), await opening as response:
                    while reply.has_more and not reply.id:
                        await reply.read(response)
                    if reply.ended:
                        await let_body_end(response)
                    elif reply.id:
                        await self._stop(reply)
        except UpstreamError as error:
            # With no id it never began, and the turn has said why.
            if reply.id:
                log.warning("The agent may still be running, since it couldn't be stopped: %s", error)


def decoded(data: bytes, shape: type[_Shape]) -> _Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, RecursionError):
        raise UpstreamError("the agent sent something that isn't in its API; check the base URL") from None


def token_usage(prompt_tokens: int, completion_tokens: int) -> dict[str, object]:
    total = prompt_tokens + completion_tokens
    return {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens, "total_tokens": total}
