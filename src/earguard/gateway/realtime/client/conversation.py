"""The conversation as the client knows it. earguard keeps it, and reads each turn's history from it."""

from dataclasses import dataclass, field
from itertools import takewhile

import msgspec

from earguard.core.messages import Message, with_calls_joined
from earguard.core.turns.context import AppContext
from earguard.gateway.intake.limits import check_request
from earguard.gateway.realtime.events import Asked, Item, Json, Names, new_id
from earguard.gateway.realtime.outbox import Outbox
from earguard.web.errors import ApiError, invalid_field

# Past this the oldest are forgotten.
MAX_ITEMS = 400
# Of the items that the client writes.
MAX_BYTES = 16 << 20


@dataclass(eq=False, repr=False)
class Entry:
    # None until the caller's audio is transcribed.
    message: Message | None
    # As the client is shown it. An entry with none is an instruction for one turn.
    item: Json | None = None
    id: str = field(default_factory=lambda: new_id("item"))
    # For a reply: how much audio the client was sent, and the vendor's item if that one holds it all.
    audio_ms: float = 0
    source: str | None = None
    size: int = 0

    def shown(self) -> Json:
        return {"id": self.id, "object": "realtime.item", "status": "completed", **(self.item or {})}


class Conversation:
    def __init__(self, outbox: Outbox, names: Names) -> None:
        self._outbox, self._names = outbox, names
        self._entries: list[Entry] = []

    def find(self, item_id: str | None) -> Entry | None:
        return next((entry for entry in reversed(self._entries) if entry.id == item_id), None)

    def get(self, item_id: str | None, code: str) -> Entry:
        if entry := self.find(item_id):
            return entry
        raise ApiError(400, code, "The conversation has no item with that id.", "item_id")

    def before(self, entry: Entry | None = None) -> str | None:
        """The id of the item before this one, or of the last."""
        earlier = takewhile(lambda each: each is not entry, self._entries)
        return next(reversed([each.id for each in earlier if each.item]), None)

    def add(self, entry: Entry, at: int | None = None) -> None:
        self._entries.insert(len(self._entries) if at is None else at, entry)
        if entry.item:
            self._outbox.put(self._names.item_added, previous_item_id=self.before(entry), item=entry.shown())
        del self._entries[:-MAX_ITEMS]

    def finish(self, entry: Entry) -> None:
        if self._names.item_done and entry in self._entries:
            self._outbox.put(self._names.item_done, previous_item_id=self.before(entry), item=entry.shown())

    def create(self, item: Item, previous_id: str | None) -> Entry:
        if item.id and self.find(item.id):
            raise ApiError(400, "item_create_duplicate_item_id", "An item has that id already.", "item.id")
        entry = Entry(
            item.message(), {"type": item.type, **msgspec.to_builtins(item)}, item.id or new_id("item")
        )
        entry.size = len(msgspec.json.encode(entry.item))
        if entry.size + sum(each.size for each in self._entries) > MAX_BYTES:
            raise ApiError(
                413, "request_too_large", f"The conversation is over the limit of {MAX_BYTES >> 20} MB."
            )
        check_request(_messages([*self._entries, entry]), (), AppContext())
        at = 0 if previous_id == "root" else None
        if previous_id and at is None:
            at = self._entries.index(self.get(previous_id, "item_create_invalid_previous_item_id")) + 1
        self.add(entry, at)
        self.finish(entry)
        return entry

    def delete(self, entry: Entry) -> None:
        self._entries.remove(entry)
        self._outbox.put("conversation.item.deleted", item_id=entry.id)

    def history(self, asked: Asked) -> tuple[Message, ...]:
        """Its `instructions` hold for one turn, the rounds of its tool calls included."""
        if asked.input is not None:
            entries = [*map(self._chosen, asked.input)]
        elif asked.is_aside:
            entries = [entry for entry in self._entries if entry.item]
        else:
            entries = self._entries
            if not (entries and entries[-1].message and entries[-1].message.role == "tool"):
                entries[:] = [entry for entry in entries if entry.item]
        if asked.instructions:
            entries.append(Entry(Message("system", asked.instructions)))
        return _messages(entries)

    def _chosen(self, item: Item) -> Entry:
        if item.type != "item_reference":
            return Entry(item.message())
        if entry := self.find(item.id):
            return entry
        raise invalid_field("response.input", "it refers to an item that isn't in the conversation")


def _messages(entries: list[Entry]) -> tuple[Message, ...]:
    return with_calls_joined(entry.message for entry in entries if entry.message)
