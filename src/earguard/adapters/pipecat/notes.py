"""What a service adds to a context for itself: thought signatures and reasoning, which it needs back."""

from typing import cast

from pipecat.frames.frames import (
    Frame,
    LLMMessagesAppendFrame,
    LLMTextFrame,
    LLMThoughtEndFrame,
    LLMThoughtStartFrame,
    LLMThoughtTextFrame,
)
from pipecat.processors.aggregators.llm_context import LLMContextMessage, LLMSpecificMessage

from earguard.core.text.characters import bare
from earguard.core.turns.prompt import ChatMessage


class ProviderNote:
    """One completion's own messages, and the words or calls that they go with."""

    def __init__(self) -> None:
        self.messages: list[LLMSpecificMessage] = []
        self.call_ids: set[str] = set()
        self.text = ""
        self._thinker: str | None = None
        self._thought = ""

    def take(self, frame: Frame) -> None:
        if isinstance(frame, LLMTextFrame):
            self.text += frame.text
        elif isinstance(frame, LLMMessagesAppendFrame):
            self.messages += [m for m in frame.messages if isinstance(m, LLMSpecificMessage)]
        elif isinstance(frame, LLMThoughtStartFrame):
            self._thinker, self._thought = frame.llm if frame.append_to_context else None, ""
        elif isinstance(frame, LLMThoughtTextFrame):
            self._thought += frame.text
        elif isinstance(frame, LLMThoughtEndFrame) and self._thinker:
            thought = {"type": "thought", "text": self._thought, "signature": frame.signature}
            self.messages.append(LLMSpecificMessage(self._thinker, thought))


class ProviderNotes:
    """Kept apart from the pipeline's context, where such a message could hold anything and can't be read.

    A note goes back only with its reply, so it is gone when that was refused, stopped or cut short.
    """

    def __init__(self) -> None:
        self._by_call: dict[str, ProviderNote] = {}
        self._by_words: dict[str, list[ProviderNote]] = {}

    def keep(self, note: ProviderNote) -> None:
        if note.messages and note.call_ids:
            self._by_call.update(dict.fromkeys(note.call_ids, note))
        elif note.messages:
            self._by_words.setdefault(bare(note.text), []).append(note)

    def put_back(self, messages: list[ChatMessage]) -> list[LLMContextMessage]:
        restored: list[LLMContextMessage] = []
        used: set[ProviderNote] = set()
        reply_start = 0
        for message in messages:
            note = next((note for note in self._notes_for(message) if note not in used), None)
            if note:
                used.add(note)
                # Reasoning comes before a reply's words, which Pipecat keeps apart from its calls.
                restored[reply_start:reply_start] = note.messages
            restored.append(cast(LLMContextMessage, message))
            if note or message["role"] != "assistant":
                reply_start = len(restored)
        return restored

    def _notes_for(self, message: ChatMessage) -> list[ProviderNote]:
        if message["role"] != "assistant" or not (self._by_call or self._by_words):
            return []
        if calls := message.get("tool_calls"):
            return [self._by_call[call["id"]] for call in calls if call["id"] in self._by_call]
        return self._by_words.get(bare(message["content"]), [])
