"""`Guard`: the driver, with the two ways to ask it for a reply."""

import asyncio
from collections.abc import Sequence

from earguard.core.messages import ToolSpec
from earguard.core.turns.request import Request
from earguard.guard.attempt import Attempt
from earguard.guard.attempt.listener import Listener, Result
from earguard.guard.driver import Driver
from earguard.guard.session import Session
from earguard.guard.warm_up import warm_up
from earguard.upstream import Upstream


class Guard(Driver):
    """One policy, one model and one session store, shared by every call."""

    async def warm_up(self) -> None:
        """Build the word lists now, or the first caller waits a second for them."""
        await asyncio.to_thread(warm_up, self.policy)

    def session(
        self,
        session_id: str,
        *,
        system_prompt: str | None = None,
        tools: Sequence[ToolSpec] = (),
        speaker_id: str = "",
    ) -> Session:
        """A conversation whose history earguard keeps."""
        return Session(self, session_id, system_prompt, tuple(tools), speaker_id)

    async def answer(
        self,
        session_id: str | None,
        request: Request,
        listener: Listener,
        *,
        upstream: Upstream | None = None,
        filler: bool = True,
    ) -> Result:
        """Answer a history that someone else keeps. Cancelling this is a closed connection."""
        return await Attempt(self, session_id, request, listener, upstream, filler).run()
