"""Two gateway processes that share a real Redis and a real PostgreSQL."""

import asyncio
import signal
from contextlib import AsyncExitStack

import openai
import psycopg
import pytest
import pytest_asyncio
from redis.asyncio import Redis

from earguard.gateway.process.log_limit import LINES_PER_WINDOW

from support.caller import read
from support.model_server import DEFAULT_REPLY, ModelServer
from support.replica import CANCELLED, FAULT, PhoneCall, Replica, eventually
from support.servers import PostgresServer, RedisServer

pytestmark = pytest.mark.asyncio(loop_scope="module")
shared = pytest_asyncio.fixture(scope="module", loop_scope="module")


@shared
async def model():
    async with ModelServer() as server:
        yield server


@shared
async def redis(tmp_path_factory):
    async with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="module")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="module")
def new_replica(model, redis, postgres, tmp_path_factory):
    options = "--redis", redis.url, "--database", postgres.url()
    return lambda **keys: Replica(model, tmp_path_factory.mktemp("replica"), *options, **keys)


@shared
async def pair(new_replica):
    async with AsyncExitStack() as stack:
        # Together, so that both try to make the schema.
        replicas = await asyncio.gather(*(stack.enter_async_context(new_replica()) for _ in range(2)))
        yield replicas
    assert not any("Traceback" in replica.log for replica in replicas)


async def verdicts(postgres, phone):
    """For each of the call's stored turns, what was decided about its tools."""
    query = "SELECT tool_decisions FROM turns WHERE session_id = %s ORDER BY created_at_ms"
    async with await psycopg.AsyncConnection.connect(postgres.url()) as database:
        rows = await (await database.execute(query, [phone.id])).fetchall()
    return [[decision["verdict"] for decision in decisions] for (decisions,) in rows]


async def wait_for_service(*replicas):
    async def is_serving():
        replies = [await PhoneCall().say(replica, "Hello?") for replica in replicas]
        return all(heard.speech == DEFAULT_REPLY for heard in replies)

    await eventually(is_serving)


@pytest.mark.parametrize("by", ["report", "new turn"])
async def test_barge_in_on_one_silences_the_other(pair, model, by):
    phone, go_on, disconnects = PhoneCall(), asyncio.Event(), model.disconnects
    model.reply(["Our hours are long. ", go_on, "Late words."])
    stream = await phone.open(pair[0], "When are you open?")
    await anext(stream)
    if by == "report":
        await phone.report(pair[1], "interrupted")
    else:
        assert (await phone.send(pair[1], "Wait, where do I park?")).speech == DEFAULT_REPLY
    await model.wait_for_disconnects(disconnects + 1)
    go_on.set()
    assert (await read(stream)).speech == ""


async def test_a_question_asked_on_one_is_answered_on_the_other(pair, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    assert (await phone.say(pair[1], "Yes.")).called == CANCELLED


async def test_a_hundred_racing_yeses_release_one_call(pair, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    replies = await asyncio.gather(*(phone.send(pair[n % 2], "Yes.") for n in range(100)))
    assert [called for heard in replies for called in heard.called] == CANCELLED


async def test_a_replica_killed_after_asking_leaves_the_question_to_the_other(pair, new_replica, model):
    async with new_replica() as doomed:
        phone = await PhoneCall().hear_question(doomed, model)
    assert (await phone.say(pair[0], "Yes.")).called == CANCELLED


async def test_a_replica_killed_while_the_yes_settles_releases_nothing(pair, new_replica, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    async with new_replica(settle_s=600) as doomed:
        stream = await phone.open(doomed, "Yes.")
        doomed.process.kill()
        with pytest.raises(Exception, match=r"(?i)connection|closed"):
            await read(stream)
    assert [(await phone.send(replica, "Yes.")).called for replica in pair] == [CANCELLED, []]


async def test_a_replica_killed_as_it_releases_leaves_a_record_and_no_second_call(
    pair, new_replica, postgres, model
):
    phone = await PhoneCall().hear_question(pair[0], model)
    async with new_replica() as doomed, await phone.open(doomed, "Yes.") as stream:
        assert (await anext(stream)).choices[0].delta.tool_calls
        doomed.process.kill()
    assert (await verdicts(postgres, phone))[-1] == ["confirmed"]
    again = await phone.send(pair[1], "Yes.")
    assert (again.calls, again.speech) == ([], "That request has been sent, but I don't have its result yet.")


async def test_redis_goes_away_and_comes_back(pair, redis, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    asked = len(model.requests)
    await redis.kill()
    try:
        for replica in pair:
            heard = await phone.send(replica, "Yes.")
            assert (heard.speech, heard.calls, heard.verdict["reason_code"]) == (FAULT, [], "store_error")
            assert await replica.metric("earguard_turns_total", result="store_error") >= 1
        assert await phone.report(pair[0], "interrupted") == 503
        await asyncio.gather(*(PhoneCall().say(pair[0], "Hello?") for _ in range(5 * LINES_PER_WINDOW)))
        assert 0 < pair[0].log.count("Redis can't be reached") < 3 * LINES_PER_WINDOW
        assert len(model.requests) == asked
    finally:
        await redis.start()
    await wait_for_service(*pair)
    assert (await phone.send(pair[1], "Yes.")).calls == []
    await test_barge_in_on_one_silences_the_other(pair, model, "report")


async def test_redis_freezes_during_a_yes(pair, redis, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    redis.process.send_signal(signal.SIGSTOP)
    try:
        heard = await phone.send(pair[0], "Yes.")
    finally:
        redis.process.send_signal(signal.SIGCONT)
    assert (heard.speech, heard.calls) == (FAULT, [])
    await wait_for_service(*pair)
    assert [(await phone.send(replica, "Yes.")).called for replica in pair] == [CANCELLED, []]


async def test_redis_runs_out_of_memory_during_a_yes(pair, redis, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    async with Redis.from_url(redis.url) as client:
        await client.config_set("maxmemory", 1)
        try:
            heard = await phone.send(pair[0], "Yes.")
        finally:
            await client.config_set("maxmemory", 0)
    assert (heard.speech, heard.calls) == (FAULT, [])
    assert [(await phone.send(replica, "Yes.")).called for replica in pair] == [CANCELLED, []]


async def test_the_database_goes_away_and_comes_back(pair, postgres, model):
    replica, chat = pair[0], PhoneCall()
    phone = await PhoneCall().hear_question(replica, model)
    postgres.kill()
    try:
        assert (await chat.say(replica, "When are you open?")).speech == DEFAULT_REPLY
        refused = await phone.say(replica, "Yes.")
        assert (refused.calls, refused.speech) == ([], "That didn't go through.")
        assert await replica.audit_health() == "failing"
        assert await replica.metric("earguard_audit_failures_total") > 0
        assert await replica.metric("earguard_audit_waiting") > 0
    finally:
        postgres.start()
    await replica.wait_for_metric("earguard_audit_waiting", 0)
    assert await verdicts(postgres, chat) == [[]]
    assert await replica.metric("earguard_audit_dropped_total") == 0
    await phone.hear_question(replica, model)
    assert (await phone.say(replica, "Yes.")).called == CANCELLED


async def test_sigterm_drains_a_confirmation_and_flushes_the_audit(pair, new_replica, postgres, model):
    phone = await PhoneCall().hear_question(pair[0], model)
    chat, go_on = PhoneCall(), asyncio.Event()
    async with new_replica(settle_s=1) as leaving:
        model.reply(["We open ", go_on, "at nine."])
        talking = await chat.open(leaving, "When are you open?")
        settling = await phone.open(leaving, "Yes.")
        leaving.process.terminate()
        assert (await read(settling)).called == CANCELLED
        with pytest.raises(openai.APIConnectionError):
            await PhoneCall().send(leaving, "Hello?")
        go_on.set()
        assert (await read(talking)).speech == "We open at nine."
        assert await leaving.ended() == 0
    assert await verdicts(postgres, chat) == [[]]
    assert (await verdicts(postgres, phone))[-1] == ["confirmed"]
