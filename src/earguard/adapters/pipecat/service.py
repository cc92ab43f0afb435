"""Putting the guard between a Pipecat LLM service and its pipeline."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NoReturn, cast

from pipecat.frames.frames import (
    ErrorFrame,
    Frame,
    FunctionCallFromLLM,
    InterruptionFrame,
    LLMContextFrame,
    LLMMessagesTransformFrame,
    MetricsFrame,
    StartFrame,
    UserStartedSpeakingFrame,
    UserStoppedSpeakingFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.llm_service import FunctionCallRunnerItem, LLMService
from pipecat.services.settings import LLMSettings

from earguard.adapters.call import Call
from earguard.adapters.pipecat.caller import CallerTurn
from earguard.adapters.pipecat.context import messages_of, tools_of, until_last_words
from earguard.adapters.pipecat.model import ServiceModel, current_run
from earguard.adapters.pipecat.output import Output
from earguard.adapters.pipecat.reply import Reply
from earguard.core.context import Mode
from earguard.guard import Guard

_SAMPLING = (
    "temperature", "max_tokens", "top_p", "top_k", "frequency_penalty", "presence_penalty", "seed",
    "filter_incomplete_user_turns", "user_turn_completion_config",
)  # fmt: skip


def protect(
    llm: LLMService[Any], guard: Guard, *, session_id: str | None = None, mask_logs: bool = True
) -> "PipecatCall":
    """Guard `llm` in place, before its pipeline starts. One service serves one call."""
    kind = type(llm)
    if isinstance(llm, Guarded):
        raise ValueError(f"{llm} is protected already")
    if not isinstance(llm, GuardModelService) and not hasattr(llm, "_process_context"):
        raise TypeError(
            f"{kind.__name__} can't be protected: earguard needs a text LLM service, between STT and TTS"
        )
    call = PipecatCall(llm, guard, session_id, mask_logs)
    # In place, so that the app's handlers, events and references to the service all pass the guard.
    llm.__class__ = type(kind.__name__, (Guarded, kind), {})
    cast(Guarded, llm).attach(call)
    return call


class PipecatCall(Call):
    def __init__(self, llm: LLMService[Any], guard: Guard, session_id: str | None, mask_logs: bool) -> None:
        super().__init__(guard, session_id, mask_logs)
        self._llm = llm

    async def redo(self, mode: Mode) -> None:
        """Stop speaking, and answer the caller's last words again in another mode."""
        self._redo_in(mode)
        worker = self._llm.pipeline_worker
        await worker.queue_frame(InterruptionFrame())
        # What was played of the old reply enters the context on the way.
        await worker.flush_pipeline()
        await worker.queue_frame(LLMMessagesTransformFrame(until_last_words, run_llm=True))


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


class Guarded(LLMService[Any]):
    """Mixed in ahead of the service's own class."""

    def attach(self, call: Call) -> None:
        self.call, self.caller, self._output = call, CallerTurn(), Output(call)
        self._compose_system_instruction()

    @property
    def is_text_only(self) -> bool:
        return bool(self._skip_tts)

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        if isinstance(frame, LLMContextFrame):
            await self._answer(frame, direction)
            return
        if isinstance(frame, StartFrame):
            self._output.watch(self._processors())
        elif isinstance(frame, InterruptionFrame):
            await self.call.interrupted()
        elif isinstance(frame, UserStartedSpeakingFrame | UserStoppedSpeakingFrame):
            await self.call.caller_is_speaking(isinstance(frame, UserStartedSpeakingFrame))
        elif isinstance(frame, ErrorFrame) and direction is FrameDirection.UPSTREAM:
            self._output.speech_failed()
        await super().process_frame(frame, direction)
        await self.caller.note(frame)

    async def push_frame(self, frame: Frame, direction: FrameDirection = FrameDirection.DOWNSTREAM) -> None:
        if (run := current_run.get()) and not isinstance(frame, MetricsFrame):
            run.take_frame(frame)
        else:
            await super().push_frame(frame, direction)

    async def run_function_calls(self, function_calls: Sequence[FunctionCallFromLLM]) -> None:
        if (run := current_run.get()) is None:
            raise RuntimeError("A protected service runs only the calls that earguard has released")
        run.take_calls(function_calls)

    async def run_released(self, calls: Sequence[FunctionCallFromLLM]) -> None:
        await super().run_function_calls(calls)

    async def run_inference(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise RuntimeError(
            "A protected service takes no prompt but earguard's. Summaries and other one-off inference "
            "would hand the model the raw history."
        )

    async def cleanup(self) -> None:
        await self.call.end()
        await super().cleanup()  # type: ignore[no-untyped-call]

    def lasting_context(self, context: LLMContext) -> LLMContext:
        """A speculative reply runs on a copy of the context, and a handler should get the real one."""
        return next((p.context for p in self._processors() if isinstance(p, LLMAssistantAggregator)), context)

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
        context, reply = frame.context, Reply(self, frame.context)
        instruction = self._composed_system_instruction or ""
        messages = messages_of(context, instruction, has_own_prompt=bool(self._base_system_instruction))
        model = None if isinstance(self, GuardModelService) else ServiceModel(self, context)
        confirmed = partial(self.caller.confirms, frame) if frame.speculation else None
        await self.call.answer(self.call.request(messages, tools_of(context)), reply, model, confirmed)
        await reply.finish()

    def _processors(self, within: FrameProcessor | None = None) -> Iterator[FrameProcessor]:
        for processor in (within or self.pipeline_worker.pipeline).processors:
            yield processor
            yield from self._processors(processor)
