"""Reading a Pipecat context."""

from pipecat.adapters.llm.schemas.tools_schema import ToolsSchema
from pipecat.processors.aggregators.llm_context import LLMContext, LLMContextMessage

from earguard.adapters.history import read_messages
from earguard.core.messages import Message, ToolSpec


def messages_of(context: LLMContext, instruction: str, *, has_own_prompt: bool) -> tuple[Message, ...]:
    """The history, led by the operator's prompt, which may be on the service, in the context, or both."""
    messages = read_messages(message for message in context.messages if isinstance(message, dict))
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
