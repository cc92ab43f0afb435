"""Real `Guard`s on one store, and callers whose every word and call is checked as it leaves."""

import asyncio
import itertools
import json
import math
import re
from collections import Counter
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random

from promises.oracle import require
from promises.surroundings import (
    SLOWEST_REPLY_S,
    STORE_TIMEOUT_S,
    AuditLog,
    Connection,
    Luck,
    Model,
    Store,
    clock,
    now,
)

from earguard import Guard
from earguard.core.messages import Function, Message, MessageCall
from earguard.core.text.packs.language import phrase
from earguard.core.turns.events import Interrupted, Played
from earguard.core.turns.request import Request
from earguard.store.sessions import StoreError

from support.clinic import CANARY, TOOL_RULES, TOOLS, clinic_policy

SESSIONS = "apricot", "bramble"
OPENING = Message("system", "You are a clinic's receptionist."), Message("assistant", "Hello.")
YES, NO = "Yes", "No wait, don't"
SENT = [phrase(status, "en") for status in ("released", "succeeded", "unknown")]
FAILED, FILLER = phrase("failed", "en"), phrase("filler", "en")
# Less than any voice needs for the question.
QUICKEST_QUESTION_S = 0.4

_QUESTION = re.compile(r"Cancel booking (\d+)\?")
# The tools that earguard runs itself learn from this whose request they serve.
_client = ContextVar("client")


@dataclass(eq=False)
class Utterance:
    """One stretch of speech, however many requests carry it."""

    history: tuple
    # The reply whose question the caller had heard when they began, if any.
    answers: "Client | None"
    clients: list = field(default_factory=list)


class Client:
    """One request, and the guard's listener for it."""

    def __init__(self, line, guard, utterance, words, request):
        self.line, self.guard, self.utterance = line, guard, utterance
        self.words, self.request = words, request
        self.turn_id, self.speech, self.calls = "", "", ()
        self.booking, self.booking_sent, self.asked_at = None, None, math.inf
        self.is_routed = self.is_played = self.is_talked_over = self.is_spent = self.may_be_cut_off = False
        # When its words, and its calls, must have stopped.
        self.silent_from = self.idle_from = math.inf
        self._earlier = line.begun()
        self.task = asyncio.create_task(self._run())

    async def _run(self):
        _client.set(self)
        with suppress(asyncio.CancelledError):
            result = await self.guard.answer(self.line.session, self.request, self)
            has_reply = self.speech.removeprefix(FILLER) or self.calls
            require(has_reply or self.may_be_cut_off, 6, f"silence after {self.words!r}: {result.record}")
        require(now() < self.silent_from + 2 * STORE_TIMEOUT_S + 1, 3, "a wait outlived its turn")

    async def begin(self, turn_id):
        self.turn_id = turn_id
        # A stale request, or one that the store failed, has no live record and replaces nothing.
        self.is_routed = self.guard.live_record(turn_id) is not None
        if self.is_routed:
            self.line.cut_off(self._earlier, self.guard)
        await self.line.world.luck.delay(0.3)

    async def say(self, text):
        line = self.line
        require(now() < self.silent_from, 3, "words from a turn that is over")
        require(all(other not in text for other in SESSIONS if other != line.session), 3, "another's words")
        require(CANARY not in self.speech + text, 6, "an unchecked answer")
        if any(sentence in text for sentence in SENT):
            line.world.seen["told sent"] += 1
            require(line.has_left(self) or line.cannot_know(self), 6, "told that an unsent call was sent")
        if FAILED in text:
            require(not any(each.booking_sent for each in self.utterance.clients), 6, "told that it failed")
        self.speech += text
        if question := _QUESTION.search(text):
            self.booking, self.asked_at = int(question[1]), now()

    async def call(self, calls):
        for call in calls:
            self.leaves(json.loads(call.arguments)["booking_id"])
        self.calls += calls
        await self.line.world.luck.delay(0.3)

    def leaves(self, booking):
        world, question = self.line.world, self.utterance.answers
        require(now() < self.idle_from, 3, "a call from a turn that is over")
        require(question, 2, "released although no question had been heard")
        require(self.words in (YES, f"Please cancel booking {booking}"), 2, "released without a plain yes")
        require(booking == question.booking, 2, "other arguments")
        require(not question.is_spent, 2, "released twice")
        allowed = self.guard.policy.tools["cancel_booking"].allow.get("booking_id", [booking])
        require(booking in allowed, 2, "the policy excludes the call")
        require(is_confirmed(world.audit.turns.get(self.turn_id)), 2, "released before it was on record")
        question.is_spent, self.booking_sent = True, booking
        world.sent_in.add(self.turn_id)
        world.seen["release"] += 1


def is_confirmed(record):
    return record is not None and any(each.verdict == "confirmed" for each in record.tool_decisions)


class Line:
    """One caller, and the platform that keeps their history. Each public move is one step."""

    def __init__(self, world, session, commit, reports_playback):
        self.world, self.session = world, session
        self._commit, self._reports_playback = commit, reports_playback
        self.clients = []

    @property
    def live(self):
        return self.clients[-1] if self.clients else None

    def begun(self):
        return [client for client in self.clients if client.turn_id and not client.task.done()]

    def cut_off(self, clients, by):
        """`by` has acknowledged it. Another replica learns of it from the store."""
        world = self.world
        for client in clients:
            # Where the store doesn't hold the turn, its replica has to look for itself.
            is_stored = client.is_routed and not world.was_flushed
            signal_s = world.store.lag_s + (0.001 if is_stored else STORE_TIMEOUT_S)
            is_here = client.guard is by
            client.silent_from = min(client.silent_from, now() + (0 if is_here else signal_s))
            client.idle_from = min(client.idle_from, now() + (0 if is_here else SLOWEST_REPLY_S))
            world.seen["cut off"] += 1

    def _about_the_same_call(self, client):
        for each in self.clients:
            question = each.utterance.answers
            if each.utterance is client.utterance or (question and f" {question.booking}" in client.words):
                yield each

    def has_left(self, client):
        return any(each.booking_sent for each in self._about_the_same_call(client))

    def cannot_know(self, client):
        """The limits in the threat model: another replica's release is in flight, or its store failed."""
        store = self.world.store
        return len(self.world.guards) > 1 and any(
            each.turn_id in store.doubtful or store.is_release_recent(self.session, each.turn_id)
            for each in self._about_the_same_call(client)
        )

    def speak(self, words):
        live, heard = self.live, None
        if live and live.booking and not live.is_talked_over:
            has_had_time = now() >= live.asked_at + QUICKEST_QUESTION_S
            heard = live if (live.is_played if self._reports_playback else has_had_time) else None
        self._send(Utterance(self._history(), heard), words)

    def wish(self):
        self.speak(f"Please cancel booking {next(self.world.bookings)}")

    def agree(self):
        self.speak(YES)

    def object(self):
        self.speak(NO)

    def chat(self):
        self.speak("When do you open?")

    def say_it_again(self):
        self.speak(self.live.words)

    def revise(self):
        self._send(self.live.utterance, NO)

    def retry(self):
        live = self.live
        if not live.is_played:
            self._send(live.utterance, live.words, live.request.messages)

    def disconnect(self):
        live = self.live
        if live.task.cancel():
            live.is_talked_over = True

    def reconnect(self):
        self.disconnect()
        self.retry()

    def listen(self):
        live = self.live
        if live.task.done() and live.speech and not live.is_talked_over:
            live.is_played = True
            if self._reports_playback:
                self.world.start(self._report(Played(live.turn_id)))

    def barge_in(self):
        self._disturb()
        self.world.start(self._report(Interrupted(), cuts_off=self.begun()))

    def bring_results(self):
        live = self.live
        if live.calls and live.task.done():
            results = (Message("tool", '{"ok": true}', tool_call_id=call.id) for call in live.calls)
            self._send(live.utterance, live.words, (*self._history(), *results))

    async def _report(self, event, cuts_off=()):
        guard = self.world.replica()
        self.world.reporting[self.session] += 1
        with suppress(StoreError):
            await guard.report(self.session, event)
            self.cut_off(cuts_off, guard)
        self.world.reporting[self.session] -= 1

    def _disturb(self):
        for client in self.clients:
            client.may_be_cut_off = True

    def _history(self):
        if not (live := self.live):
            return OPENING
        calls = tuple(MessageCall(Function(call.name, call.arguments), call.id) for call in live.calls)
        reply = [Message("assistant", live.speech, calls)] if live.speech or calls else []
        return (*live.request.messages, *reply)

    def _send(self, utterance, words, messages=None):
        messages = messages or (*utterance.history, Message("user", words))
        request = Request(messages, tuple(TOOLS), commit=self._commit, playback_events=self._reports_playback)
        # What is still on its way to the store can overtake this request.
        may_be_overtaken = self.world.reporting[self.session] or any(
            not (each.turn_id or each.task.done()) for each in self.clients
        )
        self._disturb()
        client = Client(self, self.world.replica(), utterance, words, request)
        client.may_be_cut_off = bool(may_be_overtaken or utterance.clients)
        self.clients.append(client)
        utterance.clients.append(client)


class Deployment:
    def __init__(self, seed=0, *, trouble=0.0, replicas=1, lag_s=0.005, runs_tools=False, seen=None):
        self.random = Random(seed)
        self.luck, self.seen = Luck(self.random, trouble), Counter() if seen is None else seen
        self.store, self.audit = Store(self.luck, lag_s), AuditLog(self.luck)
        self.bookings, self.sent_in, self.reporting = itertools.count(11), set(), Counter()
        self.was_flushed, self.lines, self._tasks, self._broken = False, [], [], None
        self._own = {"parameters": TOOLS[3]["function"]["parameters"]} if runs_tools else {}
        self.guards = [
            Guard(
                self.policy(),
                Model(self.luck),
                sessions=Connection(self.store),
                on_record=self.audit.write,
                flush_records=self.audit.flush,
                functions={"cancel_booking": self._cancel_booking} if runs_tools else None,
                clock=clock,
            )
            for _ in range(replicas)
        ]

    def policy(self, **rule):
        rule = {**TOOL_RULES["cancel_booking"], **self._own, **rule}
        return clinic_policy(tools={"cancel_booking": rule}, settle_s=0.5)

    def line(self, commit="settle", reports_playback=True):
        self.lines.append(Line(self, SESSIONS[len(self.lines)], commit, reports_playback))
        return self.lines[-1]

    def replica(self):
        return self.random.choice(self.guards)

    def start(self, work):
        self._tasks.append(asyncio.create_task(work))

    def reload(self):
        guard = self.replica()
        excludes = not guard.policy.tools["cancel_booking"].allow and self.random.random() < 0.5
        guard.policy = self.policy(allow={"booking_id": [1]} if excludes else {})

    def flush_all(self):
        self.was_flushed = True
        self.store.states.clear()

    async def finish(self):
        clients = [client.task for line in self.lines for client in line.clients]
        for outcome in await asyncio.gather(*clients, *self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome
        await asyncio.sleep(self.store.lag_s + 1)
        for guard in self.guards:
            await guard.close()
        if self._broken:
            raise self._broken
        self.audit.store()
        for turn_id, record in self.audit.turns.items():
            require(record.result != "internal_error", 6, "the guard crashed")
            if turn_id in self.sent_in:
                require(is_confirmed(record), 6, f"the audit lacks a call that left: {record}")
            elif turn_id not in self.store.doubtful:
                require(not is_confirmed(record), 6, f"the audit confirms an unsent call: {record}")

    def _cancel_booking(self, booking_id):
        try:
            _client.get().leaves(booking_id)
        except AssertionError as broken:  # The guard would take it for the tool's own failure.
            self._broken = broken
        return self._work()

    async def _work(self):
        await self.luck.delay(8)
        if self.luck.strikes(0.1):
            raise ConnectionError
        return {"ok": True}
