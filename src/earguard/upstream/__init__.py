"""The models that earguard stands in front of."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable
from typing import Protocol

from earguard.core.envelope import ToolCall
from earguard.core.private import Private
from earguard.core.prompt import Prompt


class Delta(Private, frozen=True, gc=False):
    """Whatever arrived in one read. An empty one is a sign of life; tool calls come whole, at the end."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: dict[str, object] | None = None
    # From an upstream that keeps its own history. The session saves it, for whichever replica asks next.
    bookmark: str = ""


class UpstreamError(Exception):
    """The model failed. The message goes to the operator's log, so it never quotes a prompt or a reply."""


class Upstream(Protocol):
    def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        """Yield the reply. Closing or cancelling the generator stops the model."""

    async def close(self) -> None: ...


class EagerUpstream(ABC):
    """An `Upstream` that can hand over each delta without waking the task that reads its stream."""

    @abstractmethod
    def stream(
        self, prompt: Prompt, take: Callable[[Delta], bool] | None = None
    ) -> AsyncGenerator[Delta, None]:
        """Deltas may go to `take` instead. Once it returns False, an empty one is yielded."""
