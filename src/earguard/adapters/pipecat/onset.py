"""When the caller's words began, which can be long before they reach the LLM service."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from pipecat.frames.frames import (
    EagerTranscriptionFrame,
    Frame,
    InputTransportMessageFrame,
    LLMContextFrame,
    LLMMessagesAppendFrame,
    TranscriptionFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.processors.aggregators.llm_response_universal import LLMUserAggregator
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.processors.frameworks.rtvi import RTVIProcessor
from pipecat.utils.utils import obj_id

from earguard.adapters.pipecat.context import typed_words
from earguard.core.messages import Message


class _Words(NamedTuple):
    text: str
    began: int
    aggregated: int


class Onset:
    """Moments are frame ids. They are given out in order as frames are made, whatever queues follow."""

    def __init__(self) -> None:
        self._played = -1
        self._voice_began: int | None = None
        self._has_voice = False
        self._sent_by_client: list[tuple[str, int]] = []
        self._words: list[_Words] = []

    def watch(self, processors: Iterable[FrameProcessor]) -> None:
        for processor in processors:
            if isinstance(processor, LLMUserAggregator):
                processor.add_event_handler("on_before_process_frame", self._note_words)
            elif isinstance(processor, RTVIProcessor):
                processor.add_event_handler("on_before_process_frame", self._note_client_text)

    def reply_played(self) -> None:
        self._played = obj_id()

    def predates_last_reply(self, frame: LLMContextFrame, messages: Sequence[Message]) -> bool:
        """Whether the words that `frame` brings began before the last reply had played to its end."""
        unanswered = takewhile(lambda message: message.role != "assistant", reversed(messages))
        said = " ".join(message.text for message in unanswered if message.role == "user")
        began = min([frame.id, *(words.began for words in self._words if words.text in said)])
        if said and not frame.speculation:
            self._words = [words for words in self._words if words.aggregated > frame.id]
        return bool(said) and began < self._played

    def _note_client_text(self, _: FrameProcessor, frame: Frame) -> None:
        """RTVI lets the pipeline drain before it passes typed text on, and a question may be in there."""
        if isinstance(frame, InputTransportMessageFrame):
            match frame.message:
                case {"type": "send-text", "data": {"content": str(text)}}:
                    self._sent_by_client.append((text, frame.id))

    def _note_words(self, _: FrameProcessor, frame: Frame) -> None:
        if isinstance(frame, VADUserStartedSpeakingFrame):
            self._voice_began, self._has_voice = frame.id, True
        elif isinstance(frame, VADUserStoppedSpeakingFrame):
            self._has_voice = False
        elif isinstance(frame, TranscriptionFrame | EagerTranscriptionFrame):
            self._add(frame.text, min(frame.id, self._voice_began or frame.id))
            if isinstance(frame, TranscriptionFrame) and not self._has_voice:
                self._voice_began = None
        elif isinstance(frame, LLMMessagesAppendFrame):
            for text in typed_words(frame.messages):
                sent = next((sent for sent in self._sent_by_client if sent[0] == text), None)
                if sent:
                    self._sent_by_client.remove(sent)
                self._add(text, sent[1] if sent else frame.id)

    def _add(self, text: str, began: int) -> None:
        if text.strip():
            self._words.append(_Words(text.strip(), began, obj_id()))
