"""One browser's call: its pipeline, the clinic's tools, and what the page asks for."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import InterruptionFrame, LLMMessagesAppendFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.services.llm_service import FunctionCallParams
from pipecat.transports.base_transport import TransportParams
from pipecat.transports.smallwebrtc.transport import SmallWebRTCTransport
from pipecat.turns.user_start import ExternalUserTurnStartStrategy
from pipecat.turns.user_stop import ExternalUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from earguard.adapters.pipecat import GuardModelService, protect
from earguard.adapters.pipecat.model import schema_of
from earguard.core.envelope import ToolCall
from earguard.core.text.spoken_language import language_of
from earguard.demo import clinic
from earguard.demo.desk import Desk
from earguard.demo.voice.commands import Card, Choose, Command, Offer, ReadOut, Room, Say
from earguard.demo.voice.ears import PAUSE_S, Ears
from earguard.demo.voice.replies import PlaybackDisplay, ReplyDisplay
from earguard.demo.voice.speech.log_mel import SAMPLE_RATE
from earguard.demo.voice.speech.models import SpeechModels
from earguard.demo.voice.speech.piper import PiperService
from earguard.demo.voice.transcript import Transcript
from earguard.demo.voice.webrtc import answer_offer, loopback_connection
from earguard.guard import Guard

# Pipecat's default of 0.2 s can miss a short "yes".
_SPEECH_START_S = 0.12


class VoiceCall:
    def __init__(self, guard: Guard, models: SpeechModels) -> None:
        self._models, self._desk, self._connection = models, Desk(), loopback_connection()
        self._page_language = "en"
        llm = GuardModelService(clinic.PROMPT)
        for tool in clinic.TOOLS:
            llm.register_function(tool["function"]["name"], self._run_tool)
        self._call = protect(llm, guard)
        self.id, self.transcript = self._call.id, Transcript(self._call)
        self._worker = PipelineWorker(
            self._pipeline(llm),
            params=PipelineParams(audio_in_sample_rate=SAMPLE_RATE),
            enable_rtvi=False,
            idle_timeout_secs=None,
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        started = asyncio.Event()
        self._worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(self._worker)
        pipeline = asyncio.create_task(runner.run())
        try:
            await started.wait()
            yield
        finally:
            await self._worker.cancel()
            await pipeline
            await self._connection.disconnect()  # type: ignore[no-untyped-call]

    async def obey(self, command: Command) -> None:
        """Raises `ValueError` for a command that makes no sense."""
        match command:
            case Offer(sdp):
                self.transcript.send("answer", sdp=await answer_offer(self._connection, sdp))
            case Say(text):
                # A reply that is still on its way can finish during this wait. These words came before it.
                await self._call.caller_is_speaking(True)
                await self._stop_speaking()
                await self._call.caller_is_speaking(False)
                self.transcript.heard(text)
                await self._answer(text)
            case Choose(mode, language):
                self._page_language = language
                await self._call.steer(mode=mode)
            case Room(message):
                self._call.next_turn(room_messages=[message])
                self.transcript.send("room", text=self._call.caption(message.text))
            case Card(profile):
                await self._call.steer(profile=profile)
            case ReadOut(turn_id):
                await self._read_out(turn_id)

    def _pipeline(self, llm: GuardModelService) -> Pipeline:
        params = TransportParams(audio_in_enabled=True, audio_out_enabled=True, audio_out_end_silence_secs=0)
        transport = SmallWebRTCTransport(self._connection, params)
        detector = SileroVADAnalyzer(params=VADParams(start_secs=_SPEECH_START_S, stop_secs=PAUSE_S))
        # `Ears` decides where a turn ends, even one with no words in it.
        strategies = UserTurnStrategies(
            [ExternalUserTurnStartStrategy()], [ExternalUserTurnStopStrategy(wait_for_transcript=False)]
        )
        caller, clinic_side = LLMContextAggregatorPair(
            LLMContext(tools=[schema_of(tool) for tool in clinic.TOOLS]),
            user_params=LLMUserAggregatorParams(user_turn_strategies=strategies, empty_user_turn=None),
        )
        listening = [VADProcessor(vad_analyzer=detector), Ears(self._transcribe, self.transcript)]
        speaking = [ReplyDisplay(self.transcript, self._can_speak), PiperService(self._models.voices)]
        playing = [transport.output(), PlaybackDisplay(self.transcript)]
        return Pipeline([transport.input(), *listening, caller, llm, *speaking, *playing, clinic_side])

    async def _transcribe(self, sound: bytes, is_rough: bool) -> str:
        return await self._models.whisper.transcribe(sound, self._page_language, is_rough=is_rough)

    def _can_speak(self, text: str) -> bool:
        has_voice = language_of(text, self.transcript.language) in self._models.voices
        return has_voice and self._connection.is_connected()

    async def _read_out(self, turn_id: str) -> None:
        if (words := self.transcript.words_by_turn.get(turn_id)) is None:
            raise ValueError("this call has no such turn")
        if turn_id == self._call.turn_id:
            self.transcript.take_words(words)
            await self._call.redo("read_aloud")
        else:
            await self._stop_speaking()
            self.transcript.take_words(words)
            self._call.next_turn(mode="read_aloud")
            await self._answer(words)

    async def _stop_speaking(self) -> None:
        await self._worker.queue_frame(InterruptionFrame())
        await self._worker.flush_pipeline()

    async def _answer(self, text: str) -> None:
        await self._worker.queue_frame(LLMMessagesAppendFrame([{"role": "user", "content": text}], True))

    async def _run_tool(self, params: FunctionCallParams) -> None:
        name = params.function_name
        result = json.loads(self._desk.run(ToolCall(params.tool_call_id, name, json.dumps(params.arguments))))
        self.transcript.send("ran", turn_id=self._call.turn_id, tool=name, has_failed="error" in result)
        await params.result_callback(result)
