"""Two guards sharing a real Redis, and the default store's expiry."""

import asyncio
import gc
import signal
import tempfile
import tracemalloc
from contextlib import AsyncExitStack
from pathlib import Path

import msgspec
import pytest
from redis.asyncio import Redis

from earguard import Guard, OpenAIUpstream
from earguard.core.messages import Message
from earguard.core.turns.events import Interrupted, Played
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State
from earguard.guard import Reply
from earguard.store.redis_sessions import RedisSessions
from earguard.store.sessions import MemorySessions

from support.clinic import SYSTEM_PROMPT, TOOLS, clinic_policy, tool
from support.model_server import DEFAULT_REPLY, STALL, call, is_note, until
from support.servers import RedisServer

ASKING = (Message("user", "cancel booking 12, my number is 415 555 0132"),)
YES = (*ASKING, Message("assistant", "Cancel booking 12? Please say yes or no."), Message("user", "yes"))


@pytest.fixture
async def redis(tmp_path):
    async with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
async def replica(model, redis):
    async with AsyncExitStack() as stack:

        async def start(secret="shared"):
            sessions = RedisSessions(redis.url, secret)
            guard = Guard(clinic_policy(), OpenAIUpstream(model.url, "any"), sessions=sessions)
            return await stack.enter_async_context(guard)

        yield start


def ask(guard, messages):
    return Reply(guard, "call-1", Request(messages, tuple(TOOLS)))


async def question_heard(guard, model):
    model.reply(call("cancel_booking", booking_id=12))
    await ask(guard, ASKING)
    await guard.report("call-1", Played())


async def test_racing_yeses_on_two_replicas_release_one_call(replica, model):
    guards = [await replica(), await replica()]
    await question_heard(guards[0], model)
    replies = await asyncio.gather(*(ask(guards[n % 2], YES) for n in range(100)))
    assert [released.name for reply in replies for released in reply.calls] == ["cancel_booking"]


async def test_barge_in_on_one_replica_silences_the_other(replica, model):
    first, second = await replica(), await replica()
    model.reply(["Once upon a time ", STALL])
    words = aiter(ask(first, ASKING))
    await anext(words)
    await second.report("call-1", Interrupted())

    await model.wait_for_disconnects()
    assert [text async for text in words] == []


async def test_sessions_are_encrypted_and_expire(replica, redis):
    await ask(await replica(), ASKING)
    async with Redis.from_url(redis.url) as client:
        (key,) = await client.keys("earguard:session:*")
        stored = key + await client.get(key)
        assert 0 < await client.ttl(key) <= 1800
    assert not any(text in stored for text in (b"4155550132", b"call-1", b"booking"))
    assert (await ask(await replica("another key"), YES)).reason_code == "store_error"


@pytest.mark.parametrize("fault", ["killed", "frozen"])
async def test_turns_fail_while_redis_is_away_and_then_resume(replica, redis, model, fault):
    guard = await replica()
    await ask(guard, ASKING)
    if fault == "killed":
        await redis.kill()
    else:
        redis.process.send_signal(signal.SIGSTOP)
    reply = await ask(guard, YES)
    assert (reply.reason_code, len(model.requests)) == ("store_error", 1)

    if fault == "killed":
        await redis.start()
    else:
        redis.process.send_signal(signal.SIGCONT)
    assert (await ask(guard, YES)).speech == DEFAULT_REPLY


async def test_an_older_snapshot_does_not_release_a_call_again(replica, redis, model):
    guard = await replica()
    await question_heard(guard, model)
    async with Redis.from_url(redis.url) as client:
        await client.save()
    assert len((await ask(guard, YES)).calls) == 1

    await redis.kill()
    await redis.start()
    again = await ask(guard, YES)
    assert (again.calls, again.speech) == ((), DEFAULT_REPLY)


async def test_an_idle_session_is_forgotten_from_memory(model):
    async with Guard(clinic_policy(session_expiry_s=0.3), OpenAIUpstream(model.url, "any")) as guard:
        await ask(guard, ASKING)
        await until(lambda: len(guard.sessions) == 0)
        assert (await ask(guard, YES)).speech == DEFAULT_REPLY


@pytest.mark.parametrize(("spool_from", "folder"), [(1000, "."), (0, "."), (0, "missing")])
async def test_a_packed_session_goes_on_as_it_was(model, monkeypatch, tmp_path, spool_from, folder):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / folder))
    sessions = MemorySessions(pack_after_s=0, spool_from=spool_from)
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any"), sessions=sessions) as guard:
        session = guard.session("call-1", system_prompt=SYSTEM_PROMPT, tools=TOOLS)

        async def after_a_pause(words):
            await until(lambda: not sessions._active)
            return await session.hear(words)

        model.reply("Noted.", call("cancel_booking", booking_id=12))
        await session.hear("My number is 415 555 0132.")
        await after_a_pause("Cancel booking 12.")
        await session.played()
        [released] = (await after_a_pause("Yes.")).calls
        await session.tool_results({released.id: '{"status": "ok"}'})
        model.reply("I have 415 555 0132.")
        assert "555" not in (await after_a_pause("Which number do you have?")).speech
        first, last = model.requests[0]["messages"], model.requests[-1]["messages"]
        assert (last[: len(first)], len(sessions)) == (first, 1)

        await until(lambda: not sessions._active)
        assert len(sessions._spool) == ((spool_from, folder) == (0, "."))
        assert not list(tmp_path.iterdir())
        await session.end()
        assert len(sessions) == 0


@pytest.mark.parametrize("then", ["a pause", "another policy"])
@pytest.mark.parametrize(
    ("said", "corrected"),
    [("my verification code is 4821", "sorry, I mean 4822"), ("验证码是4821", "不对，是4822")],
)
async def test_a_value_that_the_caller_corrected_stays_hidden(model, then, said, corrected):
    sessions = MemorySessions(pack_after_s=0)
    rules = {"verify": {"effect": "read", "reveal": {"value": "OTP"}}}
    async with Guard(
        clinic_policy(tools=rules), OpenAIUpstream(model.url, "any"), sessions=sessions
    ) as guard:
        session = guard.session("call-1", tools=[tool("verify", value="string")])
        model.reply(call("verify", value="[OTP_1]"))
        [released] = (await session.hear(said)).calls
        await session.tool_results({released.id: "4821 doesn't match"})
        await session.hear(corrected)
        if then == "a pause":
            await until(lambda: sessions._packed)
        else:
            guard.policy = clinic_policy(tools=rules, max_segment_chars=1000)
        await session.hear("Are you there?")
    before, after = (request["messages"] for request in model.requests[-2:])
    assert ("4821" in released.arguments, "4821" in str(after)) == (True, False)
    assert after[: len(before)] == before


async def test_a_spooled_session_is_sealed_and_damage_to_it_fails_the_turn(model):
    sessions = MemorySessions(pack_after_s=0, spool_from=0)
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any"), sessions=sessions) as guard:
        await ask(guard, ASKING)
        await until(lambda: not sessions._active)
        database = sessions._spool._database
        assert (await sessions.read("call-1")).speakers
        stored = database.serialize()
        assert b"call-1" not in stored and sessions._spool.get("call-1", 0)[:20] not in stored

        database.execute("UPDATE sessions SET sealed = zeroblob(99)")
        assert (await ask(guard, YES)).record.result == "store_error"


async def test_spooled_sessions_expire(model):
    sessions = MemorySessions(pack_after_s=0.01, spool_from=0)
    policy = clinic_policy(session_expiry_s=0.3)
    async with Guard(policy, OpenAIUpstream(model.url, "any"), sessions=sessions) as guard:
        await ask(guard, ASKING)
        await until(lambda: not sessions._active)
        await until(lambda: len(sessions) == 0)
        assert (await ask(guard, YES)).speech == DEFAULT_REPLY


async def test_idle_sessions_take_a_fraction_of_the_memory():
    async def bytes_kept(pack_after_s):
        sessions = MemorySessions(pack_after_s=pack_after_s)
        async with Guard(clinic_policy(), sessions=sessions) as guard:
            tracemalloc.start()
            for number in range(30):
                session = guard.session(str(number), system_prompt=SYSTEM_PROMPT, tools=TOOLS)
                for turn in range(8):
                    await session.hear(f"Read this out: line {turn} of the notice for room {number}.")
            del session
            await until(lambda: pack_after_s or not sessions._active)
            gc.collect()
            kept, _ = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            return kept

    await bytes_kept(600)  # Patterns are compiled on first use.
    assert await bytes_kept(0) < await bytes_kept(600) / 2


@pytest.mark.parametrize("sample", sorted((Path(__file__).parent / "samples").glob("session-*.json")))
async def test_a_call_saved_by_an_earlier_version_goes_on(model, sample):
    saved = msgspec.json.decode(sample.read_bytes())
    state = msgspec.convert(saved["state"], State)
    history = (*msgspec.convert(saved["messages"], tuple[Message, ...]), Message("user", "Yes."))
    now = state.speakers[""].turn.began_ms + 5000
    async with Guard(clinic_policy(), OpenAIUpstream(model.url, "any"), clock=lambda: now) as guard:
        await guard.sessions.update("call-1", lambda _: (state, []), 60)
        assert [released.name for released in (await ask(guard, history)).calls] == ["cancel_booking"]
        await ask(guard, (*history, Message("assistant", "Done."), Message("user", "Thanks.")))
    system, *history = model.requests[0]["messages"]
    first, noted, quotation, *_ = (message["content"] for message in history if not is_note(message))
    assert system["content"].endswith(SYSTEM_PROMPT)
    assert (first, noted, quotation[:4]) == ("My number is [PHONE_1].", "Noted.", "<doc")
