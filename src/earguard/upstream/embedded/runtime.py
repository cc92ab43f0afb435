"""SmolLM2 on CTranslate2. Everything here blocks, and needs the `embedded` extra."""

import threading
import weakref
from collections.abc import Callable
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from earguard.core.turns.prompt import Prompt
from earguard.upstream import UpstreamError
from earguard.upstream.embedded.chat import END, START, chat_tokens, without_json
from earguard.upstream.embedded.convert import convert_llama
from earguard.upstream.embedded.download import DownloadError, HubModel, converted

SMOLLM2 = HubModel("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", 270)
# The model takes 8,192, but reading a prompt can't be cancelled, and its cost grows with the square.
CONTEXT_TOKENS = 2048


class Runtime:
    def __init__(self) -> None:
        try:
            folder = converted(SMOLLM2, convert_llama)
        except DownloadError as error:
            raise DownloadError(f"{error} Or name a model with --upstream.") from error
        try:
            # One thread leaves the other cores to the event loop and to speech.
            self._generator = ctranslate2.Generator(str(folder), intra_threads=1)
            self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        except (OSError, RuntimeError, ValueError) as error:
            raise UpstreamError(f"The embedded model won't load ({error}); delete {folder}") from error

    def generate(self, prompt: Prompt, max_tokens: int, emit: Callable[[str], bool]) -> dict[str, object]:
        """Pass each piece of the reply to `emit` until it returns False. Returns the usage."""
        max_tokens = min(max_tokens, CONTEXT_TOKENS // 4)
        messages = prompt.messages if prompt.json_turn_id is None else without_json(prompt.messages)
        tokens = chat_tokens(self._tokenizer, messages, CONTEXT_TOKENS - max_tokens)
        decoder = self._tokenizer.decode_stream(skip_special_tokens=True)

        def should_stop(step: Any) -> bool:
            # The decoder holds back the bytes of an unfinished character.
            return not emit(decoder.step(step.token_id) or "")

        released = threading.Event()
        weakref.finalize(should_stop, released.set)
        (result,) = self._generator.generate_batch(
            [tokens],
            max_length=max_tokens,
            end_token=[END, START],
            repetition_penalty=1.1,
            include_prompt_in_result=False,
            callback=should_stop,
        )
        # CTranslate2's thread drops the callback a moment later, and aborts the process if Python is exiting.
        del should_stop
        released.wait(timeout=1)
        written = len(result.sequences_ids[0])
        return {
            "prompt_tokens": len(tokens),
            "completion_tokens": written,
            "total_tokens": len(tokens) + written,
        }
