"""Speech recognition in English and Mandarin, by Whisper on CTranslate2."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from earguard.demo.voice.speech.log_mel import SAMPLE_RATE, WINDOW_SAMPLES, log_mel
from earguard.demo.voice.speech.whisper_weights import convert_whisper
from earguard.upstream.embedded.download import HubModel, converted

WHISPER_BASE = HubModel("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", 290)

# Whisper continues in the style of what it takes to have been said before: here, in simplified characters.
_STYLE = {"en": "", "zh": "以下是普通话的句子。"}
# Whisper doubts that a string of digits is speech, so the usual limit of 0.6 loses card numbers.
_MOST_DOUBT = 0.9
# A word or two says little about its language, so the page's language counts this many times over.
_EXPECTED_LANGUAGE_WEIGHT = 10
# More than anyone says. It ends the loops that Whisper can fall into.
_TOKENS_PER_S = 12
_ROUGH_PADDING = 5 * SAMPLE_RATE


class Whisper:
    def __init__(self) -> None:
        folder = converted(WHISPER_BASE, convert_whisper)
        self._model = ctranslate2.models.Whisper(str(folder), intra_threads=1)
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="earguard-whisper")

    async def transcribe(self, pcm: bytes, expected_language: str, *, is_rough: bool = False) -> str:
        """The words in 16-bit sound at 16 kHz, or "" where there are none."""
        samples, loop = np.frombuffer(pcm, np.int16), asyncio.get_running_loop()
        read = partial(self._read, expected_language=expected_language, is_rough=is_rough)
        windows = (samples[at : at + WINDOW_SAMPLES] for at in range(0, len(samples), WINDOW_SAMPLES))
        texts = [await loop.run_in_executor(self._worker, read, window) for window in windows]
        return "".join(texts).strip()

    def _read(self, samples: NDArray[np.int16], expected_language: str, is_rough: bool) -> str:
        # Whisper was trained on whole windows. A shorter one is quicker, and less accurate.
        length = min(len(samples) + _ROUGH_PADDING, WINDOW_SAMPLES) if is_rough else WINDOW_SAMPLES
        encoded = self._model.encode(ctranslate2.StorageView.from_array(log_mel(samples, length)[None]))
        odds = dict(self._model.detect_language(encoded)[0])
        odds[f"<|{expected_language}|>"] *= _EXPECTED_LANGUAGE_WEIGHT
        prompt = self._prompt(max(_STYLE, key=lambda code: odds[f"<|{code}|>"]))
        most_tokens = _TOKENS_PER_S * (1 + len(samples) // SAMPLE_RATE)
        (result,) = self._model.generate(
            encoded,
            [prompt],
            beam_size=1,
            # CTranslate2 writes at most half of this.
            max_length=min(448, 2 * most_tokens + len(prompt)),
            return_no_speech_prob=True,
        )
        if result.no_speech_prob > _MOST_DOUBT:
            return ""
        return str(self._tokenizer.decode(result.sequences_ids[0]))

    def _prompt(self, language: str) -> list[str]:
        style = self._tokenizer.tokenize(_STYLE[language], add_special_tokens=False)
        before = ["<|startofprev|>", *style] if style else []
        return [*before, "<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
