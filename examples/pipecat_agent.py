"""A clinic's receptionist on Pipecat. You type, so it needs a model and no speech service.

    export OPENAI_BASE_URL=http://127.0.0.1:8080/v1 OPENAI_API_KEY=none MODEL=my-model
    python examples/pipecat_agent.py

For voice, put a transport's input and STT before `user`, and TTS and its output in `screen`'s place.
"""

import asyncio
import os
import sys

from loguru import logger
from pipecat.frames.frames import (
    EndFrame,
    Frame,
    LLMConfigureOutputFrame,
    LLMMessagesAppendFrame,
    LLMTextFrame,
    StartFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from earguard import Guard, Policy, ToolRule
from earguard.adapters.pipecat import protect

READING_S = 1.5
CANCEL = ToolRule(
    effect="irreversible",
    asked_by=("cancel",),
    from_caller=("booking_id",),
    confirm={"en": "Cancel booking {booking_id}?"},
)


async def cancel_booking(params: FunctionCallParams, booking_id: int) -> None:
    """Cancel a booking."""
    print(f"[booking {booking_id} cancelled]")
    await params.result_callback({"ok": True})


class Screen(BaseOutputTransport):
    async def start(self, frame: StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_transport_frame(self, frame: Frame) -> None:
        if isinstance(frame, LLMTextFrame):
            print(frame.text, end="", flush=True)


async def main() -> None:
    settings = OpenAILLMService.Settings(
        model=os.environ["MODEL"], system_instruction="You are a clinic's receptionist."
    )
    llm = OpenAILLMService(settings=settings)
    protect(llm, Guard(Policy(tools={"cancel_booking": CANCEL})))

    params = LLMUserAggregatorParams(user_turn_strategies=ExternalUserTurnStrategies())
    user, assistant = LLMContextAggregatorPair(LLMContext(tools=[cancel_booking]), user_params=params)
    screen = Screen(TransportParams(audio_out_enabled=True, audio_out_end_silence_secs=0))
    worker = PipelineWorker(Pipeline([user, llm, screen, assistant]), idle_timeout_secs=None)
    answered = asyncio.Event()

    async def turn_stopped(_: object, message: object) -> None:
        if getattr(message, "content", ""):
            answered.set()

    assistant.add_event_handler("on_assistant_turn_stopped", turn_stopped)
    runner = WorkerRunner()
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    await worker.queue_frame(LLMConfigureOutputFrame(skip_tts=True))
    while line := await asyncio.to_thread(sys.stdin.readline):
        answered.clear()
        await worker.queue_frame(
            LLMMessagesAppendFrame([{"role": "user", "content": line.strip()}], run_llm=True)
        )
        await answered.wait()
        await worker.flush_pipeline()
        print()
        if not sys.stdin.isatty():
            # A piped script stands for a caller, and a yes counts only after time to read the question.
            await asyncio.sleep(READING_S)
    await worker.queue_frame(EndFrame())
    await running


if __name__ == "__main__":
    logger.remove()
    logger.add(sys.stderr, level=os.environ.get("LOG_LEVEL", "WARNING"))
    asyncio.run(main())
