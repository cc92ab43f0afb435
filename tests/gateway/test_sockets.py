"""What all WebSocket routes share, shown on a route that echoes."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from earguard.gateway import sockets
from earguard.web.errors import ApiError


@asynccontextmanager
async def echoing(key=None):
    ended = asyncio.Event()

    @web.middleware
    async def refusals(http, handler):
        try:
            return await handler(http)
        except ApiError as error:
            return error.response()

    async def echo(_http, peer):
        try:
            async for frame in peer:
                if frame == b"refuse":
                    raise ApiError(400, "invalid_value", "That is refused.")
                while frame == b"flood":
                    await peer.send("x" * 500_000)
                await peer.send(frame)
        finally:
            ended.set()

    app = web.Application(middlewares=[refusals])
    routes = sockets.Sockets(app, key)
    routes.add("/echo", echo, is_signed=lambda http: http.headers.get("Signature") == "good")
    routes.add("/echo/{key}", echo)
    async with TestClient(TestServer(app)) as client:
        yield client, ended


@pytest.mark.parametrize(
    ("key", "path", "headers", "status"),
    [
        (None, "/echo", {}, 101),
        (None, "/echo", {"Origin": "https://shop.example"}, 403),
        (None, "/echo", {"Host": "shop.example"}, 403),
        ("k", "/echo", {}, 401),
        ("k", "/echo?key=wrong", {"Signature": "bad"}, 401),
        ("k", "/echo", {"Authorization": "Bearer k"}, 101),
        ("k", "/echo", {"api-key": "k"}, 101),
        ("k", "/echo", {"Signature": "good"}, 101),
        ("k", "/echo?key=k", {}, 101),
        ("k", "/echo/k", {}, 101),
    ],
)
async def test_who_may_connect(key, path, headers, status):
    async with echoing(key) as (client, _):
        try:
            await (await client.ws_connect(path, headers=headers)).close()
            got = 101
        except aiohttp.WSServerHandshakeError as error:
            got = error.status
    assert got == status


async def test_a_refusal_or_a_large_frame_closes_the_socket(monkeypatch):
    monkeypatch.setattr(sockets, "MAX_FRAME_BYTES", 100)
    async with echoing() as (client, _):
        assert (await client.get("/echo")).status == 426
        for frame, code, reason in (("refuse", 1008, "That is refused."), ("x" * 101, 1009, "")):
            socket = await client.ws_connect("/echo")
            await socket.send_str(frame)
            closing = await socket.receive()
            assert (closing.data, closing.extra) == (code, reason)


async def test_open_sockets_are_limited(monkeypatch):
    monkeypatch.setattr(sockets, "MAX_SOCKETS", 1)
    async with echoing() as (client, _), client.ws_connect("/echo"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await client.ws_connect("/echo")


@pytest.mark.parametrize(("limit", "frame"), [("HEARTBEAT_S", "1"), ("SEND_TIMEOUT_S", "flood")])
async def test_a_peer_that_is_dead_or_doesnt_read_is_dropped(monkeypatch, limit, frame):
    monkeypatch.setattr(sockets, limit, 0.05)
    async with echoing() as (client, ended):
        socket = await client.ws_connect("/echo", autoping=False)
        await socket.send_str(frame)
        await asyncio.wait_for(ended.wait(), 20)
