"""One response as the client gets it. Every event is written here, from checked text, audio and calls."""

import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.messages import Message
from earguard.gateway.realtime.client.conversation import Conversation, Entry
from earguard.gateway.realtime.events import Asked, Item, Json, Names, new_id
from earguard.gateway.realtime.outbox import Outbox

# Half a second. Some clients refuse a frame of over a megabyte.
_AUDIO_FRAME_BYTES = 24_000


class Output:
    def __init__(self, outbox: Outbox, names: Names, conversation: Conversation, asked: Asked) -> None:
        self.id, self.text = new_id("resp"), ""
        self.asked, self.is_aloud = asked, asked.is_aloud
        self.is_done = self.has_calls = False
        self.speech: Entry | None = None
        # earguard's own fields, once the turn has its result.
        self.summary: Json = {}
        self._outbox, self._names = outbox, names
        self._conversation = None if asked.is_out_of_band else conversation
        self._entries: list[Entry] = []
        self._place: Json = {}
        self._words = f"response.{names.output}{'audio_transcript' if self.is_aloud else 'text'}"
        outbox.put("response.created", response=self._response("in_progress"))

    def add_text(self, text: str) -> None:
        if self.speech is None:
            item = {"type": "message", "role": "assistant", "status": "in_progress", "content": []}
            self.speech = Entry(None, item)
            self._place = {**self._open(self.speech), "item_id": self.speech.id, "content_index": 0}
            self._outbox.put("response.content_part.added", **self._place, part=self._part())
        self.text += text
        self._outbox.put(f"{self._words}.delta", **self._place, delta=text)

    def add_audio(self, audio: bytes) -> None:
        for start in range(0, len(audio), _AUDIO_FRAME_BYTES):
            piece = audio[start : start + _AUDIO_FRAME_BYTES]
            self._outbox.put(f"response.{self._names.output}audio.delta", **self._place, delta=piece)

    def add_call(self, call: ToolCall) -> None:
        item = Item("function_call", call_id=call.id, name=call.name, arguments=call.arguments)
        entry = Entry(item.message(), msgspec.to_builtins(item) | {"status": "in_progress", "arguments": ""})
        place = self._open(entry)
        ids = {**place, "item_id": entry.id, "call_id": call.id}
        self._outbox.put("response.function_call_arguments.delta", **ids, delta=call.arguments)
        self._outbox.put(
            "response.function_call_arguments.done", **ids, name=call.name, arguments=call.arguments
        )
        self._close(entry, status="completed", arguments=call.arguments)
        self.has_calls = True

    def end(self, heard: str, usage: Json | None, status: str = "completed", **details: object) -> None:
        """`heard` is what the history keeps of its words."""
        self.is_done = True
        if speech := self.speech:
            speech.message, part = Message("assistant", heard), self._part()
            if self.is_aloud:
                self._outbox.put(f"response.{self._names.output}audio.done", **self._place)
            words = {name: value for name, value in part.items() if name != "type"}
            self._outbox.put(f"{self._words}.done", **self._place, **words)
            self._outbox.put("response.content_part.done", **self._place, part=part)
            content = [{**part, "type": self._names.output + part["type"]}]
            self._close(speech, status=status if status == "completed" else "incomplete", content=content)
        response = self._response(status) | {"usage": usage} | self.summary
        if details:
            response["status_details"] = {"type": status, **details}
        self._outbox.put("response.done", response=response)

    def _open(self, entry: Entry) -> Json:
        place = {"response_id": self.id, "output_index": len(self._entries)}
        self._entries.append(entry)
        self._outbox.put("response.output_item.added", **place, item=entry.shown())
        if self._conversation:
            self._conversation.add(entry)
        return place

    def _close(self, entry: Entry, **fields: object) -> None:
        entry.item = {**(entry.item or {}), **fields}
        if self._conversation:
            self._conversation.finish(entry)
        place = {"response_id": self.id, "output_index": self._entries.index(entry)}
        self._outbox.put("response.output_item.done", **place, item=entry.shown())

    def _part(self) -> Json:
        return (
            {"type": "audio", "transcript": self.text}
            if self.is_aloud
            else {"type": "text", "text": self.text}
        )

    def _response(self, status: str) -> Json:
        return {
            "object": "realtime.response",
            "id": self.id,
            "status": status,
            "status_details": None,
            "output": [entry.shown() for entry in self._entries],
            self._names.modalities: self._names.with_audio if self.is_aloud else ["text"],
            "metadata": self.asked.metadata,
        }
