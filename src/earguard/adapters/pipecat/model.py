"""A Pipecat LLM service as earguard's model."""

import asyncio
import json
from abc import abstractmethod
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from contextvars import ContextVar

from pipecat.adapters.llm.schemas.function_schema import FunctionSchema
from pipecat.frames.frames import ErrorFrame, Frame, FunctionCallFromLLM, LLMTextFrame
from pipecat.processors.aggregators.llm_context import LLMContext

from earguard.adapters.pipecat.masked import MaskedInference
from earguard.adapters.pipecat.notes import ProviderNote
from earguard.adapters.pipecat.shared_call import SharedCall
from earguard.core.envelope import ToolCall
from earguard.core.messages import ToolSpec
from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta, UpstreamError


class ModelRun:
    """Catches what the service would have sent down the pipeline during one completion."""

    def __init__(self) -> None:
        self.deltas: asyncio.Queue[Delta | UpstreamError | None] = asyncio.Queue()
        self.note = ProviderNote()

    def take_frame(self, frame: Frame) -> None:
        self.note.take(frame)
        if isinstance(frame, ErrorFrame):
            self.fail(frame.exception)
        else:
            self.deltas.put_nowait(Delta(frame.text if isinstance(frame, LLMTextFrame) else ""))

    def take_calls(self, calls: Sequence[FunctionCallFromLLM]) -> None:
        proposed = (
            ToolCall(call.tool_call_id, call.function_name, json.dumps(call.arguments, ensure_ascii=False))
            for call in calls
        )
        self.note.call_ids.update(call.tool_call_id for call in calls)
        self.deltas.put_nowait(Delta(calls=tuple(proposed)))

    def fail(self, error: Exception | None) -> None:
        # A provider's message may quote the prompt.
        self.deltas.put_nowait(UpstreamError(f"the LLM service failed ({type(error).__name__})"))


current_run: ContextVar[ModelRun | None] = ContextVar("earguard_model_run", default=None)


@contextmanager
def running(run: ModelRun | None) -> Iterator[None]:
    before = current_run.set(run)
    try:
        yield
    finally:
        current_run.reset(before)


class CallService(MaskedInference):
    """What a model and a reply need of the guarded service that they run on."""

    call: SharedCall

    @property
    def is_text_only(self) -> bool:
        return bool(self._skip_tts)

    @abstractmethod
    async def complete(self, system_prompt: str, context: LLMContext, run: ModelRun) -> None: ...

    @abstractmethod
    async def run_released(self, calls: Sequence[FunctionCallFromLLM]) -> None: ...


class ServiceModel:
    def __init__(self, service: CallService, history: LLMContext) -> None:
        self._service, self._history = service, history

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        """If an error makes a switcher change service before the first word, the new one is asked."""
        while True:
            has_begun = False
            try:
                async with aclosing(self._stream_once(prompt)) as stream:
                    async for delta in stream:
                        has_begun = has_begun or bool(delta.text or delta.calls)
                        yield delta
                return
            except UpstreamError:
                successor = self._service.call.successor_of(self._service)
                # A service that failed for good is never switched back to, so this loop ends.
                if has_begun or not isinstance(successor, CallService) or self._service.is_usable:
                    raise
                self._service = successor

    async def close(self) -> None:
        """The pipeline owns the service."""

    async def _stream_once(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        run = ModelRun()
        completing = asyncio.create_task(self._complete(prompt, run))
        try:
            while (delta := await run.deltas.get()) is not None:
                if isinstance(delta, UpstreamError):
                    raise delta
                yield delta
        finally:
            completing.cancel()

    async def _complete(self, prompt: Prompt, run: ModelRun) -> None:
        notes = self._service.call.notes
        try:
            system, *messages = prompt.messages
            # Pipecat expects the app's later messages under this role, and converts it for each provider.
            messages = [{**m, "role": "developer"} if m["role"] == "system" else m for m in messages]
            context = LLMContext(notes.put_back(messages))
            if prompt.tools:
                context.set_tools([schema_of(tool) for tool in prompt.tools])
                context.set_tool_choice(self._history.tool_choice)
            await self._service.complete(system["content"], context, run)
            notes.keep(run.note)
        except Exception as error:
            run.fail(error)
        run.deltas.put_nowait(None)


def schema_of(tool: ToolSpec) -> FunctionSchema:
    function = tool["function"]
    parameters = function.get("parameters", {})
    fields = parameters.get("properties", {}), parameters.get("required", [])
    return FunctionSchema(function["name"], function.get("description", ""), *fields)
