"""One call in a Pipecat pipeline: finding its models, and guarding or masking each."""

from typing import Any, cast

from pipecat.frames.frames import InterruptionFrame, LLMMessagesTransformFrame
from pipecat.pipeline.service_switcher import ServiceSwitcher
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.llm_service import LLMService

from earguard.adapters.pipecat.context import until_last_words
from earguard.adapters.pipecat.masked import mask_model
from earguard.adapters.pipecat.pipeline import (
    Model,
    Refused,
    mix_in,
    models_in,
    processors_in,
    require_text_model,
)
from earguard.adapters.pipecat.service import Guarded, GuardModelService
from earguard.adapters.pipecat.shared_call import SharedCall
from earguard.core.turns.context import Mode
from earguard.guard import Guard
from earguard.guard.alerts import OnAlert


def protect(
    llm: LLMService[Any] | ServiceSwitcher[Any],
    guard: Guard,
    *,
    session_id: str | None = None,
    mask_logs: bool = True,
    on_alert: OnAlert | None = None,
) -> "PipecatCall":
    """Guard `llm`, or each service of a switcher, in place, before the pipeline starts. One for each call."""
    services = llm.services if isinstance(llm, ServiceSwitcher) else [llm]
    for service in services:
        _check(service)
    call = PipecatCall(guard, session_id, mask_logs, on_alert)
    for service in services:
        call.answer_with(service)
    return call


def _check(service: FrameProcessor) -> None:
    if isinstance(service, Guarded):
        raise ValueError(f"{service} is protected already")
    require_text_model(service)
    if not isinstance(service, GuardModelService) and not hasattr(service, "_process_context"):
        raise TypeError(f"{type(service).__name__} can't be protected: earguard needs a text LLM service")


class PipecatCall(SharedCall):
    def __init__(
        self, guard: Guard, session_id: str | None, mask_logs: bool, on_alert: OnAlert | None
    ) -> None:
        super().__init__(guard, session_id, mask_logs, on_alert)
        self._worker: PipelineWorker | None = None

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

    # The rest is for the adapter.

    def answer_with(self, service: FrameProcessor) -> None:
        mix_in(Guarded, service).attach(self)

    def join(self, worker: PipelineWorker) -> list[TypeError]:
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

    def successor_of(self, service: FrameProcessor) -> Guarded | None:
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
