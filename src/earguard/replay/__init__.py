"""Playing recorded calls through the real guard, to see what it would have changed."""

from earguard.replay.findings import Change, Finding, Replayed
from earguard.replay.player import replay
from earguard.replay.recordings.call import Call, Problem
from earguard.replay.recordings.formats import parse_call
from earguard.replay.recordings.reading import read_calls
from earguard.replay.summary import Summary

__all__ = [
    "Call", "Change", "Finding", "Problem", "Replayed", "Summary", "parse_call", "read_calls", "replay",
]  # fmt: skip
