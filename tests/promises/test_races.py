"""The same races with the real parts: a locked SQLite audit, and a Redis that loses everything."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from redis.asyncio import Redis

from earguard import Guard, OpenAIUpstream
from earguard.core.messages import Message
from earguard.core.turns.events import Ended, Interrupted
from earguard.core.turns.request import Request
from earguard.guard import Reply
from earguard.store.redis_sessions import RedisSessions

from support.caller import Caller, read
from support.clinic import clinic_policy
from support.gateway import running_gateway
from support.model_server import STALL, call
from support.servers import RedisServer


async def test_a_barge_in_while_the_audit_is_locked_stops_the_call(model):
    async with running_gateway(model, clinic_policy()) as gateway:
        caller, waiting, flush = Caller(gateway), asyncio.Event(), gateway.guard.flush_records
        gateway.guard.flush_records = lambda: waiting.set() or flush()
        model.reply(call("cancel_booking", booking_id=12))
        await caller.say("cancel booking 12")
        caller.listen()
        await gateway.records()

        with closing(sqlite3.connect(gateway.data_dir / "audit.db")) as database:
            database.execute("BEGIN IMMEDIATE")
            stream = await caller.open(caller.history_with("yes"))
            await waiting.wait()
            await gateway.http.post("/v1/sessions/call-1/events", json={"event": "interrupted"})
            heard = await read(stream)
        assert (heard.speech, heard.calls) == ("", [])
        assert [each.verdict for each in (await gateway.records())[-1].tool_decisions] == ["dropped"]


@pytest.mark.parametrize("replica", [0, 1])
@pytest.mark.parametrize("event", [Interrupted(), Ended(), "new words"], ids=str)
async def test_a_reply_is_cut_off_after_its_session_was_lost(model, tmp_path, event, replica):
    def guard():
        return Guard(upstream=OpenAIUpstream(model.url, "any"), sessions=RedisSessions(redis.url, "shared"))

    def ask(guard, text):
        return Reply(guard, "call-1", Request((Message("user", text),)))

    async with RedisServer(tmp_path) as redis, guard() as first, guard() as second:
        model.reply(["Once upon a time ", STALL])
        words = aiter(ask(first, "Tell me a story"))
        await anext(words)
        async with Redis.from_url(redis.url) as client:
            await client.flushall()
        other = (first, second)[replica]
        await (ask(other, "Stop") if event == "new words" else other.report("call-1", event))
        assert [text async for text in words] == []
