"""Every prompt that isn't a turn: summaries, classifiers and one-off inference. Each is masked."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import msgspec
from pipecat.classifiers.base_classifier import BaseClassifier, ClassifierQuestion, ClassifierResult
from pipecat.frames.frames import Frame, LLMContextFrame, LLMContextSummaryRequestFrame
from pipecat.processors.aggregators.llm_context import LLMContext, LLMContextMessage
from pipecat.processors.frame_processor import FrameDirection
from pipecat.services.llm_service import LLMService

from earguard.adapters.history import read_messages
from earguard.adapters.pipecat.masker import masked_values, without_numbers
from earguard.adapters.pipecat.pipeline import Model, mix_in, require_text_model
from earguard.core.messages import Message

if TYPE_CHECKING:
    from earguard.adapters.pipecat.call import PipecatCall

Mask = Callable[..., str]


def mask_model(model: Model, call: "PipecatCall") -> None:
    if isinstance(model, Masked):
        model.masked_for = [*(c for c in model.masked_for if not c.has_ended and c is not call), call]
    elif isinstance(model, BaseClassifier):
        mix_in(MaskedClassifier, model).masked_for = [call]  # type: ignore[type-abstract]
    else:
        require_text_model(model)
        mix_in(MaskedService, model).masked_for = [call]


class Masked:
    masked_for: list["PipecatCall"]

    async def _masking(self) -> Mask:
        maskers = [await call.masker() for call in self.masked_for]
        if len(maskers) == 1:
            return maskers[0].mask

        # Calls share this model, and nothing says whose text this is. One's tokens mean nothing to another.
        def mask_for_all(text: str, asked: str | None = None) -> str:
            for masker in maskers:
                text = masker.without_quotations(text)
            for masker in maskers:
                text = masker.mask(text, asked)
            return without_numbers(text)

        return mask_for_all


class MaskedClassifier(BaseClassifier, Masked):
    async def ask(
        self, state: Any, questions: Mapping[str, ClassifierQuestion], *, images: Any = None
    ) -> dict[str, ClassifierResult]:
        if images:
            raise ValueError(f"{self} was given an image, and earguard can mask only text")
        return await super().ask(cast(Any, masked_values(state, await self._masking())), questions)


class MaskedInference(LLMService[Any], Masked):
    async def run_inference(
        self,
        context: LLMContext,
        max_tokens: int | None = None,
        system_instruction: str | None = None,
        *args: Any,
        **options: Any,
    ) -> str | None:
        mask = await self._masking()
        # Never left empty, or a guarded service would fall back on the prompt of its last turn.
        instruction = system_instruction or self._composed_system_instruction or self._base_system_instruction
        return await super().run_inference(
            _masked_context(context, mask), max_tokens, mask(instruction or " ", ""), *args, **options
        )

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
            frame = replace(frame, context=_masked_context(frame.context, await self._masking()))
        await super().process_frame(frame, direction)


def _masked_context(context: LLMContext, mask: Mask) -> LLMContext:
    messages, asked = [], None
    for message in read_messages(message for message in context.messages if isinstance(message, dict)):
        messages.append(_masked_message(message, mask, asked if message.role == "user" else ""))
        asked = message.text if message.role == "assistant" else asked
    return LLMContext(messages, context.tools, context.tool_choice)


def _masked_message(message: Message, mask: Mask, asked: str | None) -> LLMContextMessage:
    masked: dict[str, Any] = {"role": message.role, "content": mask(message.text, asked)}
    if message.tool_call_id:
        masked["tool_call_id"] = message.tool_call_id
    for call in message.tool_calls or ():
        arguments = masked_values(msgspec.json.decode(call.function.arguments), lambda text: mask(text, ""))
        function = {"name": call.function.name, "arguments": json.dumps(arguments, ensure_ascii=False)}
        masked.setdefault("tool_calls", []).append({"id": call.id, "type": "function", "function": function})
    return cast(LLMContextMessage, masked)
