"""Concurrent audio calls through `earguard serve` on one core: its CPU time and memory.

    uv run benchmarks/realtime/load.py [--calls 200] [--seconds 30] [--frame-ms 20]

Every caller streams 24 kHz audio without a break, speaks once in ten seconds, and gets five seconds of reply.
"""

import argparse
import asyncio
import json
import sys
import time
from base64 import b64encode
from pathlib import Path

import aiohttp
import uvloop
from vendor import PacedSession, PacedVendor

sys.path.append(str(Path(__file__).parents[1] / "speed"))

from servers import API_KEY, EARGUARD, running

from support.clinic import SYSTEM_PROMPT, TOOLS
from support.vendors.realtime_server import BYTES_PER_MS

TURN_S, REPLY_MS = 10, 5000
REPLY = "Doctor Alvarez has two openings on Tuesday, one at ten and one at a quarter past three."


class LightSession(PacedSession):
    """It skips the protocol's checks, which would cost more than the gateway does."""

    async def run(self):
        await self.send("session.created", session=self.config)
        async for frame in self.socket:
            if not frame.data.startswith('{"type":"input_audio_buffer.append"'):
                event = json.loads(frame.data)
                # On a busy machine, a cancel can come after its response has ended.
                if event["type"] != "response.cancel" or self.response:
                    await getattr(self, event["type"].replace(".", "_"))(event)
            elif "AAAA" not in frame.data[-20:]:
                self.buffer = b"speech"
                await self.input_audio_buffer_commit({})


async def caller(http, url, number, arguments, totals):
    size = arguments.frame_ms * BYTES_PER_MS
    quiet, loud = (
        json.dumps({"type": "input_audio_buffer.append", "audio": b64encode(byte * size).decode()})
        for byte in (b"\0", b"\1")
    )

    async def listen():
        async for frame in socket:
            if frame.data.startswith('{"type":"response.done"'):
                totals["replies"] += json.loads(frame.data)["response"]["status"] == "completed"

    await asyncio.sleep(number / arguments.calls)
    async with http.ws_connect(f"{url}/realtime", headers={"Authorization": f"Bearer {API_KEY}"}) as socket:
        tools = [{"type": "function", **tool["function"]} for tool in TOOLS]
        await socket.send_json(
            {"type": "session.update", "session": {"instructions": SYSTEM_PROMPT, "tools": tools}}
        )
        listening, start = asyncio.create_task(listen()), time.perf_counter()
        per_turn = TURN_S * 1000 // arguments.frame_ms
        for index in range(arguments.seconds * 1000 // arguments.frame_ms):
            speaks = index % per_turn == number * per_turn // arguments.calls
            totals["turns"] += speaks
            await socket.send_str(loud if speaks else quiet)
            await asyncio.sleep(max(start + (index + 1) * arguments.frame_ms / 1000 - time.perf_counter(), 0))
        await asyncio.sleep(4)
        listening.cancel()


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--calls", 200), ("--seconds", 30), ("--frame-ms", 20)):
        parser.add_argument(name, type=int, default=default)
    arguments, totals = parser.parse_args(), {"turns": 0, "replies": 0}
    vendor, audio = (
        PacedVendor(None, hear=lambda _: "is there anything on tuesday"),
        bytes(REPLY_MS * BYTES_PER_MS),
    )
    vendor.open_session = lambda socket: LightSession(vendor, socket)
    vendor.text, vendor.speak = REPLY, lambda _: asyncio.sleep(0, audio)
    async with (
        vendor,
        running(EARGUARD, vendor.url, Path(__file__).with_name("policy.yaml").resolve()) as server,
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http,
    ):
        idle_mb, cpu_s, start = server.resident_mb(), server.cpu_s(), time.perf_counter()
        calls = asyncio.gather(
            *(caller(http, server.url, n, arguments, totals) for n in range(arguments.calls))
        )
        peak_mb = idle_mb
        while not (await asyncio.wait([calls], timeout=0.2))[0]:
            peak_mb = max(peak_mb, server.resident_mb())
        await calls
        print(
            f"{totals['replies']} of {totals['turns']} turns answered, in {time.perf_counter() - start:.0f} s"
        )
        print(f"CPU: {(server.cpu_s() - cpu_s) / arguments.seconds:.0%} of one core")
        print(f"Memory: {idle_mb:.0f} MB idle, {peak_mb:.0f} MB at most")


if __name__ == "__main__":
    uvloop.run(main())
