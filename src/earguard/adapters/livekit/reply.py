"""One guarded reply, as what an `llm_node` yields."""

import asyncio
from typing import Any

from livekit.agents import AgentSession, FlushSentinel, llm
from livekit.agents.voice import SpeechHandle

from earguard.adapters.reply import FrameworkReply
from earguard.core.envelope import ToolCall

Chunk = llm.ChatChunk | str | FlushSentinel

# LiveKit has no event for a speech reaching the front of its queue.
_POLL_S = 0.01


class LiveKitReply(FrameworkReply):
    def __init__(self, session: AgentSession[Any], handle: SpeechHandle, fillers: frozenset[str]) -> None:
        super().__init__(fillers)
        self.handle = handle
        self.chunks: asyncio.Queue[Chunk | None] = asyncio.Queue()
        self._session = session
        self._began_silent = self._is_silent()
        self._is_holding = False

    @property
    def was_played(self) -> bool:
        """Whether the finished speech's last words sounded, and to their end."""
        items = self.handle.chat_items
        last = items[-1] if items else None
        return (
            isinstance(last, llm.ChatMessage)
            and not last.interrupted
            and "started_speaking_at" in last.metrics
        )

    @property
    def is_text_only(self) -> bool:
        return self._began_silent or self._is_silent()

    def speak(self, text: str) -> None:
        self.chunks.put_nowait(text)

    def speak_at_once(self, text: str) -> None:
        self.chunks.put_nowait(text)
        self.chunks.put_nowait(FlushSentinel())

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        released = [llm.FunctionToolCall(name=c.name, arguments=c.arguments, call_id=c.id) for c in calls]
        self.chunks.put_nowait(llm.ChatChunk(id=self.turn_id, delta=llm.ChoiceDelta(tool_calls=released)))

    async def is_scheduled(self) -> bool:
        """Wait until a preemptive generation is taken up or discarded."""
        scheduled = asyncio.ensure_future(self.handle._wait_for_scheduled())
        try:
            await self.handle.wait_if_not_interrupted([scheduled])
        finally:
            scheduled.cancel()
        return not self.handle.interrupted

    async def is_certain(self) -> bool:
        while not (self.handle.interrupted or self._may_start_tools()):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        return not self.handle.interrupted

    def finish(self, _: object) -> None:
        self.chunks.put_nowait(None)

    def expect_calls(self) -> None:
        """An interruption drops the calls that haven't started. LiveKit lets the others finish.

        It also discards what the caller says during a hold, so the guard must have nothing left to wait for.
        """
        if self.handle.allow_interruptions:
            self._is_holding, self.handle.allow_interruptions = True, False
            self.handle._add_item_added_callback(self._tool_started)

    def _is_silent(self) -> bool:
        return self._session.output.audio is None or not self._session.output.audio_enabled

    def _may_start_tools(self) -> bool:
        is_talked_over = self.handle.allow_interruptions and self._session.user_state == "speaking"
        return self._session.current_speech is self.handle and not is_talked_over

    def _tool_started(self, item: llm.ChatItem) -> None:
        if self._is_holding and not isinstance(item, llm.ChatMessage):
            self._is_holding, self.handle.allow_interruptions = False, True
