"""Where the caller's turn stands, as Pipecat's system frames tell it."""

import asyncio

from pipecat.frames.frames import (
    Frame,
    InterruptionFrame,
    UserStartedSpeakingFrame,
    UserStoppedSpeakingFrame,
    UserTurnResponseCancelFrame,
)


class CallerTurn:
    """System frames overtake a queued context, so order is read from frame ids, which only grow."""

    def __init__(self) -> None:
        self._started_id = self._stopped_id = self._withdrawn_id = -1
        self._changed = asyncio.Condition()

    async def note(self, frame: Frame) -> None:
        if isinstance(frame, UserStartedSpeakingFrame):
            self._started_id = frame.id
        elif isinstance(frame, UserStoppedSpeakingFrame):
            self._stopped_id = frame.id
        elif isinstance(frame, UserTurnResponseCancelFrame | InterruptionFrame):
            self._withdrawn_id = frame.id
        else:
            return
        async with self._changed:
            self._changed.notify_all()

    async def confirms(self, speculation: Frame) -> bool:
        async with self._changed:
            await self._changed.wait_for(lambda: max(self._stopped_id, self._withdrawn_id) > speculation.id)
        return self._withdrawn_id < speculation.id

    async def has_ended(self) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self._stopped_id >= self._started_id)
