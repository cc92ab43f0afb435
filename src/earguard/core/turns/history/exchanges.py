"""Giving each message of a request its origin, and grouping the messages by turn."""

import re
from collections.abc import Collection
from itertools import pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, ToolCall
from earguard.core.messages import Message
from earguard.core.text.characters import bare
from earguard.core.text.digest import digest
from earguard.core.turns.history.wrapped import unwrapped
from earguard.core.turns.request import Request

_TOOL_RESULT = re.compile(r'\s*(?:<tool_res|\{.*?"tool_call_id"\s*:\s*"(?P<id>[^"]*)")', re.DOTALL)


class Exchange(Struct):
    """One turn as a history shows it. `words` is None when the caller didn't open it."""

    words: str | None = None
    segments: list[ContentSegment] = []
    replies: list[AgentMessage] = []
    # What a platform wrapped the words in, as JSON.
    labels: str = ""
    # The name on the message.
    name: str = ""

    def __repr__(self) -> str:
        return "Exchange(...)"

    @property
    def agent_said(self) -> str:
        return self.replies[-1].text if self.replies else ""

    @property
    def last_words(self) -> str:
        """All that the agent said since its last call. Some platforms keep one message for each sentence."""
        spoken = takewhile(lambda reply: not reply.calls, reversed(self.replies))
        return " ".join(reversed([reply.text for reply in spoken]))

    @property
    def opening(self) -> str:
        return self.words if self.words is not None else "\n".join(s.text for s in self.segments)


class History:
    """A request's messages: the leading system prompt, the earlier exchanges and the live one."""

    def __init__(self, request: Request, app_texts: Collection[str] = ()) -> None:
        """`app_texts` are digests of injected messages, which a later history may show as the caller's."""
        messages = request.messages
        has_prompt = bool(messages) and messages[0].role in ("system", "developer")
        self.system_prompt = messages[0].text if has_prompt else ""
        self.app_texts = dict.fromkeys(app_texts)
        self.results: dict[str, str] = {}
        self.earlier: list[Exchange] = []
        self.live = Exchange()
        self._calls: dict[str, tuple[Exchange, int, str]] = {}
        for index, message in enumerate(messages[has_prompt:], has_prompt):
            from_app = index in request.app_messages
            if from_app:
                self.app_texts[digest(message.text)] = None
            elif app_texts and message.role == "user" and index < len(messages) - 1:
                from_app = digest(message.text) in self.app_texts
            if message.role == "assistant":
                self._add_reply(message)
            else:
                self._add(message, from_app=from_app)
        if self.live.replies and not self.live.replies[-1].calls:
            self._open()
        self.depth = len(messages) - has_prompt
        self.bare_opening = bare(self.live.opening)

    @property
    def continues(self) -> bool:
        """Whether the request brings tool results back, rather than new words."""
        return bool(self.live.replies)

    @property
    def position(self) -> str:
        if not self.earlier:
            return ""
        return digest("\0".join([f"{turn.opening}\0{turn.agent_said}" for turn in self.earlier]))

    def keys(self) -> list[str]:
        """A name for each exchange, the live one last, that holds while the window slides."""
        openings = ["", *(exchange.opening for exchange in (*self.earlier, self.live))]
        return [digest(bare(before + opening)) for before, opening in pairwise(openings)]

    def since_last_reply(self) -> list[Exchange]:
        """The earlier exchanges that came after the agent last spoke, if it has."""
        answered = [index for index, exchange in enumerate(self.earlier) if exchange.replies]
        return self.earlier[answered[-1] + 1 :] if answered else []

    def shows_call(self, call_id: str) -> bool:
        return call_id in self._calls

    def _open(self, words: str | None = None, labels: str = "") -> None:
        if self.live.words is not None or self.live.segments or self.live.replies:
            self.earlier.append(self.live)
        self.live = Exchange(words, labels=labels)

    def _add(self, message: Message, *, from_app: bool) -> None:
        role, text = message.role, message.text
        if role in ("tool", "function") or message.tool_call_id:
            self._add_result(message.tool_call_id or "", text)
        elif carried := _TOOL_RESULT.match(text):
            # A caller can type this shape too, and must not speak for a tool by it.
            self._add_result((role != "user" and carried["id"]) or "", text)
        elif role == "user" and not from_app:
            self._open(*unwrapped(text))
            self.live.name = message.name or ""
        else:
            self._add_segment(ContentSegment("app", Origin.APP_EVENT, text, metadata={"role": role}))

    def _add_reply(self, message: Message) -> None:
        calls: list[ToolCall] = []
        for call in message.tool_calls or ():
            calls.append(ToolCall(call.id, call.function.name, call.function.arguments))
            self._calls[call.id] = self.live, len(self.live.replies), call.function.name
        if calls or message.content:
            self.live.replies.append(AgentMessage(message.text, tuple(calls)))

    def _add_result(self, call_id: str, text: str) -> None:
        if not call_id or call_id not in self._calls:
            self._add_segment(ContentSegment("tool", Origin.TOOL_RESULT, text))
            return
        exchange, index, tool = self._calls[call_id]
        result = ContentSegment(tool, Origin.TOOL_RESULT, text, metadata={"tool": tool, "call_id": call_id})
        reply = exchange.replies[index]
        if exchange is self.live:
            exchange.replies[index] = replace(reply, results=(*reply.results, result))
        else:
            # It finished late, and belongs where it arrived.
            self._add_segment(result)
        self.results[call_id] = text

    def _add_segment(self, segment: ContentSegment) -> None:
        if self.live.replies:
            self._open()
        self.live.segments.append(segment)
