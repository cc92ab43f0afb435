"""One attempt's account of its calls, between their release in the session and their leaving."""

from earguard.core.envelope import ToolCall
from earguard.core.policy import Policy
from earguard.core.turns.effects import Effect, Release
from earguard.core.turns.events import Hindrance, Withheld
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import Proposal
from earguard.core.turns.tool_calls.standing import still_stands


class OutgoingCalls:
    def __init__(self) -> None:
        self.release: Release | None = None
        # Whether a call with a side effect has left.
        self.has_sent = False
        # The audit has been told of a call ahead of its leaving, and is owed this if it doesn't.
        self.correction: TurnRecord | None = None
        self._unsent: list[Proposal] = []

    def expect(self, effects: list[Effect]) -> None:
        for effect in effects:
            if isinstance(effect, Release):
                self.release, self._unsent = effect, [*effect.proposals]

    def is_claimed_by(self, record: TurnRecord) -> bool:
        """Whether `record` says that the calls have left. It is kept back until they do."""
        return self.release is not None and record is self.release.record

    def stands(self, policy: Policy) -> bool:
        return bool(self._unsent) and all(still_stands(policy, proposal) for proposal in self._unsent)

    def send(self, calls: tuple[ToolCall, ...]) -> TurnRecord | None:
        """With a release's first call, returns its record."""
        assert self.release
        is_first = len(self._unsent) == len(self.release.proposals)
        self.has_sent |= any(each.effect != "read" for each in self._unsent if each.call in calls)
        self._unsent = [each for each in self._unsent if each.call not in calls]
        return self.release.record if is_first else None

    def withhold(self, ticket: str, why: Hindrance) -> Withheld:
        calls, self._unsent = tuple(proposal.call for proposal in self._unsent), []
        return Withheld(ticket, why, calls, self.release.record if self.release else None)

    def note_recorded(self, record: TurnRecord) -> None:
        if self.correction and record.updated_at_ms > self.correction.updated_at_ms:
            self.correction = None

    def take_correction(self) -> TurnRecord | None:
        correction, self.correction = self.correction, None
        return correction
