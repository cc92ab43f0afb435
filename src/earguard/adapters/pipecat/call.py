"""One call in a Pipecat pipeline: the models that it covers, and what they share."""

from typing import Any, cast

from msgspec.structs import replace
from pipecat.frames.frames import InterruptionFrame, LLMContextFrame, LLMMessagesTransformFrame
from pipecat.pipeline.service_switcher import ServiceSwitcher
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.llm_service import LLMService

from earguard.adapters.answer import Answer
from earguard.adapters.call import Call
from earguard.adapters.pipecat.caller import CallerTurn
from earguard.adapters.pipecat.context import tools_of, until_last_words
from earguard.adapters.pipecat.masked import mask_model
from earguard.adapters.pipecat.notes import Notes
from earguard.adapters.pipecat.onset import Onset
from earguard.adapters.pipecat.output import Output
from earguard.adapters.pipecat.pipeline import (
    Model,
    Refused,
    mix_in,
    models_in,
    processors_in,
    require_text_model,
)
from earguard.adapters.pipecat.service import Guarded, GuardModelService
from earguard.core.messages import Message
from earguard.core.turns.context import Mode
from earguard.core.turns.request import Request
from earguard.guard import Guard


def protect(
    llm: LLMService[Any] | ServiceSwitcher[Any],
    guard: Guard,
    *,
    session_id: str | None = None,
    mask_logs: bool = True,
) -> "PipecatCall":
    """Guard `llm`, or each service of a switcher, in place, before the pipeline starts. One for each call."""
    services = llm.services if isinstance(llm, ServiceSwitcher) else [llm]
    for service in services:
        _check(service)
    call = PipecatCall(guard, session_id, mask_logs)
    for service in services:
        call.answer_with(service)
    return call


def _check(service: FrameProcessor) -> None:
    if isinstance(service, Guarded):
        raise ValueError(f"{service} is protected already")
    require_text_model(service)
    if not isinstance(service, GuardModelService) and not hasattr(service, "_process_context"):
        raise TypeError(f"{type(service).__name__} can't be protected: earguard needs a text LLM service")


class PipecatCall(Call):
    def __init__(self, guard: Guard, session_id: str | None, mask_logs: bool) -> None:
        super().__init__(guard, session_id, mask_logs)
        self.caller, self.onset, self.output, self.notes = CallerTurn(), Onset(), Output(self), Notes()
        self.summaries: set[str] = set()
        self._openings = 0
        self._answered_context: LLMContext | None = None
        self._worker: PipelineWorker | None = None
        self._processors: list[FrameProcessor] = []

    async def redo(self, mode: Mode) -> None:
        """Stop speaking, and answer the caller's last words again in another mode."""
        self._redo_in(mode)
        worker = cast(PipelineWorker, self._worker)
        await worker.queue_frame(InterruptionFrame())
        # What was played of the old reply enters the context on the way.
        await worker.flush_pipeline()
        await worker.queue_frame(LLMMessagesTransformFrame(until_last_words, run_llm=True))

    def mask(self, model: Model) -> None:
        """Mask what a model outside the pipeline is given. Those inside it are found as it starts."""
        if not isinstance(model, Guarded):
            mask_model(model, self)

    async def played(self) -> None:
        self.onset.reply_played()
        await super().played()

    # The rest is for the adapter.

    @property
    def context(self) -> LLMContext | None:
        """The pipeline's own. A speculative reply runs on a copy."""
        contexts = (p.context for p in self._processors if isinstance(p, LLMAssistantAggregator))
        return next(contexts, self._answered_context)

    @property
    def has_ended(self) -> bool:
        return self._has_ended

    def request_for(self, frame: LLMContextFrame, messages: tuple[Message, ...]) -> Request:
        self._answered_context = frame.context
        is_opening = not any(message.role in ("user", "assistant") for message in messages)
        # A flow that resets its context to an earlier node's is starting again, and isn't a late retry.
        self._openings += is_opening
        request = self.request(messages, tools_of(frame.context))
        may_consent = not self.onset.predates_last_reply(frame, messages)
        return replace(request, may_consent=may_consent, sequence=self._openings)

    async def shown(self, answer: Answer) -> None:
        if answer is self._latest:
            self.onset.reply_played()
        await super().shown(answer)

    def answer_with(self, service: FrameProcessor) -> None:
        mix_in(Guarded, service).attach(self)

    def join(self, worker: PipelineWorker) -> list[TypeError]:
        """Cover every model in the pipeline, and say why any had to be cut out."""
        if self._worker is not None:
            return []
        self._worker, self._processors = worker, list(processors_in(worker.pipeline))
        switched = [service for switcher in self._switchers() for service in switcher.services]
        refusals = []
        for model in list(models_in(self._processors)):
            try:
                if isinstance(model, LLMService) and model in switched and not isinstance(model, Guarded):
                    _check(model)
                    self.answer_with(model)
                else:
                    self.mask(model)
            except TypeError as refusal:
                mix_in(Refused, model)
                refusals.append(refusal)
        self.output.watch(self._processors)
        self.onset.watch(self._processors)
        return refusals

    def successor_of(self, service: Guarded) -> Guarded | None:
        """The service that a switcher has put in this one's place."""
        for switcher in self._switchers():
            active = switcher.strategy.active_service
            is_ours = isinstance(active, Guarded) and active.call is self
            if is_ours and active is not service and service in switcher.services:
                return cast(Guarded, active)
        return None

    def _switchers(self) -> list[ServiceSwitcher[Any]]:
        return [
            processor
            for processor in self._processors
            if isinstance(processor, ServiceSwitcher)
            and any(isinstance(service, Guarded) and service.call is self for service in processor.services)
        ]
