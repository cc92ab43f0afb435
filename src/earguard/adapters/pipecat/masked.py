"""Every prompt that isn't a turn: summaries, classifiers and one-off inference. Each is masked."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from pipecat.classifiers.base_classifier import BaseClassifier, ClassifierQuestion, ClassifierResult
from pipecat.frames.frames import Frame, LLMContextFrame, LLMContextSummaryRequestFrame
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.frame_processor import FrameDirection
from pipecat.services.llm_service import LLMService

from earguard.adapters.pipecat.pipeline import Model, mix_in, require_text_model
from earguard.adapters.pipecat.prompts import Prompts
from earguard.adapters.pipecat.shared_call import SharedCall


def mask_model(model: Model, call: SharedCall) -> None:
    if isinstance(model, Masked):
        model.masked_for = [*(c for c in model.masked_for if not c.has_ended and c is not call), call]
    elif isinstance(model, BaseClassifier):
        mix_in(MaskedClassifier, model).masked_for = [call]  # type: ignore[type-abstract]
    else:
        require_text_model(model)
        mix_in(MaskedService, model).masked_for = [call]


class Masked:
    masked_for: list[SharedCall]


class MaskedClassifier(BaseClassifier, Masked):
    async def ask(
        self, state: Any, questions: Mapping[str, ClassifierQuestion], **attachments: Any
    ) -> dict[str, ClassifierResult]:
        if any(attachments.values()):
            raise ValueError(f"{self} was given an image, audio or a file, and earguard can mask only text")
        return await super().ask(cast(Any, await Prompts(self.masked_for).state(state)), questions)


class MaskedInference(LLMService[Any], Masked):
    async def run_inference(
        self,
        context: LLMContext,
        max_tokens: int | None = None,
        system_instruction: str | None = None,
        *args: Any,
        **options: Any,
    ) -> str | None:
        prompts = Prompts(self.masked_for)
        # Never left empty, or a guarded service would fall back on the prompt of its last turn.
        instruction = system_instruction or self._composed_system_instruction or self._base_system_instruction
        context, instruction = await prompts.context(context), await prompts.instruction(instruction or " ")
        return await super().run_inference(context, max_tokens, instruction, *args, **options)

    async def _generate_summary(self, frame: LLMContextSummaryRequestFrame) -> tuple[str, int]:
        summary, last_index = await super()._generate_summary(frame)
        for call in self.masked_for:
            if summary and call.context is frame.context:
                call.summaries.add(summary)
        return summary, last_index


class MaskedService(MaskedInference):
    """An LLM service that doesn't answer the caller."""

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        if isinstance(frame, LLMContextFrame):
            frame = replace(frame, context=await Prompts(self.masked_for).context(frame.context))
        await super().process_frame(frame, direction)
