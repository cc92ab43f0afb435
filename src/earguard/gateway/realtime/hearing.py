"""The caller's audio, on its way to being words in the conversation."""

from collections.abc import Callable

from earguard.core.messages import Message
from earguard.gateway.realtime.client.conversation import Conversation, Entry
from earguard.gateway.realtime.settings import Settings
from earguard.gateway.realtime.vendor import Vendor

UNHEARD = "The caller made a sound, but no words could be made out. Ask them briefly to say it again."


class Hearing:
    def __init__(
        self, settings: Settings, conversation: Conversation, vendor: Vendor, clock: Callable[[], int]
    ) -> None:
        self._settings, self._conversation, self._vendor, self._clock = settings, conversation, vendor, clock
        self.is_speaking = False
        # The client's commits that the vendor has yet to answer.
        self.commits = 0
        # When the caller began the words that no turn has taken up yet.
        self._began_ms: int | None = None

    @property
    def is_waiting(self) -> bool:
        return bool(self.commits or self._vendor.untranscribed)

    def note_words(self) -> None:
        self._began_ms = self._began_ms or self._clock()

    def take_words(self) -> int:
        """When those words began, or now if there are none. Any that are still going on stay."""
        began_ms = self._began_ms
        self._began_ms = began_ms if self.is_speaking else None
        return began_ms or self._clock()

    def committed(self, item_id: str) -> bool:
        """Whether the vendor has ended a turn, rather than the client."""
        self.is_speaking = False
        if self._conversation.find(item_id):
            return False
        self.note_words()
        self._vendor.heard_audio(item_id)
        item = {"type": "message", "role": "user", "content": [{"type": "input_audio", "transcript": None}]}
        self._conversation.add(Entry(None, item, item_id))
        is_clients, self.commits = bool(self.commits), max(self.commits - 1, 0)
        return not is_clients

    def transcribed(self, item_id: str, text: str) -> bool:
        """Whether this ends a turn: some servers announce no commit, or transcribe an item again."""
        is_known = item_id in self._vendor.untranscribed or self._conversation.find(item_id)
        ends_turn = not is_known and self.committed(item_id)
        message = Message("user", text) if text.strip() else Message("system", UNHEARD)
        entry = self._conversation.find(item_id)
        if entry and entry.message:
            if entry.message == message:
                return False
            self._vendor.heard_audio(item_id)
            ends_turn = self._settings.detects_turns
        self._vendor.transcribed(item_id, text)
        if entry and entry.item:
            entry.message = message
            entry.item["content"] = [{"type": "input_audio", "transcript": text}]
            self._conversation.finish(entry)
        return ends_turn

    def give_up(self) -> None:
        self.commits = 0
        for item_id in [*self._vendor.untranscribed]:
            self.transcribed(item_id, "")
