"""What the phone platforms share: one call on one socket, answered a reply at a time."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from aiohttp import WSCloseCode, web

from earguard.core.envelope import ToolCall
from earguard.core.gate import gap_after
from earguard.core.messages import MESSAGES_KEPT, Message, ToolSpec, assistant_message
from earguard.core.turns.context import AppContext
from earguard.core.turns.events import Ended, Report
from earguard.core.turns.request import Request
from earguard.gateway.intake import Intake
from earguard.gateway.intake.limits import check_request
from earguard.gateway.replies import was_muted
from earguard.gateway.sockets import Peer, report
from earguard.store.sessions import StoreError
from earguard.tasks import Tasks
from earguard.web.errors import report_crash

END_CALL, TRANSFER_CALL = "end_call", "transfer_call"


def _tool(name: str, description: str, *arguments: str) -> ToolSpec:
    properties = {argument: {"type": "string"} for argument in arguments}
    parameters = {"type": "object", "properties": properties, "required": [*arguments]}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


# The platform does these once the reply has been spoken. Each is offered only if the policy lists it.
_TOOLS = {
    END_CALL: _tool(END_CALL, "Hang up, once the caller has said goodbye."),
    TRANSFER_CALL: _tool(TRANSFER_CALL, "Transfer the call to a phone number.", "to"),
}
# So that a leading event from the app isn't taken for the operator's prompt.
_NO_PROMPT = Message("system", "")


def keyed(keys: str) -> Message:
    """Keys in the form that masking and consent read."""
    return Message("user", f"DTMF: {keys}")


class Reply:
    """The guard's listener for one reply."""

    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self.turn_id = self.speech = ""
        # Goes before the next words, if there are any.
        self.gap = ""
        self.calls: tuple[ToolCall, ...] = ()
        self.is_whole = self.is_dropped = False
        self.routed = asyncio.Event()
        self._send = send

    async def begin(self, turn_id: str) -> None:
        self.turn_id = turn_id
        self.routed.set()

    async def say(self, text: str) -> None:
        if text and not self.is_dropped:
            text, self.gap = self.gap + text, ""
            self.speech += text
            await self._send(text)

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        self.calls += calls


class Line(ABC):
    def __init__(self, intake: Intake, peer: Peer) -> None:
        self.guard, self.peer, self._rate_limit = intake.guard, peer, intake.rate_limit
        self.session_id = ""
        self.reply = Reply(self.send_words)
        self._tasks = Tasks()

    async def open(self, http: web.Request) -> None:  # noqa: B027
        """What the platform expects before its first frame."""

    @abstractmethod
    async def receive(self, frame: bytes) -> None: ...

    @abstractmethod
    async def send_words(self, text: str) -> None: ...

    @abstractmethod
    async def send_end(self, last_call: ToolCall | None) -> None:
        """The reply is whole. `last_call` is a hang-up or a transfer."""

    async def talk(self, http: web.Request) -> None:
        try:
            await self.open(http)
            async for frame in self.peer:
                await self.receive(frame)
        finally:
            # The server cancels this task too when the connection closes.
            await asyncio.shield(self.guard.in_background(self._close()))

    async def opening(self) -> list[Message]:
        """The app's event that has the agent speak first, unless this is a call that has reconnected."""
        if prompt := self.guard.policy.opening_prompt:
            with suppress(StoreError):
                if not (await self.guard.state(self.session_id)).speakers:
                    return [Message("system", prompt)]
        return []

    async def answer(self, history: Sequence[Message], *, may_consent: bool = True) -> None:
        """Returns once the session knows of the turn, so that later frames can't overtake it."""
        messages = (_NO_PROMPT, *history[-MESSAGES_KEPT:])
        self._rate_limit.admit(self.session_id)
        check_request(messages, (), AppContext())
        tools = tuple(tool for name, tool in _TOOLS.items() if name in self.guard.policy.tools)
        request = Request(messages, tools, may_consent=may_consent, lists_its_tools=True)
        self.reply.is_dropped = True
        self.reply = reply = Reply(self.send_words)
        self.start(lambda: self._answer(request, reply)).add_done_callback(lambda _: reply.routed.set())
        await reply.routed.wait()

    async def report(self, event: Report) -> None:
        await report(self.guard, self.session_id, event)

    def start(self, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """Run work that ends with the call."""
        return self._tasks.start(self._or_close(work))

    async def _or_close(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            with suppress(ConnectionError):
                await work()
        except Exception:
            await self.peer.close(WSCloseCode.INTERNAL_ERROR, str(report_crash()))

    async def _answer(self, request: Request, reply: Reply) -> None:
        policy = self.guard.policy
        result = await self.guard.answer(self.session_id, request, reply)
        if (calls := reply.calls) and not reply.is_dropped:
            # The model gets to say its last words first.
            results = (Message("tool", '{"ok": true}', tool_call_id=call.id) for call in calls)
            messages = (*request.messages, assistant_message(reply.speech, calls), *results)
            reply.gap = gap_after(reply.speech, policy.language, languages=policy.languages)
            result = await self.guard.answer(self.session_id, Request(messages), reply, filler=False)
        if not reply.is_dropped:
            reply.is_whole = True
            # A transfer outranks a hang-up, which would strand the caller.
            last_call = min(calls, key=lambda call: call.name == END_CALL, default=None)
            await self.send_end(None if was_muted(result) else last_call)

    async def _close(self) -> None:
        await self._tasks.cancel()
        # After a broken connection the platform may dial again, and the session must know what it has done.
        if self.session_id and self.peer.has_hung_up:
            await self.report(Ended())
