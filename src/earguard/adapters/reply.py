"""One reply on its way from the guard to a framework."""

import asyncio
from abc import ABC, abstractmethod

from earguard.core.envelope import ToolCall
from earguard.guard.attempt import Attempt


class FrameworkReply(ABC):
    """The guard's `Listener`. An adapter says how text and calls enter its framework."""

    def __init__(self, fillers: frozenset[str]) -> None:
        self.turn_id = ""
        self.speech = ""
        self.is_cut_off = False
        self.routed = asyncio.Event()
        self.attempt: Attempt | None = None
        self._fillers = fillers

    @property
    def may_speak(self) -> bool:
        """For words that have waited in a queue."""
        return not (self.is_cut_off or (self.attempt and self.attempt.muted))

    def cut_off(self) -> None:
        """Doesn't wait for the session store, so that no word or call can follow a barge-in."""
        self.is_cut_off = True
        if self.attempt:
            self.attempt.mute()

    async def begin(self, turn_id: str) -> None:
        self.turn_id = turn_id
        self.routed.set()

    async def say(self, text: str) -> None:
        if self.is_cut_off:
            return
        if not self.speech and text in self._fillers:
            self.speak_at_once(text)
        else:
            self.speech += text
            self.speak(text)

    @abstractmethod
    def speak(self, text: str) -> None: ...

    @abstractmethod
    def speak_at_once(self, text: str) -> None:
        """Speech synthesis holds a sentence until the next begins, and a filler has no next."""

    @abstractmethod
    async def call(self, calls: tuple[ToolCall, ...]) -> None: ...

    @abstractmethod
    async def is_certain(self) -> bool:
        """Wait until calls could start. False if the caller's words changed meanwhile."""

    def expect_calls(self) -> None:  # noqa: B027
        """Calls with side effects follow at once, and the framework must not drop them."""
