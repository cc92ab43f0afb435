"""Putting the guard between a Pipecat LLM service and its pipeline."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pipecat.frames.frames import (
    ErrorFrame,
    Frame,
    FunctionCallFromLLM,
    InterruptionFrame,
    LLMContextFrame,
    LLMSummarizeContextFrame,
    MetricsFrame,
    UserStartedSpeakingFrame,
    UserStoppedSpeakingFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.frame_processor import FrameDirection, FrameProcessorSetup
from pipecat.services.llm_service import FunctionCallRunnerItem, LLMService
from pipecat.services.settings import LLMSettings

from earguard.adapters.pipecat.context import read_context, summaries_as_data, with_prompt
from earguard.adapters.pipecat.model import CallService, ModelRun, ServiceModel, current_run, running
from earguard.adapters.pipecat.pipeline import models_in
from earguard.adapters.pipecat.reply import PipecatReply
from earguard.adapters.pipecat.shared_call import SharedCall

_SAMPLING = (
    "temperature", "max_tokens", "top_p", "top_k", "frequency_penalty", "presence_penalty", "seed",
    "filter_incomplete_user_turns", "user_turn_completion_config",
)  # fmt: skip


class GuardModelService(LLMService[Any]):
    """Takes an LLM service's place when the model is the guard's own `Upstream`. Pass it to `protect`."""

    def __init__(self, system_instruction: str | None = None, **kwargs: Any) -> None:
        unused: dict[str, Any] = dict.fromkeys(_SAMPLING)
        settings = LLMSettings(model="earguard", system_instruction=system_instruction, **unused)
        super().__init__(settings=settings, **kwargs)

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, LLMContextFrame):
            await self.push_error("GuardModelService answers only after protect(service, guard)")
        else:
            await self.push_frame(frame, direction)


class Guarded(CallService):
    """Mixed in ahead of the service's own class."""

    def attach(self, call: SharedCall) -> None:
        self.call, self.masked_for = call, [call]
        self._completing = asyncio.Lock()
        self._compose_system_instruction()

    async def setup(self, setup: FrameProcessorSetup) -> None:  # type: ignore[override]
        # First, because connecting can take long enough for the rest of the pipeline to start.
        refusals = self.call.join(setup.pipeline_worker)
        await super().setup(setup)
        for refusal in refusals:
            await self.push_error(str(refusal), refusal)
        if refusals:
            await self.pipeline_worker.cancel(reason=str(refusals[0]))

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        if isinstance(frame, LLMContextFrame):
            await self._answer(frame, direction)
            return
        if isinstance(frame, InterruptionFrame):
            await self.call.interrupted()
        elif isinstance(frame, UserStartedSpeakingFrame | UserStoppedSpeakingFrame):
            await self.call.caller_is_speaking(isinstance(frame, UserStartedSpeakingFrame))
        elif isinstance(frame, ErrorFrame) and direction is FrameDirection.UPSTREAM:
            self.call.output.speech_failed()
        elif isinstance(frame, LLMSummarizeContextFrame):
            for model in models_in([frame]):
                self.call.mask(model)
        await super().process_frame(frame, direction)
        await self.call.caller.note(frame)

    async def complete(self, system_prompt: str, context: LLMContext, run: ModelRun) -> None:
        """The service's own way with a context, so that its error handling and clean-up happen too."""
        # A cancelled completion may still be cleaning up, on a connection that the next one shares.
        async with self._completing:
            self._settings.system_instruction = system_prompt
            with running(run):
                await super().process_frame(LLMContextFrame(context), FrameDirection.DOWNSTREAM)

    async def push_frame(self, frame: Frame, direction: FrameDirection = FrameDirection.DOWNSTREAM) -> None:
        run = current_run.get()
        if run is None:
            await super().push_frame(frame, direction)
            return
        if isinstance(frame, ErrorFrame | MetricsFrame):
            with running(None):
                await super().push_frame(frame, direction)
        run.take_frame(frame)

    async def run_function_calls(self, function_calls: Sequence[FunctionCallFromLLM]) -> None:
        if (run := current_run.get()) is None:
            raise RuntimeError("A protected service runs only the calls that earguard has released")
        run.take_calls(function_calls)

    async def run_released(self, calls: Sequence[FunctionCallFromLLM]) -> None:
        await super().run_function_calls(calls)

    async def cleanup(self) -> None:
        await self.call.end()
        await super().cleanup()  # type: ignore[no-untyped-call]

    async def _call_event_handler(self, event_name: str, *args: Any, **kwargs: Any) -> None:
        # What the app's handler pushes isn't the model's reply.
        with running(None):
            await super()._call_event_handler(event_name, *args, **kwargs)

    def _sync_registered_tool_handlers(self, tools: Any) -> None:
        # The tools of earguard's prompt carry no handlers, and mustn't unregister the app's.
        if current_run.get() is None:
            super()._sync_registered_tool_handlers(tools)

    def _compose_system_instruction(self) -> None:
        # The setting holds earguard's prompt. The app's own, as composed here, goes to the guard.
        guarded_prompt = self._settings.system_instruction
        super()._compose_system_instruction()  # type: ignore[no-untyped-call]
        self._settings.system_instruction = guarded_prompt

    async def _cancel_function_call_tasks(
        self, predicate: Callable[[FunctionCallRunnerItem], bool], *, reason: str, **options: Any
    ) -> list[FunctionCallFromLLM]:
        def is_cancelled(item: FunctionCallRunnerItem) -> bool:
            rule = self.call.guard.policy.tools.get(item.function_name)
            must_finish = reason == "interruption" and rule is not None and rule.effect == "irreversible"
            return predicate(item) and not must_finish

        return await super()._cancel_function_call_tasks(is_cancelled, reason=reason, **options)

    async def _answer(self, frame: LLMContextFrame, direction: FrameDirection) -> None:
        # The base class only registers the context's tools. Speculation is held here, not in its gate.
        await LLMService.process_frame(self, LLMContextFrame(frame.context), direction)
        call, context, reply = self.call, frame.context, PipecatReply(self, frame.context)
        messages = with_prompt(
            summaries_as_data(read_context(context), call.summaries),
            self._composed_system_instruction or "",
            has_own_prompt=bool(self._base_system_instruction),
        )
        model = None if isinstance(self, GuardModelService) else ServiceModel(self, context)
        confirmed = partial(call.caller.confirms, frame) if frame.speculation else None
        await call.answer(call.request_for(frame, messages), reply, model, confirmed)
        await reply.finish()
