"""The audit's database goes away or fills up, and replicas share their stores."""

import asyncio
import resource
import sys
from contextlib import AsyncExitStack

import aiohttp
import psycopg
import pytest

from earguard.core.policy import Policy
from earguard.gateway.server import StartupError
from earguard.operations import operating

from support.audit import record, store
from support.clinic import TOOLS, clinic_policy
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call, until
from support.serve import addresses, command
from support.servers import RedisServer, free_port

FULL_DISK = """
CREATE FUNCTION refuse() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;
CREATE TRIGGER full_disk BEFORE INSERT ON turns EXECUTE FUNCTION refuse();
"""


async def say(http, session, *texts):
    """`texts` are the caller's and the agent's by turns."""
    messages = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
    body, headers = {"messages": messages, "tools": TOOLS}, {"X-Session-Id": session}
    reply = await (await http.post("/v1/chat/completions", json=body, headers=headers)).json()
    return reply["turn_id"], reply["choices"][0]["message"]


async def cancel(model, session, asking, answering):
    """The calls that a yes releases."""
    model.reply(call("cancel_booking", booking_id=12))
    turn_id, question = await say(asking, session, "Cancel booking 12")
    await asking.post(f"/v1/sessions/{session}/events", json={"event": "played", "turn_id": turn_id})
    _, answer = await say(answering, session, "Cancel booking 12", question["content"], "Yes")
    return [each["function"]["name"] for each in answer.get("tool_calls", ())]


async def ride_out(model, http, begin, end):
    async def complain():
        return (await http.post("/v1/feedback", json={"turn_id": turn_id, "kind": "wrong_answer"})).status

    async def health():
        return (await (await http.get("/healthz")).json())["audit"]

    assert await cancel(model, "before", http, http) == ["cancel_booking"]
    await asyncio.to_thread(begin)
    turn_id, message = await say(http, "chat", "Hello")
    assert message["content"] == DEFAULT_REPLY
    assert await cancel(model, "during", http, http) == []
    assert (await complain(), await health()) == (503, "failing")
    assert "earguard_audit_failures_total 0.0" not in await (await http.get("/metrics")).text()
    await asyncio.to_thread(end)
    async with asyncio.timeout(30):
        while await health() != "ok":  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    assert await complain() == 201
    assert await cancel(model, "after", http, http) == ["cancel_booking"]


async def test_postgres_goes_away_and_comes_back(model, postgres, postgres_url, caplog):
    async with running_gateway(model, clinic_policy(), database=postgres_url) as gw:
        await ride_out(model, gw.http, postgres.kill, postgres.start)
        assert len(await gw.records()) == 7
    assert "can't be written" in caplog.text and postgres.PASSWORD not in caplog.text


async def test_postgres_reports_a_full_disk(model, postgres, postgres_url, caplog):
    name = postgres_url.rpartition("/")[2]
    async with running_gateway(model, clinic_policy(), database=postgres_url) as gw:
        await ride_out(
            model,
            gw.http,
            lambda: postgres.execute(FULL_DISK, name),
            lambda: postgres.execute("DROP TRIGGER full_disk ON turns", name),
        )
    assert "DiskFull" in caplog.text


async def test_a_database_that_hangs_refuses_the_call_and_holds_up_nothing_else(model, postgres_url):
    async with running_gateway(model, clinic_policy(), database=postgres_url) as gw:
        with psycopg.connect(postgres_url) as other:
            other.execute("LOCK TABLE turns")
            assert await cancel(model, "during", gw.http, gw.http) == []
            assert not any(await asyncio.gather(*(gw.operations.flush_records() for _ in range(40))))
            assert (await say(gw.http, "chat", "Hello"))[1]["content"] == DEFAULT_REPLY
        assert await cancel(model, "after", gw.http, gw.http) == ["cancel_booking"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_sqlites_files_cannot_grow(model, tmp_path):
    (tmp_path / "p.yaml").write_text("prompt_firewall: {settle_s: 0.05, tools: {cancel_booking: }}")
    async with command(tmp_path, "--upstream", model.url, "--port", "0", "--policy", "p.yaml") as process:
        url, _ = await addresses(process)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)

        def limit(size):
            return lambda: resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, usual[1]))

        async with aiohttp.ClientSession(url.removesuffix("/v1")) as http:
            await ride_out(model, http, limit(0), limit(usual[0]))


async def test_a_dropped_record_is_not_vouched_for(tmp_path):
    async with operating(Policy(), tmp_path) as ops:
        store(ops.audit, record())
        assert await ops.flush_records()
        flood = record("t2")
        while not ops.audit.dropped:
            ops.on_record(flood)
        assert not await ops.flush_records()


async def test_two_replicas_share_a_question_and_an_audit(model, postgres_url, tmp_path):
    async with RedisServer(tmp_path) as redis, AsyncExitStack() as stack:
        shared = {"database": postgres_url, "redis": redis.url, "session_key": "same"}
        one, other = [
            await stack.enter_async_context(running_gateway(model, clinic_policy(), **shared))
            for _ in range(2)
        ]
        assert await cancel(model, "call", one.http, other.http) == ["cancel_booking"]
        await until(lambda: len(one.audit.records("call")) == 2)
        assert list(one.data_dir.iterdir()) == []


@pytest.mark.parametrize(
    ("url", "keys", "message"),
    [
        ("redis://:s3cret@127.0.0.1:{}", {}, "EARGUARD_SESSION_KEY"),
        ("redis://:s3cret@127.0.0.1:{}", {"api_key": "key"}, "can't be reached"),
        ("redis://:s3cret/x@127.0.0.1:{}", {"session_key": "key"}, "percent-encoding"),
        ("s3cret@127.0.0.1:{}", {"session_key": "key"}, "redis://"),
    ],
)
async def test_a_wrong_redis_stops_start_up(model, caplog, url, keys, message):
    with pytest.raises(StartupError, match=message) as raised:
        async with running_gateway(model, redis=url.format(free_port()), **keys):
            pass
    assert "s3cret" not in f"{raised.value}{caplog.text}"
