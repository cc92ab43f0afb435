"""Idle and slow clients are cut off, and ordinary ones aren't."""

import asyncio
import json
import socket

import pytest
from yarl import URL

from earguard import Policy
from earguard.core.policy import OutputRules

from support.gateway import running_gateway

BODY = json.dumps({"stream": True, "messages": [{"role": "user", "content": "When are you open?"}]}).encode()
HEAD = b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(BODY)
PROBE = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
async def connect(model, caplog):
    writers = []
    async with running_gateway(model, client_timeout_s=0.7) as gateway:

        async def connect(sent):
            reader, writer = await asyncio.open_connection("127.0.0.1", URL(gateway.url).port)
            writers.append(writer)
            writer.write(sent)
            return reader, writer

        yield connect
        for writer in writers:
            writer.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


async def until_closed(reader):
    return await asyncio.wait_for(reader.read(), 30)


async def test_a_connection_that_stops_sending_is_closed(connect):
    connections = [await connect(sent) for sent in (b"", HEAD[:40], HEAD + BODY[:20], PROBE)]
    silent, half_head, half_body, idle = [await until_closed(reader) for reader, _ in connections]
    assert silent == half_head == b""
    assert half_body.startswith(b"HTTP/1.1 408") and b"didn't arrive within 0.7 seconds" in half_body
    assert idle.startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize("start", [HEAD[:-2] + b"X-Slow: ", HEAD.replace(b"Length: ", b"Length: 99")])
async def test_a_trickle_does_not_keep_a_connection_open(connect, start):
    reader, writer = await connect(start)
    closed = asyncio.create_task(until_closed(reader))
    while not (await asyncio.wait([closed], timeout=0.05))[0]:
        writer.write(b" ")
    assert isinstance(closed.exception(), ConnectionError | None)


async def test_a_long_reply_and_its_connection_outlast_the_limit(connect, model):
    go_on = asyncio.Event()
    model.reply(["We open ", go_on, "at nine."])
    reader, writer = await connect(HEAD.replace(b"\r\n\r\n", b"\r\nExpect: 100-continue\r\n\r\n"))
    await reader.readuntil(b"100 Continue")
    writer.write(BODY)
    await until_closed((await connect(b""))[0])  # The limit has now passed.
    go_on.set()
    assert b"nine" in await reader.readuntil(b"[DONE]")
    writer.write(PROBE)
    await reader.readuntil(b'"status": "ok"')


async def test_a_client_that_does_not_read_loses_no_words_and_its_turn_still_ends(model):
    # Each chunk repeats the model's name, so these few words overfill every buffer on the way.
    sentences = ["We open at nine. "] * 3000
    model.reply([step for sentence in sentences for step in (sentence, 0.0001)])
    body = json.dumps({**json.loads(BODY), "model": "\N{SNOWMAN}" * 256}).encode()
    head = HEAD.replace(b"%d" % len(BODY), b"%d" % len(body))
    async with running_gateway(model, Policy(output=OutputRules(max_speech_chars=100_000))) as gateway:
        client = socket.socket()
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.connect(("127.0.0.1", URL(gateway.url).port))
        reader, writer = await asyncio.open_connection(sock=client, limit=1 << 24)
        writer.transport.pause_reading()
        writer.write(head + body)
        async with asyncio.timeout(60):
            while not (records := await gateway.records()):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            assert records[0].result == "ok"
            writer.transport.resume_reading()
            assert (await reader.readuntil(b"[DONE]")).count(b"nine") == len(sentences)
        writer.close()
