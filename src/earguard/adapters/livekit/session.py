"""Putting the guard into a LiveKit `AgentSession`, and into every agent that it runs."""

import asyncio
import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Coroutine
from functools import partial
from typing import Any

from livekit.agents import (
    Agent,
    AgentSession,
    AgentStateChangedEvent,
    ConversationItemAddedEvent,
    ModelSettings,
    UserInputTranscribedEvent,
    UserStateChangedEvent,
    llm,
    utils,
)
from livekit.agents.voice import SpeechHandle
from livekit.agents.voice.agent_activity import _SpeechHandleContextVar
from msgspec.structs import replace

from earguard.adapters.call import Call
from earguard.adapters.livekit.history import (
    every_text,
    last_words,
    messages_of,
    with_results_since,
    with_summaries_as_data,
)
from earguard.adapters.livekit.model import Node, NodeModel
from earguard.adapters.livekit.reply import Chunk, LiveKitReply
from earguard.adapters.livekit.side_prompts import mask_model, mask_session
from earguard.adapters.masker import Masker
from earguard.core.messages import ToolSpec
from earguard.core.turns.context import Mode
from earguard.core.turns.request import Request
from earguard.guard import Guard
from earguard.guard.alerts import OnAlert
from earguard.tasks import Tasks


def protect(
    session: AgentSession[Any],
    guard: Guard,
    *,
    session_id: str | None = None,
    mask_logs: bool = True,
    on_alert: OnAlert | None = None,
) -> "LiveKitCall":
    """Guard `session` in place, before it starts."""
    if "_update_activity" in vars(session):
        raise ValueError("This session is protected already")
    if session.agent_state != "initializing":
        raise ValueError("Protect a session before it starts")
    return LiveKitCall(session, guard, session_id, mask_logs, on_alert)


class LiveKitCall(Call):
    def __init__(
        self,
        session: AgentSession[Any],
        guard: Guard,
        session_id: str | None,
        mask_logs: bool,
        on_alert: OnAlert | None,
    ) -> None:
        super().__init__(guard, session_id, mask_logs, on_alert)
        self.session = session
        self._replies: dict[str, LiveKitReply] = {}
        self._reports = Tasks()
        self._answering_agent: Agent | None = None
        self._agents_heard = 0
        self._answered: set[str] = set()
        # By the clock of LiveKit's messages.
        self._played_at = 0.0
        mask_session(self)
        self._activate, self._say, self._emit = session._update_activity, session.say, session.emit
        # Every agent passes through the first, whether started, handed off to or run as a task.
        vars(session).update(_update_activity=self._guard_agent, say=self._say_gated, emit=self._emit_masked)
        session.on("agent_state_changed", self._agent_state_changed)
        session.on("user_state_changed", self._user_state_changed)
        session.on("close", lambda _: self._soon(self.end()))

    def mask(self, model: llm.LLM[Any] | llm.DecisionModel) -> None:
        """Mask what the app sends to a model that neither the session nor an agent holds."""
        if not isinstance(model, llm.LLM | llm.DecisionModel):
            raise TypeError(f"Only an LLM or a DecisionModel can be masked, not {type(model).__name__}")
        mask_model(model, self)

    async def masker(self, *, with_tokens: bool = True) -> Masker:
        return await self.masker_for(every_text(self.session.history.items), with_tokens=with_tokens)

    async def redo(self, mode: Mode) -> None:
        """Stop speaking, and answer the caller's last words again in another mode."""
        self._redo_in(mode)
        await self.session.interrupt()
        agent = self.session.current_agent
        items = agent.chat_ctx.items
        last = max(at for at, item in enumerate(items) if item.type == "message" and item.role == "user")
        await agent.update_chat_ctx(llm.ChatContext(items[: last + 1]))
        self.session.generate_reply()

    async def _guard_agent(self, agent: Agent, **options: Any) -> None:
        if isinstance(agent.llm if utils.is_given(agent.llm) else self.session.llm, llm.RealtimeModel):
            raise TypeError(
                "A realtime model can't be protected: earguard needs a text LLM, between STT and TTS"
            )
        # An agent that is resumed, or used in a second call, is wrapped already.
        own = vars(agent).setdefault("_unguarded_llm_node", agent.llm_node)
        update = vars(agent).setdefault("_unguarded_update_options", agent.update_options)
        vars(agent).update(
            llm_node=partial(self._guarded_node, agent, own),
            update_options=partial(self._update_options, agent, update),
        )
        mask_model(agent.llm, self)
        await self._activate(agent, **options)

    def _update_options(self, agent: Agent, update: Callable[..., None], **options: Any) -> None:
        update(**options)
        mask_model(agent.llm, self)

    def _request_of(self, agent: Agent, history: llm.ChatContext, specs: list[ToolSpec]) -> Request:
        if agent is not self._answering_agent:
            # Each agent has its own history, which could pass for a retry or a stale request.
            self._answering_agent, self._agents_heard = agent, self._agents_heard + 1
        items, words = history.items, last_words(history.items)
        if words and words.id in self._answered:
            items = with_results_since(words, items, self.session.history.items)
        elif words:
            self._answered.add(words.id)
        items = with_summaries_as_data(items, self.session.history.items, self.guard.policy)
        # Words can wait in a queue or a hook, or come back in a copied history, while a question is asked.
        may_consent = words is not None and words.created_at >= self._played_at
        request = self.request(messages_of(items), specs)
        return replace(request, sequence=self._agents_heard, may_consent=may_consent)

    async def _guarded_node(
        self,
        agent: Agent,
        own: Node,
        history: llm.ChatContext,
        tools: list[llm.Tool],
        settings: ModelSettings,
    ) -> AsyncIterator[Chunk]:
        handle = _SpeechHandleContextVar.get()
        reply = self._replies[handle.id] = LiveKitReply(self.session, handle, self.fillers)
        handle.add_done_callback(self._speech_ended)
        offered = [] if settings.tool_choice == "none" else tools
        specs = llm.ToolContext(offered).parse_function_tools("openai", strict=False)
        request = self._request_of(agent, history, specs)
        if self._reports:
            await asyncio.wait(self._reports)
        confirmed = None if handle.scheduled else reply.is_scheduled
        answering = asyncio.create_task(self.answer(request, reply, NodeModel(own, settings), confirmed))
        answering.add_done_callback(reply.finish)
        try:
            while (chunk := await reply.chunks.get()) is not None:
                yield chunk
            await answering
        finally:
            await utils.aio.cancel_and_wait(answering)

    def _say_gated(self, text: str | AsyncIterable[str], **options: Any) -> SpeechHandle:
        return self._say(self.gated(text), **options)

    def _emit_masked(self, name: Any, event: Any) -> None:
        """The room's captions come from these events. The model's history doesn't."""
        if isinstance(event, UserInputTranscribedEvent):
            event = event.model_copy(update={"transcript": self.caption(event.transcript)})
        elif isinstance(event, ConversationItemAddedEvent):
            item = event.item
            if isinstance(item, llm.ChatMessage) and item.role == "user":
                content = [self.caption(part) if isinstance(part, str) else part for part in item.content]
                event = event.model_copy(update={"item": item.model_copy(update={"content": content})})
        self._emit(name, event)

    def _agent_state_changed(self, event: AgentStateChangedEvent) -> None:
        if event.new_state == "speaking" and (speech := self.session.current_speech):
            reply = self._replies.get(speech.id)
            self._soon(self.playback_started(reply.turn_id) if reply else self.app_spoke())

    def _user_state_changed(self, event: UserStateChangedEvent) -> None:
        self._soon(self.caller_is_speaking(event.new_state == "speaking"))

    def _speech_ended(self, handle: SpeechHandle) -> None:
        reply = self._replies.pop(handle.id, None)
        # A discarded preemptive generation never became a turn.
        if reply and reply.turn_id:
            if handle.interrupted:
                self._soon(self.interrupted(reply))
            elif reply.was_played:
                self._played_at = time.time()
                self._soon(self.shown(reply) if reply.is_text_only else self.playback_ended(reply))

    def _soon(self, report: Coroutine[None, None, None]) -> None:
        """LiveKit's events can't wait, so the next request waits for their reports instead."""
        self._reports.start(report)
