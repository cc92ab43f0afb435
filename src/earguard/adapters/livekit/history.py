"""LiveKit's histories, as the guard reads them."""

from collections.abc import Sequence

from livekit.agents import llm

from earguard.adapters.history import read_messages
from earguard.core.messages import Function, Message, MessageCall
from earguard.core.policy import Policy


def messages_of(items: Sequence[llm.ChatItem]) -> tuple[Message, ...]:
    messages, _ = llm.ChatContext(list(items)).to_provider_format("openai")
    return read_messages(messages) or (Message("system", ""),)


def every_text(items: Sequence[llm.ChatItem]) -> list[Message]:
    """Unlike a provider's format, this keeps a call that has no result yet."""
    messages = []
    for item in items:
        if item.type == "message":
            messages.append(Message(item.role, item.text_content))
        elif item.type == "function_call":
            messages.append(Message("assistant", None, (MessageCall(Function(item.name, item.arguments)),)))
        elif item.type == "function_call_output":
            messages.append(Message("tool", item.output))
    return messages


def last_words(items: Sequence[llm.ChatItem]) -> llm.ChatMessage | None:
    return next((item for item in reversed(items) if item.type == "message" and item.role == "user"), None)


def with_summaries_as_data(
    items: Sequence[llm.ChatItem], whole_call: Sequence[llm.ChatItem], policy: Policy
) -> list[llm.ChatItem]:
    """LiveKit files a summary as the agent's own words, though it may retell a result that isn't trusted."""

    def is_untrusted(item: llm.ChatItem) -> bool:
        if item.type != "function_call_output" or not item.output:
            return False
        return not (item.name in policy.tools and policy.tools[item.name].trusted)

    def as_read(item: llm.ChatItem) -> llm.ChatItem:
        if item.type != "message" or not item.extra.get("is_summary"):
            return item
        if not any(is_untrusted(other) and other.created_at <= item.created_at for other in whole_call):
            return item
        return llm.ChatMessage(role="system", content=[f"<tool_result>{item.text_content}</tool_result>"])

    return [as_read(item) for item in items]


def with_results_since(
    words: llm.ChatMessage, items: Sequence[llm.ChatItem], whole_call: Sequence[llm.ChatItem]
) -> list[llm.ChatItem]:
    """Put the calls that have finished since `words` after them, or the words would seem to be said again.

    A handoff copies the history before its own call is in it, and a task's talk is merged in behind the
    result of the tool that awaited it.
    """
    after = items.index(words) + 1
    shown = {item.call_id for item in items[after:] if item.type == "function_call"}
    calls = {item.call_id: item for item in whole_call if item.type == "function_call"}
    results = [item for item in whole_call if item.type == "function_call_output"]
    carried: list[llm.ChatItem] = []
    for result in results:
        if result.created_at > words.created_at and result.call_id in calls and result.call_id not in shown:
            carried += [calls[result.call_id], result]
            shown.add(result.call_id)
    before = [item for item in items[:after] if getattr(item, "call_id", None) not in shown]
    return [*before, *carried, *items[after:]]
