"""Finding the models in a pipeline, and getting in front of them."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, cast

from pipecat.classifiers.base_classifier import BaseClassifier
from pipecat.frames.frames import Frame
from pipecat.pipeline.llm_with_backend import LLMWithBackend
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor, FrameProcessorSetup
from pipecat.services.llm_service import LLMService
from pipecat.transports.base_transport import BaseTransport
from pipecat.utils.asyncio.task_manager import BaseTaskManager
from pipecat.workers.base_worker import BaseWorker

T = TypeVar("T")
Model = LLMService[Any] | BaseClassifier | LLMWithBackend

# These lead out of the pipeline, and on to other calls.
_OUTSIDE = (FrameProcessor, FrameProcessorSetup, BaseWorker, BaseTaskManager, BaseTransport)


class Refused(FrameProcessor):
    """Frames go round a model that can't be guarded, until the pipeline has stopped."""

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await FrameProcessor.process_frame(self, frame, direction)
        await self.push_frame(frame, direction)


def mix_in(mixin: type[T], model: object) -> T:
    """In place, so that the app's handlers, events and references to the model all pass through `mixin`."""
    kind = type(model)
    model.__class__ = type(kind.__name__, (mixin, kind), {})
    return cast(T, model)


def require_text_model(service: object) -> None:
    name = type(service).__name__
    if isinstance(service, LLMWithBackend):
        raise TypeError(f"{name} can't be protected: its backend runs tools where earguard can't check them")
    if not isinstance(service, LLMService):
        raise TypeError(f"{name} can't be protected: earguard needs a text LLM service, or a switcher")
    # NVIDIA's Omni service takes text or audio, by a setting.
    if service.service_metadata_frame().is_realtime_service or getattr(service, "_audio_input", False):
        raise TypeError(
            f"{name} can't be protected, because it hears the caller's audio: "
            "earguard needs a text LLM service, between STT and TTS"
        )


def processors_in(pipeline: FrameProcessor) -> Iterator[FrameProcessor]:
    for processor in pipeline.processors:
        yield processor
        yield from processors_in(processor)


def models_in(holders: Iterable[object]) -> Iterator[Model]:
    """The models among `holders`, and those that they keep in their settings, strategies and helpers."""
    waiting = list(holders)
    seen = {id(holder) for holder in waiting}
    while waiting:
        holder = waiting.pop()
        if isinstance(holder, LLMService | BaseClassifier | LLMWithBackend):
            yield holder
            continue
        for part in holder if isinstance(holder, list | tuple) else getattr(holder, "__dict__", {}).values():
            if id(part) not in seen and _may_hold_model(part):
                seen.add(id(part))
                waiting.append(part)


def _may_hold_model(part: object) -> bool:
    if isinstance(part, LLMService | list | tuple):
        return True
    is_pipecats = any(kind.__module__.startswith("pipecat.") for kind in type(part).__mro__)
    return is_pipecats and not isinstance(part, _OUTSIDE)
