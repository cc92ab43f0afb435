"""The floor: a streaming proxy that reads nothing, on the gateway's HTTP library and event loop."""

import asyncio
import sys

import aiohttp
import uvloop
from aiohttp import web


async def serve(upstream: str, port: int) -> None:
    client = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def relay(request: web.Request) -> web.StreamResponse:
        body, headers = await request.read(), {"Content-Type": "application/json"}
        async with client.post(f"{upstream}/chat/completions", data=body, headers=headers) as reply:
            response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
            await response.prepare(request)
            async for received in reply.content.iter_any():
                await response.write(received)
        await response.write_eof()
        return response

    app = web.Application()
    app.router.add_post("/v1/chat/completions", relay)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, backlog=2048).start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1], int(sys.argv[2])))
