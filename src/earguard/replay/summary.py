"""Totals and rates over many calls."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import asdict

from earguard.replay.findings import DIVERSIONS, Change, Counts, Replayed


class Summary:
    def __init__(self, calls: Iterable[Replayed] = ()) -> None:
        self.calls = self.calls_changed = self.calls_finished = self.sentences_dropped = 0
        # By the fields of `Counts`.
        self.totals = Counter(asdict(Counts()))
        self.changes = Counter[Change]()
        for call in calls:
            self.add(call)

    def add(self, call: Replayed) -> None:
        self.calls += 1
        self.calls_changed += bool(call.changes)
        self.calls_finished += not (call.error or call.counts.tool_calls_lost)
        self.sentences_dropped += sum(finding.sentences for finding in call.findings)
        self.totals.update(asdict(call.counts))
        self.changes.update(finding.change for finding in call.findings)

    @property
    def diverted(self) -> int:
        """Callers' turns that were taken out of dialogue, by any route."""
        return sum(self.changes[change] for change in DIVERSIONS)

    @property
    def mean_question_chars(self) -> float | None:
        questions = self.changes[Change.TOOL_QUESTIONED]
        return round(self.totals["question_chars"] / questions, 1) if questions else None

    def rate(self, change: Change) -> float | None:
        """The share of the turns, texts, replies or tool calls that had this change."""
        total = self.totals[change.among]
        return self.changes[change] / total if total else None
