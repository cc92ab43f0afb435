"""What both adapters do: carry one call's turns and playback to the guard."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Mapping

import msgspec
from msgspec.structs import replace

from earguard import logs
from earguard.adapters.head_start import HeadStart
from earguard.adapters.masker import Masker
from earguard.adapters.reply import FrameworkReply
from earguard.core.messages import Message, ToolSpec
from earguard.core.pii import mask
from earguard.core.turns.answering.silence import filler
from earguard.core.turns.context import AppContext, Document, Mode, Profile, RoomMessage
from earguard.core.turns.effects import Ask
from earguard.core.turns.events import (
    Ended,
    Interrupted,
    PlaybackStarted,
    Played,
    Report,
    Shown,
    SpeechStarted,
    Steered,
)
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import State
from earguard.guard import Guard
from earguard.guard.alerts import OnAlert
from earguard.guard.attempt import Attempt
from earguard.guard.warm_up import warm_up
from earguard.store.sessions import StoreError
from earguard.tasks import Tasks
from earguard.upstream import Upstream

log = logging.getLogger("earguard")


class Call:
    """One guarded call. `id` is the `session_id` of its records."""

    def __init__(
        self, guard: Guard, session_id: str | None, mask_logs: bool, on_alert: OnAlert | None
    ) -> None:
        if mask_logs:
            logs.mask_logs(guard.policy)
        warm_up(guard.policy)
        self.guard, self._on_alert = guard, on_alert
        self.id = session_id or secrets.token_hex(10)
        self.record: TurnRecord | None = None
        self.fillers = frozenset(filler(guard.policy, language) for language in guard.policy.languages)
        self._latest: FrameworkReply | None = None
        self._answering = Tasks()
        self._next_context = self._turn_context = AppContext()
        self._has_heard_caller = self._has_ended = False
        self._speaking_since_ms: int | None = None
        self._played_ms: int | None = None

    @property
    def turn_id(self) -> str:
        return self._latest.turn_id if self._latest else ""

    async def steer(
        self,
        *,
        mode: Mode | None = None,
        profile: Profile | Mapping[str, object] | None = None,
        documents: Iterable[Document | Mapping[str, object]] | None = None,
        room_messages: Iterable[RoomMessage | Mapping[str, object]] = (),
    ) -> None:
        """Set the mode, profile or documents of every later turn, or add room messages."""
        fields = {"mode": mode, "profile": profile, "documents": None if documents is None else [*documents]}
        context = msgspec.convert({**fields, "room_messages": [*room_messages]}, AppContext)
        await self.guard.report(self.id, Steered(context))

    def next_turn(self, **context: object) -> None:
        """Like `steer`, but for the caller's next turn alone."""
        self._next_context = self._next_context.updated(msgspec.convert(context, AppContext))

    def caption(self, text: str) -> str:
        """Mask the caller's words for display."""
        asked, policy = self._latest.speech if self._latest else "", self.guard.policy
        return mask(text, asked=asked, custom=policy.kinds, languages=policy.languages, hide=policy.hide)

    async def played(self) -> None:
        """The last reply has played to its end. The adapters report this for output that they can see."""
        await self._report_end(Played(self.turn_id, at_ms=self.guard.clock()))

    # The rest is for the adapters.

    def request(self, messages: tuple[Message, ...], tools: Iterable[ToolSpec]) -> Request:
        is_new_words = messages[-1].role == "user"
        context = self._next_context if is_new_words else self._turn_context
        return Request(messages, tuple(tools), context, commit="signal", playback_events=True)

    async def answer(
        self,
        request: Request,
        reply: FrameworkReply,
        model: Upstream | None,
        confirmed: Callable[[], Awaitable[bool]] | None = None,
    ) -> None:
        """Answer with `model`, or the guard's own. Cancelling this is a barge-in.

        A speculative request comes with `confirmed`. The session doesn't hear of it until that is true.
        """
        early = await self._head_start(request, model) if confirmed and model else None
        try:
            if confirmed is None or await confirmed():
                await self._answer(request, reply, early or model)
        finally:
            if early:
                await early.close()

    async def interrupted(self, reply: FrameworkReply | None = None) -> None:
        """Barge-in on `reply`, or on whatever is being said."""
        if reply := reply or self._latest:
            reply.cut_off()
            await reply.routed.wait()
            if reply is self._latest:
                await self._report(Interrupted())

    async def playback_started(self, turn_id: str) -> None:
        await self._report(PlaybackStarted(turn_id))

    async def playback_ended(self, reply: FrameworkReply) -> None:
        # "Let me check" may still be playing when the same turn, after its tools, has asked a question.
        if reply is self._latest:
            await self.played()

    async def shown(self, reply: FrameworkReply) -> None:
        """Its text has been sent, but unlike speech it has still to be read."""
        if reply is self._latest:
            await self._report_end(Shown(reply.turn_id))

    async def caller_is_speaking(self, is_speaking: bool) -> None:
        self._speaking_since_ms = self.guard.clock() if is_speaking else None
        if self._speaking_since_ms is not None:
            await self._report(SpeechStarted("", self._speaking_since_ms))

    async def app_spoke(self) -> None:
        """The app's own words followed a reply, so a yes may be to those: the reply counts as cut short."""
        played_ms, self._played_ms = self._played_ms, None
        if played_ms is not None:
            await self._report(Interrupted(at_ms=played_ms))

    async def gated(self, text: str | AsyncIterable[str]) -> AsyncIterator[str]:
        """Pass the app's own speech through the output gate."""
        try:
            async for speech in self.guard.gated(self.id, _whole(text) if isinstance(text, str) else text):
                yield speech
        except StoreError as error:
            log.error("Session %s can't be read: %s", self.id, error)

    async def masker_for(self, conversation: Iterable[Message], *, with_tokens: bool = True) -> Masker:
        """For prompts that aren't turns. Without the session's state, `conversation` is read afresh."""
        state = await self._state() if with_tokens and not self._has_ended else None
        return Masker(self.guard.policy, state or State(), conversation)

    async def end(self) -> None:
        self._has_ended = True
        if self._latest:
            self._latest.cut_off()
            await self._latest.routed.wait()
        await self._report(Ended())
        await self._answering.cancel()
        self._latest, self._next_context, self._turn_context = None, AppContext(), AppContext()

    def _redo_in(self, mode: Mode) -> None:
        if not self._has_heard_caller:
            raise ValueError("the caller hasn't spoken yet")
        self._next_context = self._turn_context
        self.next_turn(mode=mode)

    async def _answer(self, request: Request, reply: FrameworkReply, model: Upstream | None) -> None:
        if request.messages[-1].role == "user":
            request, self._has_heard_caller = replace(request, context=self._next_context), True
            self._turn_context, self._next_context = self._next_context, AppContext()
        self._latest, self._played_ms = reply, None
        # A task of its own, so that a barge-in can't fall between a call's release and its start.
        task = self._answering.start(self._ask_guard(request, reply, model))
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:
            await self.interrupted(reply)
            raise

    async def _ask_guard(self, request: Request, reply: FrameworkReply, model: Upstream | None) -> None:
        is_revised = False

        async def committed() -> None:
            nonlocal is_revised
            if is_revised := not await reply.is_certain():
                reply.cut_off()

        try:
            reply.attempt = Attempt(
                self.guard,
                self.id,
                request,
                reply,
                model,
                committed=committed,
                expect_calls=reply.expect_calls,
                on_alert=self._on_alert,
            )
            if reply.is_cut_off:
                reply.attempt.mute()
            result = await reply.attempt.run()
            self.record = result.record or self.record
        finally:
            reply.routed.set()
        if is_revised:
            await self.interrupted(reply)

    async def _head_start(self, request: Request, model: Upstream) -> HeadStart | None:
        """Work out the prompt on a copy of the state, which is then thrown away."""
        if (state := await self._state()) is None:
            return None
        _, effects = self.guard.change(replace(request, ticket=secrets.token_hex(10)))(state)
        return next((HeadStart(model, effect.prompt) for effect in effects if isinstance(effect, Ask)), None)

    async def _state(self) -> State | None:
        try:
            return await self.guard.state(self.id)
        except StoreError as error:
            log.error("Session %s can't be read: %s", self.id, error)
            return None

    async def _report_end(self, event: Played | Shown) -> None:
        self._played_ms = self.guard.clock() if isinstance(event, Shown) else event.at_ms
        if self._speaking_since_ms is not None:
            await self._report(SpeechStarted("", self._speaking_since_ms))
        await self._report(event)

    async def _report(self, event: Report | Shown) -> None:
        try:
            await self.guard.report(self.id, event)
        except StoreError as error:
            log.error("Session %s wasn't told of %s: %s", self.id, type(event).__name__, error)


async def _whole(text: str) -> AsyncIterator[str]:
    yield text
