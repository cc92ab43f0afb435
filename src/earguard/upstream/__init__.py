"""The models that earguard stands in front of."""

from collections.abc import AsyncGenerator
from typing import Protocol

from earguard.core.envelope import ToolCall
from earguard.core.private import Private
from earguard.core.replies import Reason
from earguard.core.turns.prompt import Prompt


class Delta(Private, frozen=True, gc=False):
    """Whatever arrived in one read. An empty one is a sign of life; tool calls come whole, at the end."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: dict[str, object] | None = None
    # What an upstream needs in later requests. The session saves it, for whichever replica asks next.
    bookmark: str = ""
    # Why the provider ended the reply before the model had finished it.
    cut: Reason | None = None
    # The connection is open, but nothing shows that the model is working, so the deadline stays.
    is_idle: bool = False


IDLE = Delta(is_idle=True)


class UpstreamError(Exception):
    """The model failed. The message goes to the operator's log, so it never quotes a prompt or a reply."""


class Upstream(Protocol):
    def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        """Yield the reply. Closing or cancelling the generator stops the model."""

    async def close(self) -> None: ...
