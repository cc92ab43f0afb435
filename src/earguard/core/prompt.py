"""The one place where a prompt is built."""

from typing import Any

from earguard.core.envelope import Task
from earguard.core.messages import ToolSpec
from earguard.core.private import Private

ChatMessage = dict[str, Any]


class Prompt(Private, frozen=True):
    """All that a model is given."""

    shown = ("request_id", "task")

    messages: list[ChatMessage]
    tools: tuple[ToolSpec, ...] = ()
    options: dict[str, Any] = {}
    task: Task = Task.DIALOGUE
    session_id: str = ""
    speaker_id: str = ""
    request_id: str = ""
    # Under the JSON contract, the id that the reply must carry.
    json_turn_id: str | None = None
