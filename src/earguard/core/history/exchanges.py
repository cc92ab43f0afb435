"""Giving each message of a request its origin, and grouping the messages by turn."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, ToolCall
from earguard.core.events import Request
from earguard.core.messages import Message
from earguard.core.text.digest import digest

_TOOL_RESULT = re.compile(r'\s*(?:<tool_res|\{.*?"tool_call_id"\s*:\s*"(?P<id>[^"]*)")', re.DOTALL)


@dataclass(slots=True, repr=False)
class Exchange:
    """One turn as a history shows it. `words` is None when the caller didn't open it."""

    words: str | None = None
    segments: list[ContentSegment] = field(default_factory=list)
    replies: list[AgentMessage] = field(default_factory=list)

    @property
    def agent_said(self) -> str:
        return self.replies[-1].text if self.replies else ""

    @property
    def opening(self) -> str:
        return self.words if self.words is not None else "\n".join(s.text for s in self.segments)


class History:
    """A request's messages: the leading system prompt, the earlier exchanges and the live one."""

    def __init__(self, request: Request) -> None:
        messages = request.messages
        self.system_prompt = ""
        if messages and messages[0].role in ("system", "developer"):
            self.system_prompt, messages = messages[0].text, messages[1:]
        self.results: dict[str, str] = {}
        self.earlier: list[Exchange] = []
        self.live = Exchange()
        self._calls: dict[str, tuple[Exchange, int, str]] = {}
        for message in messages:
            self._add(message, from_app=request.from_app and message is messages[-1])
        if self.live.replies and not self.live.replies[-1].calls:
            self._open()
        self.depth = len(messages)

    @property
    def continues(self) -> bool:
        """Whether the request brings tool results back, rather than new words."""
        return bool(self.live.replies)

    @property
    def position(self) -> str:
        if not self.earlier:
            return ""
        return digest("\0".join([f"{turn.opening}\0{turn.agent_said}" for turn in self.earlier]))

    def since_last_reply(self) -> list[Exchange]:
        """The earlier exchanges that came after the agent last spoke, if it has."""
        answered = [index for index, exchange in enumerate(self.earlier) if exchange.replies]
        return self.earlier[answered[-1] + 1 :] if answered else []

    def shows_call(self, call_id: str) -> bool:
        return call_id in self._calls

    def _open(self, words: str | None = None) -> None:
        if self.live.words is not None or self.live.segments or self.live.replies:
            self.earlier.append(self.live)
        self.live = Exchange(words)

    def _add(self, message: Message, *, from_app: bool) -> None:
        role, text = message.role, message.text
        if role == "assistant":
            self._add_reply(message)
        elif role in ("tool", "function") or message.tool_call_id:
            self._add_result(message.tool_call_id or "", text)
        elif carried := _TOOL_RESULT.match(text):
            # A caller can type this shape too, and must not speak for a tool by it.
            self._add_result((role != "user" and carried["id"]) or "", text)
        elif role == "user" and not from_app:
            self._open(text)
        else:
            self._add_segment(ContentSegment("app", Origin.APP_EVENT, text, metadata={"role": role}))

    def _add_reply(self, message: Message) -> None:
        calls = tuple(ToolCall(c.id, c.function.name, c.function.arguments) for c in message.tool_calls or ())
        for call in calls:
            self._calls[call.id] = self.live, len(self.live.replies), call.name
        if calls or message.content:
            self.live.replies.append(AgentMessage(message.text, calls))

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
