"""Agora's Conversational AI Engine, which numbers turns and says where each message came from."""

from collections.abc import Sequence

from earguard.core.private import Private
from earguard.gateway.platforms.dialect import Dialect, checked_id, vendor_view

_VENDOR_FIELDS = ("turn_id", "timestamp", "interruptable", "metadata")
_USER_SOURCES = _SPOKEN, _TYPED, _FROM_SERVER = "asr", "message", "command"


class _Metadata(Private, frozen=True):
    source: str | None = None
    user: str | int | None = None
    interrupted: bool | None = None


class _Message(Private, frozen=True):
    role: str
    timestamp: float | None = None
    metadata: _Metadata | None = None

    @property
    def about(self) -> _Metadata:
        return self.metadata or _Metadata()


class _Signs(Private, frozen=True):
    class Message(Private, frozen=True):
        turn_id: object = None
        metadata: object = None

    messages: tuple[Message, ...]
    turn_id: object = None


class _Body(Private, frozen=True):
    messages: tuple[_Message, ...]
    turn_id: int | None = None


def recognise(raw: bytes) -> Dialect | None:
    if not _is_agora(raw):
        return None
    body = vendor_view(raw, _Body, "Agora")
    said = {index: message for index, message in enumerate(body.messages) if message.role == "user"}
    # Typed text, and a source that is new to us, may be the caller's: it is routed like speech.
    injected = frozenset(index for index, message in said.items() if message.about.source == _FROM_SERVER)
    speakers = [message.about.user for index, message in said.items() if index not in injected]
    return Dialect(
        speaker_id=checked_id(speakers[-1], "metadata.user") if speakers else "",
        sequence=body.turn_id,
        app_messages=injected,
        may_consent=_is_spoken_after_whole_reply(body.messages),
        vendor_fields=_VENDOR_FIELDS,
    )


def _is_agora(raw: bytes) -> bool:
    """Other clients keep metadata on their messages too, and echo the `turn_id` that earguard gave them."""
    if b'"turn_id"' not in raw and b'"source"' not in raw:
        return False
    signs = vendor_view(raw, _Signs, "Agora")
    return isinstance(signs.turn_id, int) or any(
        isinstance(message.turn_id, int)
        or (isinstance(message.metadata, dict) and message.metadata.get("source") in _USER_SOURCES)
        for message in signs.messages
    )


def _is_spoken_after_whole_reply(messages: Sequence[_Message]) -> bool:
    answer = messages[-1]
    reply = next((message for message in reversed(messages) if message.role == "assistant"), None)
    if answer.about.source not in (None, _SPOKEN) or reply is None or reply.about.interrupted:
        return False
    # Speech during playback can be queued, and delivered as if it came afterwards.
    return answer.timestamp is None or reply.timestamp is None or answer.timestamp >= reply.timestamp
