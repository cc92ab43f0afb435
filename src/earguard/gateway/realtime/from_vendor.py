"""What each of the vendor's events does. Only those about the caller and the session go on to the client."""

from earguard.gateway.realtime.events import CLIENTS, Json
from earguard.gateway.realtime.outbox import Outbox
from earguard.gateway.realtime.settings import Settings
from earguard.gateway.realtime.turns import Turns

_TRANSCRIPTION = "conversation.item.input_audio_transcription."
_FOR_CLIENT = frozenset({"conversation.created", "rate_limits.updated", f"{_TRANSCRIPTION}delta"})


class FromVendor:
    def __init__(self, settings: Settings, turns: Turns, to_client: Outbox) -> None:
        self._settings, self._turns, self._to_client = settings, turns, to_client
        self._vendor, self._hearing = turns.vendor, turns.hearing

    def read(self, event: Json) -> None:
        kind = event["type"]
        if kind.startswith("response."):
            self._vendor.read(event)
        elif kind in _FOR_CLIENT:
            self._to_client.put_whole(event)
        elif kind == "session.updated":
            self._updated(event["session"])
        elif kind == "input_audio_buffer.speech_started":
            self._to_client.put_whole(event)
            for session in self._settings.updates_on_speech():
                self._vendor.update(session)
            self._turns.speech_started()
        elif kind in ("input_audio_buffer.speech_stopped", "input_audio_buffer.cleared"):
            self._hearing.is_speaking = False
            self._to_client.put_whole(event)
        elif kind == "input_audio_buffer.committed":
            self._to_client.put_whole(event | {"previous_item_id": self._turns.conversation.before()})
            if self._hearing.committed(event["item_id"]):
                self._turns.answer_caller()
        elif kind in (f"{_TRANSCRIPTION}completed", f"{_TRANSCRIPTION}failed"):
            self._to_client.put_whole(event)
            if self._hearing.transcribed(event["item_id"], event.get("transcript") or ""):
                self._turns.answer_caller()
        elif kind == "error":
            self._on_error(event["error"])
        else:
            self._vendor.read(event)

    def _updated(self, session: Json) -> None:
        update = self._vendor.updates.pop(0) if self._vendor.updates else {}
        self._settings.note_taken(update.get("session", {}))
        session = self._settings.confirmed(session)
        self._turns.retime()
        if update.get("event_id", "").startswith(CLIENTS):
            self._to_client.put("session.updated", session=session)
        self._vendor.notify()

    def _on_error(self, error: Json) -> None:
        event_id, updates = error.get("event_id") or "", self._vendor.updates
        if not event_id and updates and str(error.get("param")).startswith("session"):
            event_id = error["event_id"] = updates[0]["event_id"]
        if refused := next((update for update in updates if update["event_id"] == event_id), None):
            updates.remove(refused)
        is_commit = event_id.startswith(f"{CLIENTS}commit") or "commit" in str(error.get("code"))
        self._hearing.commits -= is_commit and self._hearing.commits > 0
        if event_id.startswith(CLIENTS):
            self._to_client.put("error", error=error | {"event_id": event_id.split(":", 2)[2] or None})
        elif is_commit or not self._vendor.refused(error):
            self._to_client.put("error", error=error)
        self._vendor.notify()
