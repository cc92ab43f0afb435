"""A real LiveKit session whose transcripts a test writes, and whose loudspeaker it can hold."""

import asyncio
import time

from livekit import rtc
from livekit.agents import Agent, AgentSession, function_tool, stt, tts
from livekit.agents.voice import io
from livekit.plugins import openai

from support.clinic import SYSTEM_PROMPT
from support.model_server import until

RATE = 16_000
Event = stt.SpeechEventType


def openai_llm(url, **options):
    return openai.LLM(model="any", base_url=url, api_key="unused", **options)


def function_tools(tools, run):
    """`run(name, arguments)` is the body of each."""

    def build(spec):
        async def tool(raw_arguments: dict[str, object]):
            return await run(spec["name"], raw_arguments)

        return function_tool(tool, raw_schema=spec)

    return [build(tool["function"]) for tool in tools]


class Ears(stt.STT):
    def __init__(self):
        super().__init__(
            capabilities=stt.STTCapabilities(streaming=True, interim_results=True, keyterms=True)
        )
        self.events = asyncio.Queue()

    async def _recognize_impl(self, *_, **__):
        raise NotImplementedError

    def stream(self, *, conn_options, **_):
        return _Hearing(stt=self, conn_options=conn_options)


class _Hearing(stt.RecognizeStream):
    async def _run(self):
        while True:
            self._event_ch.send_nowait(await self._stt.events.get())


class Microphone(io.AudioInput):
    async def __anext__(self):
        await asyncio.sleep(0.1)
        return rtc.AudioFrame.create(RATE, 1, RATE // 10)


class Voice(tts.TTS):
    """Gives each sentence a tenth of a second of audio, unless the sentence holds `fails_on`."""

    def __init__(self):
        super().__init__(capabilities=tts.TTSCapabilities(streaming=False), sample_rate=RATE, num_channels=1)
        self.sentences = []
        self.fails_on = None

    def synthesize(self, text, *, conn_options):
        return _Speaking(tts=self, input_text=text, conn_options=conn_options)


class _Speaking(tts.ChunkedStream):
    async def _run(self, emitter):
        if self._tts.fails_on and self._tts.fails_on in self.input_text:
            raise RuntimeError("the voice is down")
        self._tts.sentences.append(self.input_text.strip())
        emitter.initialize(request_id="voice", sample_rate=RATE, num_channels=1, mime_type="audio/pcm")
        emitter.push(b"\x10\x10" * (RATE // 10))


class Loudspeaker(io.AudioOutput):
    """A segment plays until `finish` is called."""

    def __init__(self):
        super().__init__(label="test", capabilities=io.AudioOutputCapabilities(pause=False))
        self.is_sounding = self.is_whole = False

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if not self.is_sounding:
            self.is_sounding = True
            self.on_playback_started(created_at=time.time())

    def flush(self):
        super().flush()
        self.is_whole = self.is_sounding

    def clear_buffer(self):
        self.finish(interrupted=True)

    def finish(self, interrupted=False):
        if self.is_sounding and (self.is_whole or interrupted):
            self.is_sounding = self.is_whole = False
            self.on_playback_finished(playback_position=0.1, interrupted=interrupted)


class Captions(io.TextOutput):
    def __init__(self, on_text):
        super().__init__(label="test", next_in_chain=None)
        self._on_text = on_text

    async def capture_text(self, text):
        self._on_text(text)

    def flush(self):
        pass


TURN_HANDLING = {
    "turn_detection": "stt",
    "interruption": {"mode": "vad", "resume_false_interruption": False},
    "endpointing": {"min_delay": 0},
}


class Bot:
    def __init__(self, llm, tools=(), agent=None, **options):
        self.ears, self.voice, self.speaker = Ears(), Voice(), Loudspeaker()
        self.agent = agent or Agent(instructions=SYSTEM_PROMPT, tools=list(tools))
        self.session = AgentSession(
            stt=self.ears,
            llm=llm,
            tts=self.voice,
            vad=None,
            turn_handling=TURN_HANDLING,
            aec_warmup_duration=None,
            session_close_transcript_timeout=0,
            **options,
        )
        self.spoken, self.speeches = "", []
        self.on_text = lambda text: None

    async def __aenter__(self):
        session = self.session
        session.input.audio, session.output.audio = Microphone(label="test"), self.speaker
        session.output.transcription = Captions(self._note)
        session.on("speech_created", lambda event: self.speeches.append(event.speech_handle))
        await session.start(self.agent, record=False)
        return self

    async def __aexit__(self, *_):
        await self.session.aclose()

    def _note(self, text):
        self.spoken += text
        self.on_text(text)

    async def send(self, kind, text=None):
        alternatives = [] if text is None else [stt.SpeechData(language="en", text=text, confidence=1)]
        self.ears.events.put_nowait(stt.SpeechEvent(kind, alternatives=alternatives))
        # A recogniser's events are never closer together than this.
        await asyncio.sleep(0.01)

    async def start_speaking(self):
        await self.send(Event.START_OF_SPEECH)

    async def interim(self, text):
        await self.send(Event.INTERIM_TRANSCRIPT, text)

    async def guess(self, text):
        await self.send(Event.PREFLIGHT_TRANSCRIPT, text)

    async def finish_speaking(self, text):
        await self.send(Event.FINAL_TRANSCRIPT, text)
        await self.send(Event.END_OF_SPEECH)

    async def hear(self, text):
        await self.start_speaking()
        await self.finish_speaking(text)

    async def prompt(self, **options):
        self.session.generate_reply(**options)

    async def barge_in(self):
        """With no voice activity detector, it is the caller's first words that interrupt."""
        speech = self.session.current_speech
        await self.start_speaking()
        await self.interim("uh")
        await until(lambda: speech.interrupted)

    async def reply_to(self, action):
        """Await `action`, and return the text of the next reply that has any. It hasn't played yet."""
        before = len(self.spoken)
        await action
        await until(lambda: len(self.spoken) > before and self.speaker.is_whole)
        return self.spoken[before:]

    async def play(self):
        def has_played():
            self.speaker.finish()
            return all(speech.done() for speech in self.speeches)

        await until(has_played)

    async def converse(self, text):
        speech = await self.reply_to(self.hear(text))
        await self.play()
        return speech
