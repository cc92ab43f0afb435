"""Which of the agent's conversations belongs to which session."""

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from earguard.core.envelope import Task, ToolCall
from earguard.core.private import Private
from earguard.core.turns.prompt import Prompt


class _Bookmark(Private, frozen=True):
    id: str
    user: str
    paused_reply: str
    awaited: tuple[ToolCall, ...]
    # So that no two replies leave the same bookmark.
    reply_id: str


@dataclass(repr=False)
class HostedConversation:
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
    # The last bookmarks that this process was given, and gave. It knows at least as much as they do.
    taken: str = ""
    given: str = ""

    def give_bookmark(self, reply_id: str) -> str:
        if self.kept and self.id:
            place = _Bookmark(self.id, self.user, self.paused_reply, self.awaited, reply_id)
            self.given = msgspec.json.encode(place).decode()
        return self.given

    def catch_up(self, bookmark: str) -> None:
        """Go on from where another replica left off."""
        if self.kept and bookmark not in ("", self.taken, self.given):
            # A session that began with another kind of upstream has another kind of bookmark.
            with suppress(msgspec.ValidationError):
                place = msgspec.json.decode(bookmark, type=_Bookmark)
                self.id, self.user = place.id, place.user
                self.paused_reply, self.awaited = place.paused_reply, place.awaited
        self.taken = bookmark


class Conversations:
    """The conversation that has been idle longest goes first."""

    def __init__(
        self, most: int = 10_000, idle_s: float = 1800, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._idle_s, self._clock = most, idle_s, clock
        self._by_session: OrderedDict[tuple[str, str], HostedConversation] = OrderedDict()

    def of(self, prompt: Prompt) -> HostedConversation:
        if not prompt.session_id or prompt.task is not Task.DIALOGUE:
            return HostedConversation(kept=False)
        # With the epoch, whoever next uses the id of a session that ended starts afresh.
        now, known, session = self._clock(), self._by_session, (prompt.session_id, prompt.epoch)
        while known and now - next(iter(known.values())).used_at > self._idle_s:
            known.popitem(last=False)
        known[session] = conversation = known.pop(session, None) or HostedConversation(kept=True)
        conversation.used_at = now
        if len(known) > self._most:
            known.popitem(last=False)
        return conversation
