"""Putting the guard into a LiveKit `AgentSession`, and into every agent that it runs."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Coroutine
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

from earguard.adapters.call import Call
from earguard.adapters.history import read_messages
from earguard.adapters.livekit.model import Node, NodeModel
from earguard.adapters.livekit.reply import Chunk, Reply
from earguard.core.context import Mode
from earguard.core.messages import Message
from earguard.guard import Guard


def protect(
    session: AgentSession[Any], guard: Guard, *, session_id: str | None = None, mask_logs: bool = True
) -> "LiveKitCall":
    """Guard `session` in place, before it starts."""
    if "_update_activity" in vars(session):
        raise ValueError("This session is protected already")
    if session.agent_state != "initializing":
        raise ValueError("Protect a session before it starts")
    return LiveKitCall(session, guard, session_id, mask_logs)


class LiveKitCall(Call):
    def __init__(
        self, session: AgentSession[Any], guard: Guard, session_id: str | None, mask_logs: bool
    ) -> None:
        super().__init__(guard, session_id, mask_logs)
        self._session = session
        self._replies: dict[str, Reply] = {}
        self._reports: set[asyncio.Task[None]] = set()
        self._activate, self._say, self._emit = session._update_activity, session.say, session.emit
        # Every agent passes through the first, whether started, handed off to or run as a task.
        vars(session).update(_update_activity=self._guard_agent, say=self._say_gated, emit=self._emit_masked)
        session.on("agent_state_changed", self._agent_state_changed)
        session.on("user_state_changed", self._user_state_changed)
        session.on("close", lambda _: self._soon(self.end()))

    async def redo(self, mode: Mode) -> None:
        """Stop speaking, and answer the caller's last words again in another mode."""
        self._redo_in(mode)
        await self._session.interrupt()
        agent = self._session.current_agent
        items = agent.chat_ctx.items
        last = max(at for at, item in enumerate(items) if item.type == "message" and item.role == "user")
        await agent.update_chat_ctx(llm.ChatContext(items[: last + 1]))
        self._session.generate_reply()

    async def _guard_agent(self, agent: Agent, **options: Any) -> None:
        if isinstance(agent.llm if utils.is_given(agent.llm) else self._session.llm, llm.RealtimeModel):
            raise TypeError(
                "A realtime model can't be protected: earguard needs a text LLM, between STT and TTS"
            )
        # An agent that is resumed, or used in a second call, is wrapped already.
        own = vars(agent).setdefault("_unguarded_llm_node", agent.llm_node)
        vars(agent)["llm_node"] = partial(self._guarded_node, own)
        await self._activate(agent, **options)

    async def _guarded_node(
        self, own: Node, history: llm.ChatContext, tools: list[llm.Tool], settings: ModelSettings
    ) -> AsyncIterator[Chunk]:
        handle = _SpeechHandleContextVar.get()
        reply = self._replies[handle.id] = Reply(self._session, handle, self.fillers)
        handle.add_done_callback(self._speech_ended)
        offered = [] if settings.tool_choice == "none" else tools
        specs = llm.ToolContext(offered).parse_function_tools("openai", strict=False)
        request = self.request(_messages(history), specs)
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
        if event.new_state == "speaking" and (speech := self._session.current_speech):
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
                self._soon(self.playback_ended(reply))

    def _soon(self, report: Coroutine[None, None, None]) -> None:
        """LiveKit's events can't wait, so the next request waits for their reports instead."""
        task = asyncio.create_task(report)
        self._reports.add(task)
        task.add_done_callback(self._reports.discard)


def _messages(history: llm.ChatContext) -> tuple[Message, ...]:
    messages, _ = history.to_provider_format("openai")
    return read_messages(messages) or (Message("system", ""),)
