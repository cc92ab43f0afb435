"""Where a spoken turn ends. Each byte of "sound" here stands for a letter."""

import asyncio
from types import SimpleNamespace

from pipecat.frames.frames import (
    InputAudioRawFrame,
    ProposedUserStartedSpeakingFrame,
    ProposedUserStoppedSpeakingFrame,
    TranscriptionFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.workers.runner import WorkerRunner

from earguard.demo.voice.ears import Ears

from support.model_server import until

START, WORDS, STOP = ProposedUserStartedSpeakingFrame, TranscriptionFrame, ProposedUserStoppedSpeakingFrame


async def one_turn(*sounds, fails=False):
    """Each sound after the first begins while the pause before it is being transcribed."""
    later, frames, finals = list(sounds[1:]), [], []

    async def utter(sound):
        audio = InputAudioRawFrame(sound, 16000, 1)
        await worker.queue_frames([VADUserStartedSpeakingFrame(), audio, VADUserStoppedSpeakingFrame()])

    async def transcribe(sound, is_rough):
        if fails:
            raise RuntimeError
        if later:
            await utter(later.pop(0))
            await worker.flush_pipeline()
        return sound.decode().strip()

    ears = Ears(transcribe, SimpleNamespace(heard_so_far=lambda _: None, heard=finals.append))
    ears.add_event_handler("on_before_push_frame", lambda _, frame: frames.append(type(frame)))
    worker, runner = PipelineWorker(Pipeline([ears]), enable_rtvi=False), WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    running = asyncio.create_task(runner.run())
    await utter(sounds[0])
    await until(lambda: STOP in frames)
    await worker.cancel()
    await running
    return finals, [kind for kind in frames if kind in (START, WORDS, STOP)]


async def test_pauses_inside_a_number_do_not_split_it():
    assert await one_turn(b"4539", b"1488", b"0343") == (["453914880343"], [START, WORDS, STOP])


async def test_a_noise_ends_its_turn_with_no_transcript():
    assert await one_turn(b"  ") == ([""], [START, STOP])


async def test_a_failed_recognition_ends_its_turn_too():
    assert await one_turn(b"hi", fails=True) == ([""], [START, STOP])
