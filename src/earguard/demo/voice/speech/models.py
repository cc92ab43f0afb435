"""The speech models, which every call shares."""

import sys
from typing import NamedTuple

from piper import PiperVoice

from earguard.demo.voice.speech.piper import VOICE_FILES, load_voice
from earguard.demo.voice.speech.whisper import Whisper
from earguard.upstream.embedded.download import DownloadError


class SpeechModels(NamedTuple):
    whisper: Whisper
    voices: dict[str, PiperVoice]


def load_speech_models() -> SpeechModels:
    """Downloads what is missing. Raises `UpstreamError`."""
    models = SpeechModels(Whisper(), {"en": load_voice(VOICE_FILES["en"])})
    try:
        models.voices["zh"] = load_voice(VOICE_FILES["zh"])
    except DownloadError:
        print("The Mandarin voice couldn't be fetched, so Chinese replies are text only.", file=sys.stderr)
    return models
