"""A real Pipecat pipeline whose transcripts a test writes, and whose loudspeaker it can hold."""

import asyncio

from pipecat.adapters.llm.schemas.function_schema import FunctionSchema
from pipecat.frames.frames import (
    EagerTranscriptionFrame,
    ErrorFrame,
    InterimTranscriptionFrame,
    LLMFullResponseEndFrame,
    LLMMessagesAppendFrame,
    LLMTextFrame,
    ProposedUserStartedSpeakingFrame,
    ProposedUserStoppedSpeakingFrame,
    TranscriptionFrame,
    TTSAudioRawFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_turn_strategies import EagerUserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from support.clinic import SYSTEM_PROMPT
from support.model_server import until


def openai_service(url, **options):
    settings = OpenAILLMService.Settings(model="any", system_instruction=SYSTEM_PROMPT)
    return OpenAILLMService(base_url=url, api_key="unused", settings=settings, **options)


def schemas(tools):
    functions = [tool["function"] for tool in tools]
    return [
        FunctionSchema(f["name"], "", f["parameters"]["properties"], f["parameters"]["required"])
        for f in functions
    ]


class Voice(TTSService):
    """Gives each sentence a tenth of a second of audio, unless the sentence holds `fails_on`."""

    def __init__(self):
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=settings)
        self.sentences = []
        self.fails_on = None
        self.waits_for = {}  # An event, by the sentence that it delays.

    async def run_tts(self, text, context_id):
        if text.strip() in self.waits_for:
            await self.waits_for[text.strip()].wait()
        if self.fails_on and self.fails_on in text:
            yield ErrorFrame("the voice is down")
            return
        self.sentences.append(text.strip())
        yield TTSAudioRawFrame(b"\x10\x10" * (self.sample_rate // 10), self.sample_rate, 1, context_id)


class Loudspeaker(BaseOutputTransport):
    """Plays only while `playing` is set, and keeps the messages sent to the client."""

    def __init__(self):
        super().__init__(TransportParams(audio_out_enabled=True, audio_out_end_silence_secs=0))
        self.playing = asyncio.Event()
        self.messages = []

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        await self.playing.wait()
        return True

    async def send_message(self, frame):
        self.messages.append(frame.message)


class Bot:
    def __init__(
        self, llm, tools=(), *, interruptions=True, before=(), strategies=None, assistant_params=None
    ):
        self.llm, self.voice, self.speaker = llm, Voice(), Loudspeaker()
        self.context = LLMContext(tools=list(tools))
        strategies = strategies or EagerUserTurnStrategies(enable_interruptions=interruptions)
        params = LLMUserAggregatorParams(user_turn_strategies=strategies)
        self.pair = LLMContextAggregatorPair(
            self.context, user_params=params, assistant_params=assistant_params
        )
        user, assistant = self.pair
        self.use(PipelineWorker(Pipeline([*before, user, llm, self.voice, self.speaker, assistant])))

    def use(self, worker):
        self.worker = worker
        self.on_text = lambda text: None
        self.spoken, self.ended_at = "", 0
        self.voice.add_event_handler("on_before_process_frame", self._note)

    def _note(self, _, frame):
        if isinstance(frame, LLMTextFrame):
            self.spoken += frame.text
            self.on_text(frame.text)
        elif isinstance(frame, LLMFullResponseEndFrame):
            self.ended_at = len(self.spoken)

    async def __aenter__(self):
        started = asyncio.Event()
        self.worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(self.worker)
        self._running = asyncio.create_task(runner.run())
        await until(started.is_set)
        return self

    async def __aexit__(self, *_):
        self.speaker.playing.set()
        await self.worker.cancel()
        await self._running

    async def send(self, *frames):
        for frame in frames:
            await self.worker.queue_frame(frame)
            # System frames overtake the others, and a recogniser's events are never this close together.
            await asyncio.sleep(0.01)

    async def start_speaking(self):
        await self.send(ProposedUserStartedSpeakingFrame())

    async def interim(self, text):
        await self.send(InterimTranscriptionFrame(text, "caller", ""))

    async def guess(self, text):
        await self.send(EagerTranscriptionFrame(text, "caller", ""))

    async def finish_speaking(self, text):
        await self.send(
            TranscriptionFrame(text, "caller", "", finalized=True), ProposedUserStoppedSpeakingFrame()
        )

    async def hear(self, text):
        await self.start_speaking()
        await self.finish_speaking(text)

    async def type(self, text, role="user"):
        await self.send(LLMMessagesAppendFrame([{"role": role, "content": text}], run_llm=True))

    async def reply_to(self, action):
        """Await `action`, and return the text of the next reply that has any. It hasn't played yet."""
        before = len(self.spoken)
        await action
        await until(lambda: self.ended_at > before)
        return self.spoken[before:]

    async def play(self):
        self.speaker.playing.set()
        await self.worker.flush_pipeline()
        self.speaker.playing.clear()

    async def converse(self, text):
        speech = await self.reply_to(self.hear(text))
        await self.play()
        return speech
