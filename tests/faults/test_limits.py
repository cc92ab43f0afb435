"""One client can't take the gateway from the others."""

import asyncio
import io
import json
import logging
import threading
from functools import partial

import pytest

from earguard import Guard, OpenAIUpstream
from earguard.gateway import intake
from earguard.gateway.body import MAX_TOOLS
from earguard.gateway.intake.limits import (
    MAX_CONTEXT_ITEMS,
    MAX_TEXT_CHARS,
    MAX_TOOL_CALLS,
    MAX_UTTERANCE_CHARS,
)
from earguard.gateway.intake.rate_limit import BURST, PER_SECOND, RateLimit
from earguard.gateway.process.log_limit import LINES_PER_WINDOW, WINDOW_S, LogLimit
from earguard.guard import driver
from earguard.guard.steps import HUGE_BYTES, LARGE_BYTES, WORKERS
from earguard.store.redis_sessions import RedisSessions
from earguard.store.sessions import MemorySessions
from earguard.web.errors import ApiError

from support.clinic import TOOLS, clinic_policy, tool
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call, until
from support.servers import RedisServer

PATH = "/v1/chat/completions"
USER = {"role": "user", "content": "Read this out: hello"}
LARGE = [{"text": "Parking is behind the clinic.\n" * (LARGE_BYTES // 20)}]


async def test_a_session_over_its_rate_gets_a_429_and_others_do_not(model, monkeypatch):
    monkeypatch.setattr(intake, "RateLimit", partial(RateLimit, clock=lambda: 0))
    async with running_gateway(model) as gateway:

        async def post(session_id):
            response = await gateway.http.post(
                PATH, json={"messages": [USER]}, headers={"X-Session-Id": session_id}
            )
            await response.read()
            return response

        assert {(await post("looping")).status for _ in range(BURST)} == {200}
        refused = await post("looping")
        assert (refused.status, refused.headers["Retry-After"]) == (429, "1")
        assert f"{PER_SECOND} requests a second" in (await refused.json())["error"]["message"]
        assert (await post("another")).status == 200
        metrics = await (await gateway.http.get("/metrics")).text()
        assert 'earguard_refused_requests_total{code="rate_limit_exceeded"} 1.0' in metrics


def test_the_rate_recovers_despite_refusals_and_idle_sessions_are_forgotten():
    now = 1000.0
    limit = RateLimit(lambda: now)

    def admitted(count):
        for number in range(count):
            try:
                limit.admit("looping")
            except ApiError:
                return number
        return count

    assert [admitted(1000) for _ in range(3)] == [BURST, 0, 0]
    now += 1
    assert admitted(1000) == PER_SECOND
    now += BURST / PER_SECOND + 1
    limit.admit("another")
    assert len(limit) == 1


CALLS = [{"id": "1", "function": {"name": "a"}}] * (MAX_TOOL_CALLS // 2 + 1)
ITEMS = [{"text": "a"}] * (MAX_CONTEXT_ITEMS + 1)


@pytest.mark.parametrize(
    ("path", "body", "param"),
    [
        (PATH, {"messages": [{"role": "assistant", "tool_calls": CALLS}] * 2}, "messages"),
        (PATH, {"messages": [USER], "tools": [tool("a")] * (MAX_TOOLS + 1)}, "tools"),
        (PATH, {"messages": [USER], "earguard": {"documents": ITEMS}}, "earguard.documents"),
        (PATH, {"messages": [USER], "earguard": {"room_messages": ITEMS}}, "earguard.room_messages"),
        ("/v1/sessions/call-1/context", {"room_messages": ITEMS}, "room_messages"),
    ],
)
async def test_too_many_items_are_refused_by_name(model, path, body, param):
    async with running_gateway(model) as gateway:
        response = await gateway.http.post(path, json=body)
        assert (response.status, (await response.json())["error"]["param"]) == (400, param)


LONG = "a" * (MAX_TEXT_CHARS + 1)


@pytest.mark.parametrize(
    ("message", "tools", "param"),
    [
        ({"role": "system", "content": LONG}, [], "messages[0]"),
        (
            {"role": "assistant", "tool_calls": [{"function": {"name": "a", "arguments": LONG}}]},
            [],
            "messages[0]",
        ),
        ({"role": "user", "content": "a" * (MAX_UTTERANCE_CHARS + 1)}, [], "messages[0]"),
        (USER, [{"function": {"name": "a", "description": LONG}}], "tools"),
        ({"role": "user", "content": LONG}, [], None),
        ({"role": "tool", "content": LONG}, [], None),
    ],
)
async def test_a_text_too_long_to_scan_is_refused_unless_the_policy_cuts_it(model, message, tools, param):
    async with running_gateway(model) as gateway:
        body = io.BytesIO(json.dumps({"messages": [message, USER], "tools": tools}).encode())
        response = await gateway.http.post(PATH, data=body)
        error = (await response.json()).get("error", {})
        assert (response.status, error.get("param")) == (413 if param else 200, param)


async def test_many_long_documents_are_refused(model):
    async with running_gateway(model) as gateway:
        body = io.BytesIO(
            json.dumps({"messages": [USER], "earguard": {"documents": [{"text": LONG}] * 4}}).encode()
        )
        response = await gateway.http.post(PATH, data=body)
        assert (response.status, (await response.json())["error"]["param"]) == (413, "body")


@pytest.fixture(params=["memory", "redis"])
async def guard(request, model, tmp_path):
    """It has room for two sessions."""
    upstream = OpenAIUpstream(model.url, "any")
    if request.param == "memory":
        async with Guard(clinic_policy(), upstream, sessions=MemorySessions(2)) as guard:
            yield guard
    else:
        async with (
            RedisServer(tmp_path) as redis,
            Guard(clinic_policy(), upstream, sessions=RedisSessions(redis.url, "key", 2)) as guard,
        ):
            yield guard


async def test_a_call_too_many_is_turned_away_and_evicts_nobody(guard, model):
    first, second, third = (guard.session(name, tools=TOOLS) for name in "abc")
    model.reply(call("cancel_booking", booking_id=12))
    await first.hear("Cancel booking 12.")
    await first.played()
    await second.hear("Hello?")

    refused = await third.hear("Hello?")
    assert (refused.reason_code, "busy" in refused.speech) == ("too_many_sessions", True)
    assert len((await first.hear("Yes.")).calls) == 1
    await third.end()
    await second.end()
    assert (await third.hear("Hello?")).speech == DEFAULT_REPLY


async def test_expired_sessions_make_room(guard):
    guard.policy = clinic_policy(session_expiry_s=0.2)
    for name in "ab":
        await guard.session(name).hear("Read this out: hello")
    await asyncio.sleep(0.3)
    assert (await guard.session("c").hear("Read this out: hello")).speech.endswith("hello")


@pytest.fixture
def held_step(monkeypatch):
    """Holds any step that runs off the event loop, until `go_on` is set."""
    began, go_on, step = threading.Event(), threading.Event(), driver.step

    def slow_step(*arguments):
        if threading.current_thread() is not threading.main_thread():
            began.set()
            go_on.wait(20)
        return step(*arguments)

    monkeypatch.setattr(driver, "step", slow_step)
    yield began, go_on
    go_on.set()


async def test_other_calls_go_on_while_a_large_request_is_screened(guard, model, held_step):
    began, go_on = held_step
    large = guard.session("a").hear("My number is 415 555 0132. Where do I park?", documents=LARGE)
    await until(began.is_set)
    assert (await guard.session("b").hear("Hello?")).speech == DEFAULT_REPLY
    go_on.set()
    assert (await large).speech == DEFAULT_REPLY
    assert "[PHONE_1]" in str(model.requests[1])


async def test_a_later_turn_does_not_overtake_a_large_one(guard, model, held_step):
    began, go_on = held_step
    session = guard.session("a")
    large = session.hear("Where do I park?", documents=LARGE)
    await until(began.is_set)
    later = session.hear("Read this out: later")
    await asyncio.sleep(0.05)
    assert later.turn_id == ""
    go_on.set()
    assert ((await later).speech, (await large).speech) == ("In your words: later", "")


async def test_a_long_prompt_does_not_queue_behind_huge_requests(model, monkeypatch):
    held, go_on, step = [], threading.Event(), driver.step

    def slow_step(policy, state, *rest):
        if state.session_id.startswith("huge") and threading.current_thread() is not threading.main_thread():
            held.append(state.session_id)
            go_on.wait()
        return step(policy, state, *rest)

    monkeypatch.setattr(driver, "step", slow_step)
    async with Guard(clinic_policy(max_document_chars=10), OpenAIUpstream(model.url, "any")) as guard:
        documents = [{"text": "a" * HUGE_BYTES}]
        huge = [guard.session(f"huge-{n}").hear("Hello?", documents=documents) for n in range(WORKERS)]
        try:
            await until(lambda: len(held) == WORKERS)
            async with asyncio.timeout(20):
                assert (await guard.session("a").hear("Hello?", documents=LARGE)).speech == DEFAULT_REPLY
        finally:
            go_on.set()
        await asyncio.gather(*huge)


def test_a_flood_of_one_log_line_is_cut_short_and_counted():
    limit = LogLimit()

    def passed(at_s, line=1):
        record = logging.makeLogRecord({"msg": "Turn %s failed", "args": ("t",), "lineno": line})
        record.created = at_s
        return limit.filter(record) and record.getMessage()

    assert sum(bool(passed(0)) for _ in range(LINES_PER_WINDOW + 500)) == LINES_PER_WINDOW
    assert passed(1, line=2) == "Turn t failed"
    assert [passed(WINDOW_S), passed(WINDOW_S)] == [
        "Turn t failed (500 like it were left out)",
        "Turn t failed",
    ]
