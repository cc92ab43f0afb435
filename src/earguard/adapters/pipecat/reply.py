"""One guarded reply, as Pipecat frames."""

import asyncio
import json
from collections import deque

from pipecat.frames.frames import (
    Frame,
    FunctionCallFromLLM,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    TTSSpeakFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContext

from earguard.adapters.pipecat.context import utterances
from earguard.adapters.pipecat.model import CallService
from earguard.adapters.pipecat.output import ReplyEndFrame, ReplyStartFrame, ReplyWordsFrame
from earguard.adapters.reply import FrameworkReply
from earguard.core.envelope import ToolCall


class PipecatReply(FrameworkReply):
    def __init__(self, service: CallService, context: LLMContext) -> None:
        super().__init__(service.call.fillers)
        self._service, self._context = service, context
        self._utterances = utterances(context.messages)
        self._is_open = self._has_words = False
        self._unpushed: deque[Frame] = deque()
        self._pushing: asyncio.Task[None] | None = None

    async def begin(self, turn_id: str) -> None:
        await super().begin(turn_id)
        if not self.is_cut_off:
            self._is_open = True
            await self._service.push_frame(ReplyStartFrame(self))
            await self._service.push_frame(LLMFullResponseStartFrame())

    def speak(self, text: str) -> None:
        if not self._has_words:
            self._has_words = True
            self._push(ReplyWordsFrame())
        self._push(LLMTextFrame(text))

    def speak_at_once(self, text: str) -> None:
        if not self._service.is_text_only:
            self._push(TTSSpeakFrame(text.strip(), append_to_context=False))

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        await self._all_pushed()
        context = self._service.call.context or self._context
        await self._service.run_released(
            [FunctionCallFromLLM(call.name, call.id, json.loads(call.arguments), context) for call in calls]
        )

    async def is_certain(self) -> bool:
        # Waited for here, so that `call` has nothing to wait for after the guard's last look at the turn.
        await self._all_pushed()
        # Some turn strategies ask for a reply before the turn ends, and add to the context afterwards.
        await self._service.call.caller.has_ended()
        return utterances(self._context.messages) == self._utterances

    async def finish(self) -> None:
        await self._all_pushed()
        if self._is_open and not self.is_cut_off:
            await self._service.push_frame(LLMFullResponseEndFrame())
            await self._service.push_frame(ReplyEndFrame(self, self._service.is_text_only))

    def _push(self, frame: Frame) -> None:
        """Pipecat takes frames only from a task, and words arrive without one."""
        self._unpushed.append(frame)
        if self._pushing is None or self._pushing.done():
            self._pushing = asyncio.create_task(self._push_in_order())

    async def _push_in_order(self) -> None:
        while self._unpushed and self.may_speak:
            await self._service.push_frame(self._unpushed.popleft())

    async def _all_pushed(self) -> None:
        if self._pushing:
            await self._pushing
