"""The attempts that this process is running, and muting those that their session has forgotten.

A session mutes an attempt by its ticket. If the store loses the session, the ticket goes with it. So an event
that can cut a reply off also asks for a recheck: every replica checks its attempts against what is stored.
"""

from collections.abc import Iterable
from typing import Protocol
from weakref import WeakSet, WeakValueDictionary

from earguard.core.text.digest import digest
from earguard.core.turns.effects import Cancel
from earguard.core.turns.events import Ended, Event, Interrupted
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Phase
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import State

_SEPARATOR = "/"


class Running(Protocol):
    """As much of an attempt as muting it takes."""

    ticket: str
    session_id: str
    arrived_ms: int
    has_started: bool
    muted: bool
    routed_as: TurnRecord | None

    def mute(self) -> None: ...


class RunningAttempts:
    def __init__(self) -> None:
        # Weak, so that an attempt can be muted for as long as anyone can still read its text.
        self.by_ticket: WeakValueDictionary[str, Running] = WeakValueDictionary()
        self._by_session: WeakValueDictionary[str, WeakSet[Running]] = WeakValueDictionary()

    def add(self, attempt: Running) -> object:
        """The attempt must keep what this returns, or its session's entry is collected."""
        self.by_ticket[attempt.ticket] = attempt
        others = self._by_session.setdefault(digest(attempt.session_id), WeakSet())
        others.add(attempt)
        return others

    def to_recheck(self, signal: str) -> list[Running]:
        """The attempts that a recheck asks about: earlier ones, which their session should know of."""
        if _SEPARATOR not in signal:
            return []
        session, at_ms, caller = signal.split(_SEPARATOR, 2)
        running = (each for each in self._by_session.get(session, ()) if each.has_started and not each.muted)
        return [each for each in running if each.arrived_ms <= int(at_ms) and each.ticket != caller]


def recheck_signal(session_id: str, event: Event, now: int) -> Cancel | None:
    """It travels between replicas as a ticket does. It only asks for a look, so it can safely come late."""
    match event:
        case Request(ticket=caller):
            pass
        case Interrupted(ticket=None) | Ended():
            caller = ""
        case _:
            return None
    return Cancel(_SEPARATOR.join((digest(session_id), str(now), caller)))


def mute_forgotten(attempts: Iterable[Running], state: State) -> None:
    """A turn that is muted already counts too, since the signal may still be on its way."""
    turns = (speaker.turn for speaker in state.speakers.values())
    live = {turn.ticket for turn in turns if turn.phase is not Phase.MUTED}
    for attempt in attempts:
        if attempt.ticket not in live:
            attempt.mute()
