"""Shows each reply on the page as it leaves the gate, and when it has played."""

from collections.abc import Callable
from typing import Protocol

from pipecat.frames.frames import (
    Frame,
    InterruptionFrame,
    LLMFullResponseEndFrame,
    LLMTextFrame,
    TTSSpeakFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from earguard.adapters.pipecat.output import ReplyEndFrame, ReplyStartFrame


class Viewer(Protocol):
    def reply_began(self, turn_id: str) -> None: ...

    def replied(self, turn_id: str, text: str, is_spoken: bool) -> None: ...

    def played(self, turn_id: str) -> None: ...

    def silenced(self) -> None: ...


class ReplyDisplay(FrameProcessor):
    """Stands before speech synthesis. A reply that can't be spoken counts as heard once it is shown."""

    def __init__(self, viewer: Viewer, can_speak: Callable[[str], bool]) -> None:
        super().__init__()
        self._viewer, self._can_speak = viewer, can_speak
        self._turn_id, self._is_spoken = "", True

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, TTSSpeakFrame) and not self._can_speak(frame.text):
            return
        if isinstance(frame, ReplyStartFrame):
            self._turn_id, self._is_spoken = frame.reply.turn_id, True
            self._viewer.reply_began(self._turn_id)
        elif isinstance(frame, LLMTextFrame):
            self._is_spoken = self._is_spoken and self._can_speak(frame.text)
            frame.skip_tts = not self._is_spoken
            self._viewer.replied(self._turn_id, frame.text, self._is_spoken)
        elif isinstance(frame, LLMFullResponseEndFrame):
            # Only then does Pipecat pass the last unspoken sentence on to the history.
            frame.skip_tts = not self._is_spoken
        elif isinstance(frame, ReplyEndFrame):
            frame.is_text_only = not self._is_spoken
        elif isinstance(frame, InterruptionFrame):
            self._viewer.silenced()
        await self.push_frame(frame, direction)


class PlaybackDisplay(FrameProcessor):
    """Stands after the output transport, which passes a reply's end on once its sound has played."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer = viewer

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, ReplyEndFrame):
            self._viewer.played(frame.reply.turn_id)
        await self.push_frame(frame, direction)
