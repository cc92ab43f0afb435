"""Asking the model early, for words that the framework hasn't yet confirmed."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta, Upstream


class HeadStart:
    """Starts on a guessed prompt. The reply is used only if the real turn's prompt turns out the same."""

    def __init__(self, model: Upstream, guess: Prompt) -> None:
        self._model = model
        self._guess: Prompt | None = guess
        self._deltas: asyncio.Queue[Delta | Exception | None] = asyncio.Queue()
        self._fetching = asyncio.create_task(self._fetch(guess))

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        guess, self._guess = self._guess, None
        if guess and (guess.messages, guess.tools) == (prompt.messages, prompt.tools):
            stream = self._replay()
        else:
            await self.close()
            stream = self._model.stream(prompt)
        async with aclosing(stream):
            async for delta in stream:
                yield delta

    async def close(self) -> None:
        self._fetching.cancel()
        await asyncio.wait([self._fetching])

    async def _fetch(self, prompt: Prompt) -> None:
        try:
            async with aclosing(self._model.stream(prompt)) as stream:
                async for delta in stream:
                    self._deltas.put_nowait(delta)
        except Exception as error:
            self._deltas.put_nowait(error)
        self._deltas.put_nowait(None)

    async def _replay(self) -> AsyncGenerator[Delta, None]:
        try:
            while (delta := await self._deltas.get()) is not None:
                if isinstance(delta, Exception):
                    raise delta
                yield delta
        finally:
            self._fetching.cancel()
