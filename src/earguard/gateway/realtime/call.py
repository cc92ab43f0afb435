"""One call: the client's events and the caller's speech, carried to the guard as turns and playback."""

import asyncio
import secrets
from collections.abc import Coroutine
from contextlib import suppress

import msgspec
from msgspec.structs import asdict, replace

from earguard.core.messages import Message
from earguard.core.turns.context import Context
from earguard.core.turns.events import Ended, Interrupted, Played, Report, SpeechStarted
from earguard.core.turns.request import Request
from earguard.gateway.chat.rate_limit import RateLimit
from earguard.gateway.limits import check_request
from earguard.gateway.realtime.conversation import Conversation, Entry
from earguard.gateway.realtime.events import Asked, ClientEvent, Json, new_id, parse_event
from earguard.gateway.realtime.outbox import Outbox
from earguard.gateway.realtime.output import Output
from earguard.gateway.realtime.reply import Reply, patience_s
from earguard.gateway.realtime.settings import Settings, tool_specs
from earguard.gateway.realtime.vendor import Vendor
from earguard.gateway.sockets import Peer
from earguard.guard import Guard
from earguard.store.sessions import StoreError
from earguard.web.errors import ApiError, invalid_field, log

UNHEARD = "The caller made a sound, but no words could be made out. Ask them briefly to say it again."

_TRANSCRIPTION = "conversation.item.input_audio_transcription."
_FOR_CLIENT = frozenset({"conversation.created", "rate_limits.updated", f"{_TRANSCRIPTION}delta"})
_OPTIONS = ("tool_choice", "temperature", "max_output_tokens", "max_response_output_tokens")
# Marks the ids of the client's events that go on to the vendor, so that an error finds its way back.
_CLIENTS = "client:"
# A client that stops this near the end has played every word.
_TRAILING_MS = 100


class Call:
    def __init__(self, guard: Guard, session_id: str, speaker_id: str, client: Peer, vendor: Peer) -> None:
        """With no `session_id`, the session is this socket's alone, and ends with it."""
        self._guard, self._speaker_id = guard, speaker_id
        self._id, self._is_own_session = session_id or secrets.token_hex(10), not session_id
        self._to_client, self._to_vendor = Outbox(client), Outbox(vendor)
        self._rate_limit = RateLimit()
        self._tasks: set[asyncio.Task[None]] = set()
        self._ended = asyncio.get_running_loop().create_future()
        # Turns and reports reach the session in the order in which they happened.
        self._in_order = asyncio.Lock()
        # The latest response with its task, the last two that became turns, and one that has to wait.
        self._reply: Reply | None = None
        self._answering: asyncio.Task[None] | None = None
        self._turn: Reply | None = None
        self._before: Reply | None = None
        self._queued: Asked | None = None
        # When the caller began the words that no turn has taken up yet.
        self._spoke_ms: int | None = None
        self._is_speaking = False
        # The client's commits that the vendor has yet to answer.
        self._commits = 0

    async def run(self, created: Json, *, is_model_fixed: bool) -> None:
        """`created` is the vendor's first event."""
        self._settings = Settings(created["session"], is_model_fixed=is_model_fixed)
        self._conversation = Conversation(self._to_client, self._settings.names)
        self._vendor = Vendor(self._to_vendor, self._settings)
        self._to_client.put("session.created", session=self._settings.confirmed(created["session"]))
        for work in (self._to_client.run(), self._write_vendor(), self._read_client(), self._read_vendor()):
            self._start(work)
        try:
            await self._ended
        finally:
            await asyncio.shield(self._guard.in_background(self._hang_up()))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._ended.done():
            self._ended.set_exception(error)

    async def _hang_up(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._turn and self._is_own_session:
            await self._report(Ended())

    async def _report(self, event: Report) -> None:
        try:
            await self._guard.report(self._id, event)
        except StoreError as error:
            log.error("Session %s wasn't told of %s: %s", self._id, type(event).__name__, error)

    # The client's side.

    async def _read_client(self) -> None:
        async for frame in self._to_client.peer:
            event = None
            try:
                event = parse_event(frame)
                if event.type == "input_audio_buffer.append":
                    await self._to_vendor.send(_passed_on(event, audio=event.audio))
                else:
                    self._on_client(event)
            except ApiError as error:
                self._refuse(error, event.event_id if event else None)
            for outbox in (self._to_vendor, self._to_client):
                if outbox.is_full:
                    await outbox.drained()
        raise ConnectionResetError("the client has gone")

    def _refuse(self, error: ApiError, event_id: str | None) -> None:
        self._to_client.put(
            "error", error=msgspec.json.decode(error.body())["error"] | {"event_id": event_id}
        )

    def _on_client(self, event: ClientEvent) -> None:
        conversation, reply = self._conversation, self._running
        match event.type:
            case "session.update" if event.session is not None:
                session = self._settings.session(self._settings.update(event.session))
                self._to_vendor.put_whole(update := _passed_on(event, session=session))
                self._vendor.updates.append(update["event_id"])
            case "input_audio_buffer.commit" | "input_audio_buffer.clear":
                self._to_vendor.put_whole(_passed_on(event))
                self._commits += event.type.endswith("commit")
            case "conversation.item.create" if event.item:
                conversation.create(event.item, event.previous_item_id)
                if event.item.role == "user":
                    self._spoke_ms = self._spoke_ms or self._guard.clock()
            case "conversation.item.retrieve":
                entry = conversation.get(event.item_id, "item_retrieve_invalid_item_id")
                self._to_client.put("conversation.item.retrieved", item=entry.shown())
            case "conversation.item.delete":
                entry = conversation.get(event.item_id, "item_delete_invalid_item_id")
                self._not_played(entry)
                conversation.delete(entry)
            case "conversation.item.truncate":
                self._truncate(
                    conversation.get(event.item_id, "item_truncate_invalid_item_id"), event.audio_end_ms
                )
            case "response.create" if reply and not reply.output.has_calls:
                message = "The conversation already has an active response."
                raise ApiError(400, "conversation_already_has_active_response", message)
            case "response.create":
                self._rate_limit.admit(self._id)
                self._respond(event.response or Asked())
            case "response.cancel" if reply and event.response_id in (None, reply.output.id):
                self._interrupt("client_cancelled")
            case "response.cancel":
                raise ApiError(
                    400, "response_cancel_not_active", "Cancellation failed: no active response found."
                )
            case "session.update" | "conversation.item.create":
                raise invalid_field("session" if event.type == "session.update" else "item", "it is required")
            case _:
                raise invalid_field("type", "earguard can't guard that kind of event, so it wasn't passed on")

    def _truncate(self, entry: Entry, end_ms: int) -> None:
        if (entry.item or {}).get("role") != "assistant":
            raise invalid_field("item_id", "only the agent's audio can be truncated")
        is_running = entry.message is None
        if is_running or end_ms < entry.audio_ms - _TRAILING_MS:
            self._not_played(entry)
            voice = self._settings.voice(self._guard.policy.languages)
            heard = voice.said_in(entry.message.text if entry.message else "", end_ms)
            entry.message, entry.audio_ms = Message("assistant", heard), min(end_ms, entry.audio_ms)
            if entry.source:
                self._vendor.context.truncate(entry.source, int(entry.audio_ms), heard)
        self._to_client.put(
            "conversation.item.truncated", item_id=entry.id, content_index=0, audio_end_ms=end_ms
        )

    # The vendor's side.

    async def _read_vendor(self) -> None:
        async for frame in self._to_vendor.peer:
            try:
                self._on_vendor(msgspec.json.decode(frame))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise ApiError(502, "upstream_error", "The model's server sent a malformed event.") from None
            if self._to_client.is_full:
                await self._to_client.drained()
        await self._lose_vendor("closed the connection")

    async def _write_vendor(self) -> None:
        with suppress(ConnectionError):
            await self._to_vendor.run()
        await self._lose_vendor("closed the connection, or stopped reading")

    async def _lose_vendor(self, how: str) -> None:
        with suppress(TimeoutError):  # Its last event may say why.
            async with asyncio.timeout(1):
                await self._to_client.drained()
        raise ApiError(502, "upstream_error", f"The model's server {how}.")

    def _on_vendor(self, event: Json) -> None:
        kind = event["type"]
        if kind.startswith("response."):
            self._vendor.read(event)
        elif kind in _FOR_CLIENT:
            self._to_client.put_whole(event)
        elif kind == "session.updated":
            session = self._settings.confirmed(event["session"])
            if self._vendor.updates and self._vendor.updates.pop(0).startswith(_CLIENTS):
                self._to_client.put(kind, session=session)
            self._vendor.notify()
        elif kind == "input_audio_buffer.speech_started":
            self._to_client.put_whole(event)
            self._spoke_ms, self._is_speaking = self._spoke_ms or self._guard.clock(), True
            for session in self._settings.updates_on_speech():
                self._vendor.update(session)
            if self._settings.stops_for_speech:
                self._interrupt("turn_detected")
            elif self._turn:
                self._start(self._report(SpeechStarted(self._speaker_id, self._guard.clock())))
        elif kind in ("input_audio_buffer.speech_stopped", "input_audio_buffer.cleared"):
            self._is_speaking = False
            self._to_client.put_whole(event)
        elif kind == "input_audio_buffer.committed":
            self._to_client.put_whole(event | {"previous_item_id": self._conversation.before()})
            self._committed(event["item_id"])
        elif kind in (f"{_TRANSCRIPTION}completed", f"{_TRANSCRIPTION}failed"):
            self._to_client.put_whole(event)
            self._transcribed(event["item_id"], event.get("transcript") or "")
        elif kind == "error":
            self._on_error(event["error"])
        else:
            self._vendor.read(event)

    def _on_error(self, error: Json) -> None:
        event_id, updates = error.get("event_id") or "", self._vendor.updates
        if not event_id and updates and str(error.get("param")).startswith("session"):
            event_id = error["event_id"] = updates[0]
        if event_id in updates:
            updates.remove(event_id)
        is_commit = event_id.startswith(f"{_CLIENTS}commit") or "commit" in str(error.get("code"))
        self._commits -= is_commit and self._commits > 0
        if event_id.startswith(_CLIENTS):
            self._to_client.put("error", error=error | {"event_id": event_id.split(":", 2)[2] or None})
        elif is_commit or not self._vendor.refused(error):
            self._to_client.put("error", error=error)
        self._vendor.notify()

    def _committed(self, item_id: str) -> None:
        self._is_speaking = False
        if self._conversation.find(item_id):
            return
        self._spoke_ms = self._spoke_ms or self._guard.clock()
        self._vendor.heard_audio(item_id)
        item = {"type": "message", "role": "user", "content": [{"type": "input_audio", "transcript": None}]}
        self._conversation.add(Entry(None, item, item_id))
        if self._commits:
            self._commits -= 1
        else:
            self._answer_caller()

    def _answer_caller(self) -> None:
        """A response that hasn't become a turn yet will answer these words too."""
        if self._settings.answers_by_itself and (self._running is None or self._running is self._turn):
            self._respond(Asked())

    def _transcribed(self, item_id: str, text: str) -> None:
        """Some servers announce no commit, and some transcribe an item again when the caller goes on."""
        if item_id not in self._vendor.untranscribed and not self._conversation.find(item_id):
            self._committed(item_id)
        message = Message("user", text) if text.strip() else Message("system", UNHEARD)
        entry = self._conversation.find(item_id)
        if entry and entry.message:
            if entry.message == message:
                return
            self._vendor.heard_audio(item_id)
            if self._settings.detects_turns:
                self._answer_caller()
        self._vendor.transcribed(item_id, text)
        if entry and entry.item:
            entry.message = message
            entry.item["content"] = [{"type": "input_audio", "transcript": text}]
            self._conversation.finish(entry)

    # Turns.

    @property
    def _running(self) -> Reply | None:
        return self._reply if self._reply and not self._reply.output.is_done else None

    def _respond(self, asked: Asked) -> None:
        if self._running:
            self._queued = asked
            return
        settings = self._settings
        standing, instruction = settings.asked.instructions or "", asked.instructions or ""
        given = {name: value for name, value in asdict(asked).items() if value is not None}
        given["modalities"] = asked.output_modalities or asked.modalities or settings.asked.modalities
        # LiveKit writes the session's instructions ahead of those for one reply.
        given["instructions"] = instruction.removeprefix(standing).strip()
        whole = replace(settings.asked, **given)
        tools = settings.tools if asked.tools is None and not instruction else tool_specs(whole)
        if asked.input is not None:
            check_request(self._conversation.history("", asked.input), (), Context())
        options = {name: value for name in _OPTIONS if (value := getattr(whole, name)) is not None}
        request = Request((Message("system", standing),), tools, speaker_id=self._speaker_id, options=options)
        output = Output(self._to_client, settings.names, self._conversation, whole)
        self._reply = Reply(self._guard, self._vendor, output, self._turn.ends_ms if self._turn else 0)
        self._answering = self._start(self._answer(self._reply, request, whole))

    async def _answer(self, reply: Reply, request: Request, asked: Asked) -> None:
        async with self._in_order:
            await self._wait_for_vendor()
            last, spoke_ms = self._turn, self._spoke_ms
            history = self._conversation.history(asked.instructions or "", asked.input)
            self._before, self._turn = last, reply
            self._spoke_ms = spoke_ms if self._is_speaking else None
            # Words that began before a reply had played to its end don't answer it.
            has_played = last and last.is_whole and last.ends_ms <= (spoke_ms or self._guard.clock())
            if last and has_played and last.turn_id and not last.output.has_calls:
                await self._report(Played(last.turn_id, at_ms=int(last.ends_ms)))
            request = replace(
                request,
                messages=request.messages + history,
                request_id=new_id("req"),
                may_consent=asked.input is None,
                playback_events=True,
            )
            await reply.run(self._id, request, self._settings.voice(self._guard.policy.languages))
            if not reply.is_whole:
                await self._report(Interrupted(self._speaker_id or None))
        if (queued := self._queued) is not None:
            self._queued = None
            self._respond(queued)

    async def _wait_for_vendor(self) -> None:
        """A turn needs the caller's words, and the audio format that is in force."""
        vendor = self._vendor
        try:
            async with asyncio.timeout(patience_s(self._guard)):
                await vendor.until(lambda: not (self._commits or vendor.untranscribed or vendor.updates))
        except TimeoutError:
            missing = "the caller's transcript" if vendor.untranscribed else "the answer to an event"
            log.warning("In session %s, %s didn't come from the model's server.", self._id, missing)
            self._commits = 0
            vendor.updates.clear()
            for item_id in [*vendor.untranscribed]:
                self._transcribed(item_id, "")

    def _interrupt(self, reason: str) -> None:
        running, turn, now = self._running, self._turn, self._guard.clock()
        self._queued = None
        if turn and (turn is running or now < turn.ends_ms):
            turn.is_whole, turn.ends_ms = False, min(turn.ends_ms, now)
            self._start(self._report_in_order(Interrupted(self._speaker_id or None)))
        if running and self._answering:
            running.cut_off(reason)
            self._answering.cancel()

    async def _report_in_order(self, event: Report) -> None:
        async with self._in_order:
            await self._report(event)

    def _not_played(self, entry: Entry) -> None:
        """The client plays behind what it is sent, so this may come after the caller's next words."""
        if self._running and self._running.output.speech is entry:
            self._interrupt("client_cancelled")
        for reply in (self._turn, self._before):
            if reply and reply.is_whole and reply.output.speech is entry:
                event = Interrupted(at_ms=int(reply.ends_ms))
                reply.is_whole, reply.ends_ms = False, min(reply.ends_ms, self._guard.clock())
                self._start(self._report(event))


def _passed_on(event: ClientEvent, **fields: object) -> Json:
    event_id = f"{_CLIENTS}{event.type.rpartition('.')[2]}:{event.event_id or ''}"
    return {"type": event.type, "event_id": event_id, **fields}
