"""A conversation for library users: earguard keeps the history, and replies are async iterators."""

import asyncio
import secrets
from collections import deque
from collections.abc import AsyncIterator, Generator, Iterable, Mapping
from typing import Any, Self

import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.messages import MESSAGES_KEPT, Message, ToolSpec, assistant_message
from earguard.core.pii import mask
from earguard.core.policy import Action
from earguard.core.routing.alerts import Alert
from earguard.core.turns.context import AppContext, Document, Mode, Profile, RoomMessage
from earguard.core.turns.events import Ended, Interrupted, Played
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord
from earguard.guard.attempt import Attempt
from earguard.guard.driver import Driver


class Reply:
    """One turn's answer. Iterate over it for text to speak, or await it for the whole."""

    def __init__(self, driver: Driver, session_id: str, request: Request) -> None:
        self.turn_id = ""
        self.speech = ""
        self.calls: tuple[ToolCall, ...] = ()
        self._unread: deque[str] = deque()
        self._begun, self._changed = asyncio.Event(), asyncio.Event()
        self._attempt = Attempt(driver, session_id, request, self)
        self._task = asyncio.ensure_future(self._attempt.run())
        self._task.add_done_callback(self._ended)

    @property
    def record(self) -> TurnRecord | None:
        return self._task.result().record if self._task.done() and not self._task.cancelled() else None

    @property
    def action(self) -> Action | None:
        return self.record.output_action if self.record else None

    @property
    def reason_code(self) -> str | None:
        return self.record.result if self.record and self.record.result != "ok" else None

    @property
    def alerts(self) -> list[Alert]:
        """Known before the first word, and kept if the reply is cut off."""
        return list(self._attempt.alerts)

    async def __aiter__(self) -> AsyncIterator[str]:
        try:
            while self._unread or not self._task.done():
                if not self._unread:
                    self._changed.clear()
                    await self._changed.wait()
                elif (text := self._unread.popleft()) and not self._attempt.muted:
                    self.speech += text
                    yield text
        finally:
            # A reader who leaves has hung up on this reply.
            self._task.cancel()
        if not self._task.cancelled():
            self._task.result()

    def __await__(self) -> Generator[Any, None, Self]:
        async def whole() -> Self:
            async for _ in self:
                pass
            return self

        return whole().__await__()

    async def begin(self, turn_id: str) -> None:
        self.turn_id = turn_id
        self._begun.set()

    async def say(self, text: str) -> None:
        self._unread.append(text)
        self._changed.set()

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        self.calls += calls

    async def routed(self) -> None:
        """Wait until the session knows of this turn, so that later events can't overtake it."""
        await self._begun.wait()

    def _ended(self, _: object) -> None:
        self._begun.set()
        self._changed.set()


class Session:
    def __init__(
        self,
        driver: Driver,
        session_id: str,
        system_prompt: str | None,
        tools: tuple[ToolSpec, ...],
        speaker_id: str,
    ) -> None:
        if not session_id:
            raise ValueError("a session needs an id")
        self.id = session_id
        self._driver, self._tools, self._speaker_id = driver, tools, speaker_id
        self._system = Message("system", system_prompt or "")
        self._messages: list[Message] = []
        self._request: Request | None = None
        self._reply: Reply | None = None

    def hear(
        self,
        text: str,
        *,
        mode: Mode | None = None,
        profile: Profile | Mapping[str, object] | None = None,
        documents: Iterable[Document | Mapping[str, object]] = (),
        room_messages: Iterable[RoomMessage | Mapping[str, object]] = (),
        speaker_id: str | None = None,
    ) -> Reply:
        """Answer a final transcript or typed text. An unfinished reply is cut off."""
        fields = {
            "mode": mode,
            "profile": profile,
            "documents": [*documents] or None,
            "room_messages": [*room_messages],
        }
        context = msgspec.convert(fields, AppContext)
        return self._ask(
            [Message("user", text)], context, self._speaker_id if speaker_id is None else speaker_id
        )

    def caption(self, interim_text: str) -> str:
        """Mask an interim transcript for display. It starts nothing and changes nothing."""
        policy = self._driver.policy
        return mask(interim_text, custom=policy.kinds, languages=policy.languages, hide=policy.hide)

    def notify(self, text: str) -> Reply:
        """Start a turn from the application, such as "Greet the caller"."""
        return self._ask([Message("system", text)], AppContext(), self._speaker_id)

    def tool_results(self, results: Mapping[str, str]) -> Reply:
        """Continue the turn with the results of `reply.calls`, by call id."""
        last = self._last_request()
        messages = [Message("tool", text, tool_call_id=call_id) for call_id, text in results.items()]
        return self._ask(messages, last.context, last.speaker_id)

    def redo(self, mode: Mode) -> Reply:
        """Answer the caller's last words again, in another mode."""
        last = self._last_request()
        spoken_at = [index for index, message in enumerate(self._messages) if message.role == "user"]
        if not spoken_at:
            raise ValueError("the caller hasn't spoken yet")
        context = msgspec.convert({**msgspec.structs.asdict(last.context), "mode": mode}, AppContext)
        self._messages, self._reply = self._messages[: spoken_at[-1] + 1], None
        return self._ask([], context, last.speaker_id)

    async def played(self) -> None:
        """The last reply has played to its end. A confirmation counts only after this."""
        if self._reply:
            await self._reply.routed()
            await self._driver.report(self.id, Played(self._reply.turn_id))

    async def interrupt(self, speaker_id: str | None = None) -> None:
        """Barge-in: nothing more comes from the last reply."""
        if self._reply:
            await self._reply.routed()
        await self._driver.report(self.id, Interrupted(speaker_id))

    async def end(self) -> None:
        """Forget the history, the vault and any pending question."""
        if self._reply:
            await self._reply.routed()
        self._messages, self._request, self._reply = [], None, None
        await self._driver.report(self.id, Ended())

    def _last_request(self) -> Request:
        if self._request is None:
            raise ValueError("this session has had no turn yet")
        return self._request

    def _ask(self, new: list[Message], context: AppContext, speaker_id: str) -> Reply:
        if (last := self._reply) and (last.speech or last.calls):
            self._messages.append(assistant_message(last.speech, last.calls))
        self._messages = (self._messages + new)[-MESSAGES_KEPT:]
        self._request = Request(
            (self._system, *self._messages),
            self._tools,
            context,
            speaker_id,
            request_id=secrets.token_hex(10),
            commit="now",
            playback_events=True,
        )
        self._reply = Reply(self._driver, self.id, self._request)
        return self._reply
