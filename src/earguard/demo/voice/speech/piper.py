"""Speech synthesis by Piper, which is GPL-3.0-or-later."""

import asyncio
import json
from collections.abc import AsyncGenerator, Mapping
from concurrent.futures import ThreadPoolExecutor

import onnxruntime  # type: ignore[import-untyped]
from pipecat.frames.frames import Frame, TTSAudioRawFrame
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from piper import PiperConfig, PiperVoice

from earguard.core.text.spoken_language import language_of
from earguard.upstream.embedded.download import HubModel, downloaded

VOICE_FILES = {
    "en": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "zh": "zh/zh_CN/huayan/medium/zh_CN-huayan-medium.onnx",
}
_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
# Pipecat gives a sentence up after this long, and a busy machine can need more than its default of 3.
_SYNTHESIS_TIMEOUT_S = 60
# eSpeak, which spells the words out for every voice, keeps global state.
_worker = ThreadPoolExecutor(1, thread_name_prefix="earguard-piper")


def load_voice(file: str) -> PiperVoice:
    """Downloads it if need be. Raises `DownloadError`."""
    folder = downloaded(HubModel("rhasspy/piper-voices", _REVISION, 63, (f"{file}.json", file)))
    name = file.rpartition("/")[2]
    options = onnxruntime.SessionOptions()
    # ONNX Runtime's default takes every core, and the sound being played would stutter.
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / name, options, providers=["CPUExecutionProvider"])
    return PiperVoice(session, PiperConfig.from_dict(json.loads((folder / f"{name}.json").read_bytes())))


async def synthesize(voice: PiperVoice, text: str) -> bytes:
    """16-bit sound, at the voice's own sample rate."""

    def speak() -> bytes:
        return b"".join(chunk.audio_int16_bytes for chunk in voice.synthesize(text))

    return await asyncio.get_running_loop().run_in_executor(_worker, speak)


class PiperService(TTSService):
    """Says each sentence in the voice of its language. Where there is none, the voice stays as it was."""

    def __init__(self, voices: Mapping[str, PiperVoice]) -> None:
        super().__init__(
            push_start_frame=True,
            push_stop_frames=True,
            stop_frame_timeout_s=_SYNTHESIS_TIMEOUT_S,
            settings=TTSSettings(model=None, voice=None, language=None),
        )
        self._voices, self._language = voices, "en"

    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Frame | None, None]:
        if (language := language_of(text, self._language)) in self._voices:
            self._language = language
        voice = self._voices[self._language]
        yield TTSAudioRawFrame(await synthesize(voice, text), voice.config.sample_rate, 1, context_id)
