"""Settings that choose a request's shape, for an operator who knows what the server takes."""

from typing import get_args

from earguard.core.policy import Action

JSON_SCHEMA = "json-schema"
LATER_SYSTEM_MESSAGES = "later-system-messages"
ONE_SYSTEM_MESSAGE = "one-system-message"
REPLAY_REASONING = "replay-reasoning"
QUIRKS = (JSON_SCHEMA, LATER_SYSTEM_MESSAGES, ONE_SYSTEM_MESSAGE, REPLAY_REASONING)


def reply_schema(turn_id: str) -> dict[str, object]:
    """The JSON contract as a `response_format`, which a server can hold even a small model to."""
    properties = {
        "turn_id": {"type": "string", "enum": [turn_id]},
        "action": {"type": "string", "enum": get_args(Action)},
        "speech": {"type": "string"},
    }
    schema = {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
