"""The app's server for one Tencent RTC call: it starts the agent, steers it, and serves its tool.

pip install tencentcloud-sdk-python-trtc
export EARGUARD_API_KEY=... EARGUARD_TOOL_SECRET=...
export TENCENTCLOUD_SECRET_ID=... TENCENTCLOUD_SECRET_KEY=...
earguard init trtc.json --platform trtc --url https://guard.example.com/v1  # then fill it in
earguard serve --upstream BASE_URL --policy examples/trtc/earguard.yaml &
python examples/trtc/app.py trtc.json
"""

import argparse
import asyncio
import hmac
import os
import signal
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

import aiohttp
from aiohttp import web
from tencentcloud.common.credential import Credential
from tencentcloud.common.profile.client_profile import ClientProfile
from tencentcloud.common.profile.http_profile import HttpProfile
from tencentcloud.trtc.v20190722 import models
from tencentcloud.trtc.v20190722.trtc_client import TrtcClient

VARIABLES = ("EARGUARD_API_KEY", "EARGUARD_TOOL_SECRET", "TENCENTCLOUD_SECRET_ID", "TENCENTCLOUD_SECRET_KEY")
CONTEXT = {
    "profile": {"name": "小雨", "tone": "温柔，简短"},
    "documents": [{"id": "faq", "text": "诊所后面可以免费停车。"}],
}
OLDEST_REQUEST_S = 60

bookings = {12, 13}


def is_from_earguard(request: web.Request, body: bytes) -> bool:
    timestamp = request.headers.get("X-Earguard-Timestamp", "")
    if not timestamp.isdecimal() or abs(time.time() - float(timestamp)) > OLDEST_REQUEST_S:
        return False
    secret = os.environ["EARGUARD_TOOL_SECRET"].encode()
    expected = "sha256=" + hmac.digest(secret, f"{timestamp}.".encode() + body, "sha256").hex()
    given = request.headers.get("X-Earguard-Signature", "")
    return given.isascii() and hmac.compare_digest(expected, given)


async def cancel_booking(request: web.Request) -> web.Response:
    if not is_from_earguard(request, await request.read()):
        raise web.HTTPForbidden
    booking_id = (await request.json())["arguments"]["booking_id"]
    if booking_id not in bookings:
        raise web.HTTPNotFound(text="There is no such booking.")
    bookings.remove(booking_id)
    print(f"Cancelled booking {booking_id}.", flush=True)
    return web.json_response({"cancelled": booking_id})


async def serve_tools(port: int, stack: AsyncExitStack) -> None:
    app = web.Application()
    app.router.add_post("/tools/cancel_booking", cancel_booking)
    runner = web.AppRunner(app)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.TCPSite(runner, "127.0.0.1", port).start()


async def start_agent(options: argparse.Namespace, stack: AsyncExitStack) -> str:
    """Returns the task's id, which is also earguard's name for the session."""
    api = urlsplit(options.tencent_api)
    credential = Credential(os.environ["TENCENTCLOUD_SECRET_ID"], os.environ["TENCENTCLOUD_SECRET_KEY"])
    profile = ClientProfile(httpProfile=HttpProfile(api.scheme, api.netloc))
    tencent = TrtcClient(credential, options.region, profile)

    start, stop = models.StartAIConversationRequest(), models.StopAIConversationRequest()
    start.from_json_string(options.config.read_text(encoding="utf-8-sig"))
    stop.TaskId = (await asyncio.to_thread(tencent.StartAIConversation, start)).TaskId
    stack.push_async_callback(asyncio.to_thread, tencent.StopAIConversation, stop)
    return str(stop.TaskId)


async def steer(gateway: str, task_id: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['EARGUARD_API_KEY']}"}
    async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as http:
        await http.post(f"{gateway}/sessions/{quote(task_id, safe='')}/context", json=CONTEXT)


async def main(options: argparse.Namespace) -> None:
    async with AsyncExitStack() as stack:
        await serve_tools(options.port, stack)
        task_id = await start_agent(options, stack)
        await steer(options.gateway, task_id)
        print(f"Task {task_id} is in the room. Ctrl-C stops it.", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Run one guarded Tencent RTC call.")
    parser.add_argument("config", type=Path, help="from `earguard init --platform trtc`, filled in")
    parser.add_argument("--gateway", default="http://127.0.0.1:8700/v1")
    parser.add_argument("--port", type=int, default=8701, help="where the tool is served")
    parser.add_argument("--region", default="ap-guangzhou")
    parser.add_argument("--tencent-api", default="https://trtc.tencentcloudapi.com")
    arguments = parser.parse_args()
    if missing := [name for name in VARIABLES if not os.environ.get(name)]:
        parser.error(f"set {', '.join(missing)}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(main(arguments))
