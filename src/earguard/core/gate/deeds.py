"""What the gate is told about a call's actions. Nothing in it is read until a reply seems to claim one."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from earguard.core.envelope import ToolCall, TurnEnvelope
from earguard.core.tools import Status

# What became of an action. Each is also the key of the phrase that says so.
Fate = Status | Literal["released", "not_done"]


class Deeds(NamedTuple):
    turns: Sequence[TurnEnvelope]
    # The tools' definitions, in OpenAI's form.
    tools: Sequence[Mapping[str, Any]] = ()
    # The calls that the session remembers, since a history may be trimmed.
    remembered: Sequence[tuple[ToolCall, Fate]] = ()
