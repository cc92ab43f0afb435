"""What each of the client's events does. Only its audio and part of its settings go on to the vendor."""

import msgspec

from earguard.core.messages import Message
from earguard.gateway.intake import Intake
from earguard.gateway.realtime.client.conversation import Entry
from earguard.gateway.realtime.events import CLIENTS, Asked, ClientEvent, Json, parse_event
from earguard.gateway.realtime.outbox import Outbox
from earguard.gateway.realtime.settings import Settings
from earguard.gateway.realtime.turns import Turns
from earguard.web.errors import ApiError, invalid_field

# A client that stops this near the end has played every word.
_TRAILING_MS = 100


class FromClient:
    def __init__(
        self, intake: Intake, settings: Settings, turns: Turns, to_client: Outbox, to_vendor: Outbox
    ) -> None:
        self._intake, self._settings, self._turns = intake, settings, turns
        self._to_client, self._to_vendor = to_client, to_vendor

    async def read(self, frame: bytes) -> None:
        event = None
        try:
            event = parse_event(frame)
            if event.type == "input_audio_buffer.append":
                await self._to_vendor.send(_passed_on(event, audio=event.audio))
            elif event.type == "response.cancel":
                self._cancel(event)
            else:
                self._act_on(event)
        except ApiError as error:
            self._intake.count_refusal(error.code)
            self._refuse(error, event.event_id if event else None)

    def _refuse(self, error: ApiError, event_id: str | None) -> None:
        self._to_client.put(
            "error", error=msgspec.json.decode(error.body())["error"] | {"event_id": event_id}
        )

    def _cancel(self, event: ClientEvent) -> None:
        """Clients send this in case, so the metrics don't count its refusal."""
        if not self._turns.cancel(event.response_id):
            message = "Cancellation failed: no active response found."
            self._refuse(ApiError(400, "response_cancel_not_active", message), event.event_id)

    def _act_on(self, event: ClientEvent) -> None:
        turns, conversation = self._turns, self._turns.conversation
        match event.type:
            case "session.update" if event.session is not None:
                session = self._settings.session(self._settings.update(event.session))
                self._to_vendor.put_whole(update := _passed_on(event, session=session))
                turns.vendor.updates.append(update)
            case "input_audio_buffer.commit" | "input_audio_buffer.clear":
                self._to_vendor.put_whole(_passed_on(event))
                turns.hearing.commits += event.type.endswith("commit")
            case "conversation.item.create" if event.item:
                conversation.create(event.item, event.previous_item_id)
                if event.item.role == "user":
                    turns.hearing.note_words()
            case "conversation.item.retrieve":
                entry = conversation.get(event.item_id, "item_retrieve_invalid_item_id")
                self._to_client.put("conversation.item.retrieved", item=entry.shown())
            case "conversation.item.delete":
                entry = conversation.get(event.item_id, "item_delete_invalid_item_id")
                turns.not_played(entry)
                conversation.delete(entry)
            case "conversation.item.truncate":
                entry = conversation.get(event.item_id, "item_truncate_invalid_item_id")
                self._truncate(entry, event.audio_end_ms)
            case "response.create":
                self._intake.rate_limit.admit(turns.session_id)
                turns.ask(event.response or Asked())
            case "session.update" | "conversation.item.create":
                raise invalid_field("session" if event.type == "session.update" else "item", "it is required")
            case _:
                raise invalid_field("type", "earguard can't guard that kind of event, so it wasn't passed on")

    def _truncate(self, entry: Entry, end_ms: int) -> None:
        if (entry.item or {}).get("role") != "assistant":
            raise invalid_field("item_id", "only the agent's audio can be truncated")
        # The client may be speaking a reply that has no audio with a voice of its own.
        if entry.message is None or not entry.audio_ms or end_ms < entry.audio_ms - _TRAILING_MS:
            self._turns.not_played(entry)
            voice = self._settings.voice(self._intake.guard.policy.languages)
            heard = voice.said_in(entry.message.text if entry.message else "", end_ms)
            entry.message, entry.audio_ms = Message("assistant", heard), min(end_ms, entry.audio_ms)
            if entry.source:
                self._turns.vendor.context.truncate(entry.source, int(entry.audio_ms), heard)
        self._to_client.put(
            "conversation.item.truncated", item_id=entry.id, content_index=0, audio_end_ms=end_ms
        )


def _passed_on(event: ClientEvent, **fields: object) -> Json:
    event_id = f"{CLIENTS}{event.type.rpartition('.')[2]}:{event.event_id or ''}"
    return {"type": event.type, "event_id": event_id, **fields}
