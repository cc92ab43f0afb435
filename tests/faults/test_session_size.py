"""A session can't be made to grow without end."""

import io
import json
from contextlib import AsyncExitStack

import pytest

from earguard.core.turns.session import size

from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY
from support.servers import RedisServer

MB = 1 << 20
SESSION = "/v1/sessions/call"


@pytest.fixture(params=["memory", "redis"])
async def gateway(request, model, tmp_path):
    async with AsyncExitStack() as stack:
        redis = await stack.enter_async_context(RedisServer(tmp_path)) if request.param == "redis" else None
        running = running_gateway(model, redis=redis and redis.url, session_key="key")
        yield await stack.enter_async_context(running)


async def steer(gateway, **context):
    body = io.BytesIO(json.dumps(context).encode())
    async with gateway.http.post(f"{SESSION}/context", data=body) as response:
        return response.status, await response.text()


async def say(gateway, words, session="call"):
    reply = await gateway.client.chat.completions.create(
        model="any", messages=[{"role": "user", "content": words}], extra_headers={"X-Session-Id": session}
    )
    return reply.choices[0].message.content


async def test_too_much_context_is_refused_and_what_was_stored_stays(gateway, model):
    assert (await steer(gateway, documents=[{"text": "Parking is behind the clinic."}]))[0] == 204
    large = "x" * 6 * MB
    for context in (
        {"room_messages": [{"text": large}]},
        {"room_messages": [{"text": "Hi", "sender": large}]},
        {"documents": [{"text": large}]},
        {"documents": [{"text": "Hi", "id": large}]},
        {"profile": {"background": large}},
    ):
        status, error = await steer(gateway, **context)
        assert status == 413 and "session_too_large" in error and "4 MB" in error
    assert await say(gateway, "Where do I park?") == DEFAULT_REPLY
    assert "Parking is behind the clinic." in str(model.requests[-1])


async def test_the_limit_counts_what_earlier_posts_left(gateway):
    part = "x" * (MB + MB // 2)
    assert (await steer(gateway, documents=[{"text": part}]))[0] == 204
    assert [(await steer(gateway, room_messages=[{"text": part}]))[0] for _ in range(2)] == [204, 413]
    assert (await steer(gateway, documents=[], room_messages=[{"text": part}]))[0] == 204


async def test_a_full_session_takes_no_more_words_but_can_be_interrupted_and_ended(
    gateway, monkeypatch, caplog
):
    monkeypatch.setattr(size, "MAX_SESSION_BYTES", 4000)
    replies = [await say(gateway, f"Mail it to person{number}@example.com") for number in range(25)]
    assert replies[0] == DEFAULT_REPLY != replies[-1]
    assert "would hold more than its limit" in caplog.text
    assert await say(gateway, "Hello", session="another") == DEFAULT_REPLY
    monkeypatch.setattr(size, "MAX_SESSION_BYTES", 1)
    assert (await gateway.http.post(f"{SESSION}/events", json={"event": "interrupted"})).status == 204
    assert (await gateway.http.delete(SESSION)).status == 204
