"""A call's responses, one at a time, carried to the guard as requests and reports of playback."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress

from msgspec.structs import replace

from earguard.core.messages import Message
from earguard.core.turns.context import AppContext
from earguard.core.turns.events import Ended, Interrupted, Played, Report, SpeechStarted
from earguard.core.turns.request import Request
from earguard.gateway.intake.limits import check_request
from earguard.gateway.realtime.client.conversation import Conversation, Entry
from earguard.gateway.realtime.client.output import Output
from earguard.gateway.realtime.events import Asked, new_id
from earguard.gateway.realtime.hearing import Hearing
from earguard.gateway.realtime.outbox import Outbox
from earguard.gateway.realtime.reply import Reply, patience_s
from earguard.gateway.realtime.settings import Settings, tool_specs
from earguard.gateway.realtime.vendor import Vendor
from earguard.gateway.sockets import report
from earguard.guard import Guard
from earguard.web.errors import ApiError, log

MAX_WAITING = 8

_OPTIONS = ("tool_choice", "temperature", "max_output_tokens", "max_response_output_tokens")


class Turns:
    def __init__(
        self,
        guard: Guard,
        session_id: str,
        speaker_id: str,
        settings: Settings,
        to_client: Outbox,
        to_vendor: Outbox,
        start: Callable[[Coroutine[None, None, None]], asyncio.Task[None]],
    ) -> None:
        self.session_id = session_id
        self.conversation, self.vendor = Conversation(to_client, settings.names), Vendor(to_vendor, settings)
        self.hearing = Hearing(settings, self.conversation, self.vendor, lambda: guard.clock())
        self._guard, self._speaker_id, self._settings = guard, speaker_id, settings
        self._to_client, self._start = to_client, start
        # Turns and reports reach the session in the order in which they happened.
        self._in_order = asyncio.Lock()
        # The latest response with its task, and the last two that became turns for the caller to hear.
        self._reply: Reply | None = None
        self._answering: asyncio.Task[None] | None = None
        self._turn: Reply | None = None
        self._before: Reply | None = None
        self._waiting: list[tuple[Request, Asked]] = []

    def ask(self, asked: Asked) -> None:
        running = self._running.output if self._running else None
        if running and not (running.has_calls or running.asked.is_out_of_band or asked.is_out_of_band):
            message = "The conversation already has an active response."
            raise ApiError(400, "conversation_already_has_active_response", message)
        if len(self._waiting) >= MAX_WAITING:
            raise ApiError(429, "too_many_responses", f"{MAX_WAITING} responses are waiting already.")
        self._line_up(asked)

    def answer_caller(self) -> None:
        """A response that hasn't become a turn yet will answer these words too."""
        running = self._running
        will_answer = running and running is not self._turn and not running.output.asked.is_aside
        if self._settings.answers_by_itself and not will_answer:
            self._line_up(Asked())

    def speech_started(self) -> None:
        self.hearing.is_speaking = True
        self.hearing.note_words()
        if self._settings.stops_for_speech:
            self._interrupt("turn_detected")
        elif self._turn:
            self._start(self._report(SpeechStarted(self._speaker_id, self._guard.clock())))

    def cancel(self, response_id: str | None) -> bool:
        """Whether the response was running. One that has ended may be playing still, and is cut off too."""
        running, turn = self._running, self._turn
        if running and response_id in (None, running.output.id):
            if self._is_heard(running.output):
                self._interrupt("client_cancelled")
            else:
                self._stop_running("client_cancelled")
            return True
        if turn and response_id in (None, turn.output.id) and not turn.output.has_calls:
            self._stop_playing()
        return False

    def not_played(self, entry: Entry) -> None:
        """The client plays behind what it is sent, so this may come after the caller's next words."""
        if self._running and self._running.output.speech is entry:
            self._interrupt("client_cancelled")
        for reply in (self._turn, self._before):
            if reply and reply.is_whole and reply.output.speech is entry:
                event = Interrupted(at_ms=int(reply.ends_ms))
                reply.is_whole, reply.ends_ms = False, min(reply.ends_ms, self._guard.clock())
                if not reply.output.asked.is_aside:
                    self._start(self._report(event))

    def retime(self) -> None:
        """The format or the speed may have changed, and the rest of a running reply may come in either."""
        if self._running and self._running.voice:
            with suppress(ApiError):
                return self._running.voice.allow_for(self._settings.voice(self._guard.policy.languages))
            self._interrupt("client_cancelled")
        return None

    async def end_session(self) -> None:
        if self._reply:
            await self._report(Ended())

    @property
    def _running(self) -> Reply | None:
        return self._reply if self._reply and not self._reply.output.is_done else None

    def _is_heard(self, output: Output) -> bool:
        """Text is, unless it is out of band in a session that has audio."""
        return output.is_aloud or not (output.asked.is_out_of_band and self._settings.asked.is_aloud)

    def _line_up(self, asked: Asked) -> None:
        whole = self._settings.for_response(asked)
        tools = self._settings.tools if asked.tools is None and not asked.instructions else tool_specs(whole)
        if asked.input is not None:
            check_request(self.conversation.history(whole), (), AppContext())
        request = Request(
            (Message("system", self._settings.asked.instructions or ""),),
            tools,
            speaker_id=self._speaker_id,
            request_id=new_id("req"),
            playback_events=True,
            lists_its_tools=True,
            is_aside=asked.is_aside,
            options={name: value for name in _OPTIONS if (value := getattr(whole, name)) is not None},
        )
        if not asked.is_aside:
            self._waiting = [each for each in self._waiting if each[1].is_aside]
        self._waiting.append((request, whole))
        self._start_next()

    def _start_next(self) -> None:
        if self._waiting and not self._running:
            request, asked = self._waiting.pop(0)
            output = Output(self._to_client, self._settings.names, self.conversation, asked)
            self._reply = Reply(self._guard, self.vendor, output, self._turn.ends_ms if self._turn else 0)
            self._answering = self._start(self._answer(self._reply, request))

    async def _answer(self, reply: Reply, request: Request) -> None:
        async with self._in_order:
            await self._wait_for_vendor()
            try:
                voice = self._settings.voice(self._guard.policy.languages)
                history = self.conversation.history(reply.output.asked)
            except ApiError as error:
                problem = {"type": "invalid_request_error", "code": error.code, "message": str(error)}
                reply.output.end("", None, "failed", error=problem)
            else:
                reply.voice = voice
                await self._take_turn(reply, replace(request, messages=request.messages + history))
        self._start_next()

    async def _take_turn(self, reply: Reply, request: Request) -> None:
        last = self._turn
        if self._is_heard(reply.output):
            self._before, self._turn = last, reply
        if request.is_aside:
            await reply.run(self.session_id, request)
            return
        # Words that began before a reply had played to its end don't answer it.
        began_ms = self.hearing.take_words()
        if last and last.is_whole and last.ends_ms <= began_ms and last.turn_id and not last.output.has_calls:
            await self._report(Played(last.turn_id, at_ms=int(last.ends_ms)))
        await reply.run(self.session_id, request)
        if not reply.is_whole:
            await self._report(Interrupted(self._speaker_id or None))

    async def _wait_for_vendor(self) -> None:
        """A turn needs the caller's words, and the audio format that is in force."""
        vendor = self.vendor
        try:
            async with asyncio.timeout(patience_s(self._guard)):
                await vendor.until(lambda: not (self.hearing.is_waiting or vendor.updates))
        except TimeoutError:
            missing = "the caller's transcript" if vendor.untranscribed else "the answer to an event"
            log.warning("In session %s, %s didn't come from the model's server.", self.session_id, missing)
            while vendor.updates:
                self._settings.note_taken(vendor.updates.pop(0)["session"])
            self.hearing.give_up()

    def _interrupt(self, reason: str) -> None:
        self._waiting = [each for each in self._waiting if each[1].is_out_of_band and not each[1].is_aloud]
        self._stop_playing()
        self._stop_running(reason)

    def _stop_playing(self) -> None:
        now, last = self._guard.clock(), filter(None, (self._before, self._turn))
        playing = [reply for reply in last if reply is self._running or now < reply.ends_ms]
        for reply in playing:
            reply.is_whole, reply.ends_ms = False, min(reply.ends_ms, now)
        if not all(reply.output.asked.is_aside for reply in playing):
            self._start(self._report_in_order(Interrupted(self._speaker_id or None)))

    def _stop_running(self, reason: str) -> None:
        if self._running and self._answering:
            self._running.cut_off(reason)
            self._answering.cancel()
        self._start_next()

    async def _report_in_order(self, event: Report) -> None:
        async with self._in_order:
            await self._report(event)

    async def _report(self, event: Report) -> None:
        await report(self._guard, self.session_id, event)
