"""The clinic's agent on each framework's own Realtime client. Each is given nothing of earguard but a URL."""

import asyncio
import json
from contextlib import asynccontextmanager

from support.clinic import SYSTEM_PROMPT, TOOLS
from support.model_server import until
from support.vendors.realtime_server import SILENCE

GREET = "Greet the caller."
RATE = 24_000


class App:
    """An opened app also has `greet()` and `speak(audio)`."""

    def __init__(self):
        self.audio, self.ran, self.errors = b"", [], []

    def hear(self, audio):
        self.audio += audio

    def run_tool(self, name, arguments):
        self.ran.append((name, dict(arguments)))
        return {"ok": True}

    async def played(self):
        """Let the framework finish with the reply that has just been heard."""


@asynccontextmanager
async def on_agents_sdk(url):
    from agents import FunctionTool
    from agents.realtime import RealtimeAgent, RealtimePlaybackTracker, RealtimeRunner

    app, tracker = App(), RealtimePlaybackTracker()

    def tool(spec):
        async def run(_context, arguments):
            return json.dumps(app.run_tool(spec["name"], json.loads(arguments)))

        return FunctionTool(spec["name"], "", spec["parameters"], run, strict_json_schema=False)

    async def listen():
        async for event in session:
            if event.type == "audio":
                app.hear(event.audio.data)
                tracker.on_play_bytes(event.item_id, event.content_index, event.audio.data)
            elif event.type == "error":
                app.errors.append(event.error)

    agent = RealtimeAgent(
        "clinic", instructions=SYSTEM_PROMPT, tools=[tool(each["function"]) for each in TOOLS]
    )
    config = {"url": f"ws{url[4:]}/realtime?model=any", "api_key": "unused", "playback_tracker": tracker}
    async with await RealtimeRunner(agent, config={"tracing_disabled": True}).run(
        model_config=config
    ) as session:
        listening = asyncio.create_task(listen())
        app.greet = lambda: session.send_message("Hello.")
        app.speak = lambda audio: session.send_audio(audio + SILENCE)
        app.played = lambda: until(lambda: not session.model._ongoing_response)
        yield app
        listening.cancel()


@asynccontextmanager
async def on_livekit(url):
    import aiohttp
    from livekit import rtc
    from livekit.agents import Agent, AgentSession
    from livekit.agents.voice import io
    from livekit.plugins.openai.realtime import RealtimeModel

    from support.apps.livekit_bot import Loudspeaker, function_tools

    app, heard = App(), asyncio.Queue()

    class Microphone(io.AudioInput):
        async def __anext__(self):
            audio = await heard.get()
            return rtc.AudioFrame(audio, RATE, 1, len(audio) // 2)

    class Speaker(Loudspeaker):
        async def capture_frame(self, frame):
            await super().capture_frame(frame)
            app.hear(frame.data.tobytes())

        def flush(self):
            super().flush()
            self.finish()

    async def run(name, arguments):
        return app.run_tool(name, arguments)

    async def greet():
        session.generate_reply(instructions=GREET)

    async with aiohttp.ClientSession() as http:
        llm = RealtimeModel(base_url=url, api_key="unused", http_session=http)
        session = AgentSession(
            llm=llm, vad=None, aec_warmup_duration=None, session_close_transcript_timeout=0
        )
        session.input.audio, session.output.audio = Microphone(label="test"), Speaker()
        session.on("error", lambda event: app.errors.append(event.error))
        await session.start(Agent(instructions=SYSTEM_PROMPT, tools=function_tools(TOOLS, run)), record=False)
        app.greet, app.speak = greet, lambda audio: heard.put(audio + 2 * SILENCE)
        app.played = lambda: until(lambda: session.current_speech is None)
        try:
            yield app
        finally:
            await session.aclose()


@asynccontextmanager
async def on_pipecat(url):
    from pipecat.frames import frames
    from pipecat.pipeline.pipeline import Pipeline
    from pipecat.pipeline.worker import PipelineWorker
    from pipecat.processors.aggregators.llm_context import LLMContext
    from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
    from pipecat.services.openai.realtime.llm import OpenAIRealtimeLLMService as Service
    from pipecat.workers.runner import WorkerRunner

    from support.apps.pipecat_bot import Loudspeaker, schemas

    app, speaker, started = App(), Loudspeaker(), asyncio.Event()

    async def run(call):
        await call.result_callback(app.run_tool(call.function_name, call.arguments))

    def note(_, frame):
        if isinstance(frame, frames.TTSAudioRawFrame):
            app.hear(frame.audio)

    async def played():
        await until(lambda: not llm._response_active and llm._current_audio_response is None)

    settings = Service.Settings(system_instruction=SYSTEM_PROMPT)
    llm = Service(base_url=f"ws{url[4:]}/realtime", api_key="unused", settings=settings)
    llm.register_function(None, run)
    user, assistant = LLMContextAggregatorPair(
        LLMContext([{"role": "user", "content": "Hello."}], schemas(TOOLS))
    )
    speaker.playing.set()
    speaker.add_event_handler("on_before_process_frame", note)
    worker = PipelineWorker(Pipeline([user, llm, speaker, assistant]))
    worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
    worker.add_event_handler("on_pipeline_error", lambda _, frame: app.errors.append(frame.error))
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    await until(started.is_set)
    app.greet, app.played = lambda: worker.queue_frame(frames.LLMRunFrame()), played
    app.speak = lambda audio: worker.queue_frame(frames.InputAudioRawFrame(audio + SILENCE, RATE, 1))
    try:
        yield app
    finally:
        await worker.cancel()
        await running


APPS = {"agents": on_agents_sdk, "livekit": on_livekit, "pipecat": on_pipecat}
