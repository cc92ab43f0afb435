"""Which of the agent's conversations belongs to which session."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from earguard.core.envelope import Task, ToolCall
from earguard.core.prompt import Prompt


@dataclass(repr=False)
class Conversation:
    kept: bool
    # "" until the agent has named it.
    id: str = ""
    # Agents keep memories by user too, so every conversation has its own.
    user: str = field(default_factory=lambda: f"earguard-{secrets.token_hex(12)}")
    # Held until a reply has ended or been stopped: a conversation runs one reply at a time.
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)
    # The reply that waits for the results of these calls.
    paused_reply: str = ""
    awaited: tuple[ToolCall, ...] = ()
    used_at: float = 0


class Conversations:
    """The conversation that has been idle longest goes first."""

    def __init__(
        self, most: int = 10_000, idle_s: float = 1800, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._idle_s, self._clock = most, idle_s, clock
        self._by_session: OrderedDict[tuple[str, str], Conversation] = OrderedDict()

    def of(self, prompt: Prompt) -> Conversation:
        if not prompt.session_id or prompt.task is not Task.DIALOGUE:
            return Conversation(kept=False)
        # With the epoch, whoever next uses the id of a session that ended starts afresh.
        now, known, session = self._clock(), self._by_session, (prompt.session_id, prompt.epoch)
        while known and now - next(iter(known.values())).used_at > self._idle_s:
            known.popitem(last=False)
        known[session] = conversation = known.pop(session, None) or Conversation(kept=True)
        conversation.used_at = now
        if len(known) > self._most:
            known.popitem(last=False)
        return conversation
