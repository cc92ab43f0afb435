"""A small local model, for trying earguard without an account. It can't call tools."""

import asyncio
import json
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from typing import TYPE_CHECKING

from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta, UpstreamError

if TYPE_CHECKING:
    from earguard.upstream.embedded.runtime import Runtime

_DEFAULT_MAX_TOKENS = 128
_SIGN_OF_LIFE_S = 0.25


class EmbeddedModel:
    """SmolLM2-135M-Instruct on one CPU thread. It decodes greedily, and answers one request at a time."""

    def __init__(self) -> None:
        self._runtime: Runtime | None = None
        self._loading = threading.Lock()
        self._closed = threading.Event()
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="earguard-model")

    def load(self) -> None:
        """Get ready now rather than on first use, downloading if need be. Blocks; raises `UpstreamError`."""
        self._loaded()

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        # A model this small can't keep to the JSON contract, so the JSON is written around its speech.
        as_json = prompt.json_turn_id is not None
        opening = f'{{"turn_id": {json.dumps(prompt.json_turn_id)}, "action": "speak", "speech": "'
        async with aclosing(self._speech(prompt)) as deltas:
            async for delta in deltas:
                if as_json and delta.text:
                    yield Delta(opening + json.dumps(delta.text, ensure_ascii=False)[1:-1])
                    opening = ""
                else:
                    yield delta
        if as_json:
            yield Delta(opening + '"}')

    async def close(self) -> None:
        self._closed.set()
        await asyncio.to_thread(self._worker.shutdown)
        self._runtime = None

    async def _speech(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        if self._closed.is_set():
            raise UpstreamError("The embedded model has been closed")
        loop = asyncio.get_running_loop()
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        abandoned = threading.Event()

        def emit(text: str) -> bool:
            wanted = not (abandoned.is_set() or self._closed.is_set())
            if wanted:
                loop.call_soon_threadsafe(pieces.put_nowait, text)
            return wanted

        job = loop.run_in_executor(self._worker, self._generate, prompt, emit)
        job.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (text := await _next_or_empty(pieces)) is not None:
                yield Delta(text)
            usage = job.result()
            if self._closed.is_set():
                raise UpstreamError("The embedded model was closed before it finished")
            yield Delta(usage=usage)
        finally:
            abandoned.set()
            job.cancel()

    def _generate(self, prompt: Prompt, emit: Callable[[str], bool]) -> dict[str, object] | None:
        max_tokens = _max_tokens(prompt)
        runtime = self._loaded()
        # Reading the prompt can't be stopped, so first ask whether anyone is still waiting.
        return runtime.generate(prompt, max_tokens, emit) if emit("") else None

    def _loaded(self) -> "Runtime":
        with self._loading:
            if self._runtime is None:
                try:
                    from earguard.upstream.embedded.runtime import Runtime
                except ModuleNotFoundError as error:
                    raise UpstreamError(
                        f"The embedded model needs {error.name}. Install earguard with its extra, "
                        "as 'earguard[embedded]', or name a model with --upstream."
                    ) from error
                self._runtime = Runtime()
            return self._runtime


async def _next_or_empty(pieces: asyncio.Queue[str | None]) -> str | None:
    """Loading, waiting in line and reading a long prompt are slow, but none is a time-out."""
    try:
        async with asyncio.timeout(_SIGN_OF_LIFE_S):
            return await pieces.get()
    except TimeoutError:
        return ""


def _max_tokens(prompt: Prompt) -> int:
    for name in ("max_completion_tokens", "max_tokens"):
        if (limit := prompt.options.get(name)) is not None:
            if type(limit) is not int or limit < 1:
                raise UpstreamError(f"{name} must be a whole number, at least 1")
            return limit
    return _DEFAULT_MAX_TOKENS
