"""The caller's sound into turns: one final transcript each, and interim text on the way."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol

from pipecat.frames.frames import (
    Frame,
    InputAudioRawFrame,
    ProposedUserStartedSpeakingFrame,
    ProposedUserStoppedSpeakingFrame,
    TranscriptionFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.utils.time import time_now_iso8601

from earguard.demo.voice.speech.log_mel import SAMPLE_RATE, WINDOW_SAMPLES

# Recognition starts after this much quiet, but people pause for longer inside a card number.
PAUSE_S = 0.5
END_OF_TURN_S = 1.2
_INTERIM_EVERY_S = 1.5
# A second: speech is detected a moment after it begins.
_LEAD_IN_BYTES = 2 * SAMPLE_RATE
_MOST_BYTES_FOR_INTERIM = 2 * WINDOW_SAMPLES


class Hearer(Protocol):
    def heard_so_far(self, text: str) -> None: ...

    def heard(self, text: str) -> None:
        """The turn is over. `text` is "" if it was only a noise."""


class Ears(FrameProcessor):
    """Follows a `VADProcessor`. Interim text goes to the hearer alone, so it can never start a reply."""

    def __init__(self, transcribe: Callable[[bytes, bool], Awaitable[str]], hearer: Hearer) -> None:
        """`transcribe` is told whether a rough transcript will do."""
        super().__init__()
        self._transcribe, self._hearer = transcribe, hearer
        self._sound = bytearray()
        self._speaking, self._quiet = asyncio.Event(), asyncio.Event()
        self._quiet_since = 0.0
        self._times_started = 0
        self._turn: asyncio.Task[None] | None = None

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, InputAudioRawFrame):
            self._sound += frame.audio
            if self._turn is None:
                del self._sound[:-_LEAD_IN_BYTES]
        elif isinstance(frame, VADUserStartedSpeakingFrame):
            self._times_started += 1
            self._quiet.clear()
            self._speaking.set()
            self._turn = self._turn or self.create_task(self._follow_turn())
        elif isinstance(frame, VADUserStoppedSpeakingFrame):
            self._quiet_since = asyncio.get_running_loop().time() - PAUSE_S
            self._speaking.clear()
            self._quiet.set()
        else:
            await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        if self._turn:
            await self.cancel_task(self._turn)
        await super().cleanup()  # type: ignore[no-untyped-call]

    async def _follow_turn(self) -> None:
        await self.push_frame(ProposedUserStartedSpeakingFrame())
        self._hearer.heard_so_far("")
        text = ""
        try:
            text = await self._final_text()
        except Exception as error:
            await self.push_error(f"Speech recognition failed ({type(error).__name__})")
        self._turn = None
        self._hearer.heard(text)
        if text:
            await self.push_frame(TranscriptionFrame(text, "", time_now_iso8601(), finalized=True))
        await self.push_frame(ProposedUserStoppedSpeakingFrame())

    async def _final_text(self) -> str:
        while True:
            await _wait(self._quiet, _INTERIM_EVERY_S)
            is_pause, times_started = self._quiet.is_set(), self._times_started
            if not is_pause and len(self._sound) > _MOST_BYTES_FOR_INTERIM:
                continue
            text = await self._transcribe(bytes(self._sound), not is_pause)
            self._hearer.heard_so_far(text)
            if is_pause:
                quiet_for = asyncio.get_running_loop().time() - self._quiet_since
                await _wait(self._speaking, END_OF_TURN_S - quiet_for)
                if self._times_started == times_started:
                    return text


async def _wait(event: asyncio.Event, timeout_s: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout_s):
            await event.wait()
