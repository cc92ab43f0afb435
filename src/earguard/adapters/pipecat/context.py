"""Reading a Pipecat context."""

from collections.abc import Collection
from typing import Any, cast

from pipecat.adapters.llm.schemas.tools_schema import ToolsSchema
from pipecat.flows.adapters import LLMAdapter
from pipecat.processors.aggregators.llm_context import LLMContext, LLMContextMessage

from earguard.adapters.history import read_messages
from earguard.core.messages import Message, ToolSpec

_FLOWS_SUMMARY: str = LLMAdapter().format_summary_message("")["content"]


def read_context(context: LLMContext) -> tuple[Message, ...]:
    return read_messages(message for message in context.messages if isinstance(message, dict))


def summaries_as_data(messages: tuple[Message, ...], summaries: Collection[str]) -> tuple[Message, ...]:
    """Pipecat files a summary as the caller's words or the app's, but a model wrote it, partly from data."""
    first = next((message for message in messages if message.role != "system"), None)
    return tuple(
        Message("tool", m.text) if _is_summary(m, summaries if m is first else ()) else m for m in messages
    )


def _is_summary(message: Message, summaries: Collection[str]) -> bool:
    if message.role == "user":
        return any(summary in message.text for summary in summaries)
    return message.role == "developer" and message.text.startswith(_FLOWS_SUMMARY)


def with_prompt(
    messages: tuple[Message, ...], instruction: str, *, has_own_prompt: bool
) -> tuple[Message, ...]:
    """The history, led by the operator's prompt, which may be on the service, in the context, or both."""
    # Beside a service's own prompt, a first developer message is the app speaking, as in "Greet the caller".
    prompt_roles = ("system",) if has_own_prompt else ("system", "developer")
    parts = [instruction]
    if messages and messages[0].role in prompt_roles:
        parts, messages = [messages[0].text, instruction], messages[1:]
    return Message("system", "\n\n".join(filter(None, parts))), *messages


def tools_of(context: LLMContext) -> list[ToolSpec]:
    schemas = context.tools.standard_tools if isinstance(context.tools, ToolsSchema) else []
    return [{"type": "function", "function": schema.to_default_dict()} for schema in schemas]


def until_last_words(messages: list[LLMContextMessage]) -> list[LLMContextMessage]:
    return messages[: utterances(messages)[-1] + 1]


def utterances(messages: list[LLMContextMessage]) -> list[int]:
    """Where the caller's messages are."""
    return [
        at for at, message in enumerate(messages) if isinstance(message, dict) and message["role"] == "user"
    ]


def typed_words(messages: list[LLMContextMessage]) -> list[str]:
    said = (cast(dict[str, Any], messages[at]) for at in utterances(messages))
    return [message.text for message in read_messages(said)]
