# /// script
# requires-python = ">=3.11"
# dependencies = ["av>=11,<17", "faster-whisper>=1.2,<2", "piper-tts>=1.8,<2", "safetensors>=0.4,<1"]
# ///
"""Make real recogniser output: Piper speaks each sentence, and Whisper and wav2vec2 transcribe it.

    uv run benchmarks/personal_data/transcribe.py FOLDER [--sentences N] [--other-patterns]

Sentences go by turns to `asr_tuning.jsonl` and `asr_held_out.jsonl`. Piper adds noise, so no two runs agree.
"""

import argparse
import io
import json
import random
import tempfile
import wave
from itertools import islice
from pathlib import Path

import onnxruntime
from faster_whisper import decode_audio
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice
from recognisers import Array, wav2vec2, whisper
from sentences import CARRIERS, OTHER_CARRIERS, sentences

# The last is six times slower than the others, so it speaks less often.
VOICES = {"en_US-ljspeech-medium": 4, "en_US-john-medium": 4, "en_GB-cori-high": 1}


def load_voice(name: str) -> PiperVoice:
    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", path + suffix) for suffix in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options),
        config=PiperConfig.from_dict(json.loads(Path(config).read_bytes())),
    )


def speak(voice: PiperVoice, text: str) -> Array:
    recording = io.BytesIO()
    with wave.open(recording, "wb") as file:
        voice.synthesize_wav(text, file)
    return decode_audio(io.BytesIO(recording.getvalue()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--other-patterns", action="store_true", help="write only asr_other_patterns.jsonl")
    arguments = parser.parse_args()
    voices = {name: load_voice(name) for name in VOICES}
    with tempfile.TemporaryDirectory() as models:
        whispers = {f"whisper-{size}": whisper(size, Path(models, size)) for size in ("base", "tiny")}
    recognisers = {**whispers, "wav2vec2-base-960h": wav2vec2()}
    rng = random.Random(3)
    carriers = OTHER_CARRIERS if arguments.other_patterns else CARRIERS
    for index, sentence in enumerate(islice(sentences(rng, carriers), arguments.sentences)):
        (voice,) = rng.choices(list(VOICES), list(VOICES.values()))
        audio = speak(voices[voice], sentence.said)
        part = "other_patterns" if arguments.other_patterns else "held_out" if index % 2 else "tuning"
        path = arguments.folder / f"asr_{part}.jsonl"
        for name in (rng.choice(list(whispers)), "wav2vec2-base-960h"):
            row = {"text": recognisers[name](audio), "asr": name, "voice": voice, **sentence._asdict()}
            with path.open("a", encoding="utf-8") as file:
                print(json.dumps(row, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
