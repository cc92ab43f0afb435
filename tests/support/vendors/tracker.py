"""An operator's webhook, which answers with its `status`."""

from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestServer as Server


@asynccontextmanager
async def tracker(status=200):
    async def receive(request):
        server.received.append((request.headers, await request.read(), server.status))
        return web.Response(status=server.status)

    app = web.Application()
    app.router.add_post("/hook", receive)
    async with Server(app) as server:
        server.received, server.status, server.url = [], status, str(server.make_url("/hook?key=hook-key"))
        yield server
