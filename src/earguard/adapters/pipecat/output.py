"""Watching a pipeline's far end: what the app says itself, what was heard, and what the client is shown."""

from collections.abc import Iterable
from dataclasses import dataclass

from pipecat.frames.frames import (
    ControlFrame,
    Frame,
    InterruptionFrame,
    OutputTransportMessageFrame,
    OutputTransportMessageUrgentFrame,
    SpeechOutputAudioRawFrame,
    TTSAudioRawFrame,
    TTSSpeakFrame,
)
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.processors.frameworks.rtvi.models import MESSAGE_LABEL
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_output import BaseOutputTransport

from earguard.adapters.call import Call
from earguard.adapters.masker import masked_values
from earguard.adapters.reply import FrameworkReply

# RTVI messages that carry the caller's words, or values revealed to a tool.
_PERSONAL_TYPES = ("user-", "stt-", "llm-function-call-", "system-log", "error")
_PERSONAL_FIELDS = ("text", "arguments", "result", "error")


@dataclass
class ReplyStartFrame(ControlFrame):
    """These three queue with a reply's audio, so the transport passes them on as playback reaches them."""

    reply: FrameworkReply


@dataclass
class ReplyWordsFrame(ControlFrame):
    """Any sound of the reply before this was a filler."""


@dataclass
class ReplyEndFrame(ControlFrame):
    reply: FrameworkReply
    is_text_only: bool


class Output:
    """`BotStoppedSpeakingFrame` won't do for playback: it follows a filler, a pause and a barge-in too."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._playing: FrameworkReply | None = None
        self._has_words = self._has_sounded = False
        self._broken_turn = ""

    def watch(self, processors: Iterable[FrameProcessor]) -> None:
        for processor in processors:
            if isinstance(processor, TTSService):
                processor.add_event_handler("on_before_process_frame", self._gate_app_speech)
            elif isinstance(processor, BaseOutputTransport):
                processor.add_event_handler("on_before_process_frame", self._mask_captions)
                processor.add_event_handler("on_before_push_frame", self._follow_playback)

    def speech_failed(self) -> None:
        self._broken_turn = self._call.turn_id

    async def _gate_app_speech(self, _: TTSService, frame: Frame) -> None:
        if isinstance(frame, TTSSpeakFrame):
            # Emptied first, because Pipecat passes the frame on even if a handler fails.
            text, frame.text = frame.text, ""
            frame.text = "".join([speech async for speech in self._call.gated(text)])

    async def _follow_playback(self, _: BaseOutputTransport, frame: Frame) -> None:
        if isinstance(frame, TTSAudioRawFrame | SpeechOutputAudioRawFrame):
            if self._playing is not None and self._has_words and not self._has_sounded:
                self._has_sounded = True
                await self._call.playback_started(self._playing.turn_id)
            elif self._playing is None and isinstance(frame, TTSAudioRawFrame):
                await self._call.app_spoke()
        elif isinstance(frame, ReplyStartFrame):
            self._playing, self._has_words, self._has_sounded = frame.reply, False, False
        elif isinstance(frame, ReplyWordsFrame):
            self._has_words = True
        elif isinstance(frame, InterruptionFrame):
            self._playing = None
        elif isinstance(frame, ReplyEndFrame):
            playing, self._playing = self._playing, None
            is_whole = playing is frame.reply and frame.reply.turn_id != self._broken_turn
            if is_whole and self._has_sounded:
                await self._call.playback_ended(frame.reply)
            elif is_whole and frame.is_text_only:
                await self._call.shown(frame.reply)

    def _mask_captions(self, _: BaseOutputTransport, frame: Frame) -> None:
        if not isinstance(frame, OutputTransportMessageFrame | OutputTransportMessageUrgentFrame):
            return
        message = frame.message
        is_rtvi = isinstance(message, dict) and message.get("label") == MESSAGE_LABEL
        if is_rtvi and message.get("type", "").startswith(_PERSONAL_TYPES) and message.get("data"):
            data = message["data"]
            caption = self._call.caption
            masked = {key: masked_values(data[key], caption) for key in _PERSONAL_FIELDS if key in data}
            frame.message = {**message, "data": {**data, **masked}}
