"""The examples, each in a process of its own."""

import asyncio
import sys
from pathlib import Path
from subprocess import PIPE

from aiohttp import ClientSession, web
from aiohttp.test_utils import TestServer, unused_port
from conformance.drivers.trtc import Trtc
from conformance.hosted import SESSION, Hosted
from typer.testing import CliRunner

from earguard import load_policy
from earguard.cli import app

from support.caller import prompt_text
from support.model_server import call

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(script, *arguments, **variables):
    command = sys.executable, EXAMPLES / script, *map(str, arguments)
    return asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env=variables)


async def test_the_library_example_cancels_on_a_yes(model):
    model.reply(call("cancel_booking", number=12), "It's cancelled.")
    process = await run("library.py", model.url, "any")
    output, _ = await process.communicate(b"cancel booking twelve\nyes\n")
    assert output.decode().replace("One moment. ", "").splitlines()[1:] == [
        "Cancel booking 12? Please say yes or no.",
        "[booking 12 cancelled]",
        "It's cancelled.",
    ]


class TrtcWithItsOwnTools(Trtc):
    open = Hosted.open


def tencent_api(actions):
    async def answer(request):
        actions.append((request.headers["X-TC-Action"], await request.json()))
        return web.json_response({"Response": {"TaskId": SESSION, "RequestId": "1"}})

    api = web.Application()
    api.router.add_post("/", answer)
    return TestServer(api)


async def test_the_trtc_example_starts_steers_serves_its_tool_and_stops(dial, model, tmp_path):
    port, actions = unused_port(), []
    config, policy = tmp_path / "trtc.json", tmp_path / "earguard.yaml"
    CliRunner().invoke(app, ["init", str(config), "--platform", "trtc"])
    policy.write_bytes((EXAMPLES / "trtc/earguard.yaml").read_bytes().replace(b"8701", b"%d" % port))
    line = await dial(TrtcWithItsOwnTools, load_policy(policy), [], api_key="front-key")
    keys = {"EARGUARD_API_KEY": "front-key", "EARGUARD_TOOL_SECRET": line.settings["tool_secret"]}
    keys |= {"TENCENTCLOUD_SECRET_ID": "made-up", "TENCENTCLOUD_SECRET_KEY": "made-up"}

    async with tencent_api(actions) as api, ClientSession() as http:
        options = "--gateway", line.gateway.url, "--port", port, "--tencent-api", api.make_url("")
        process = await run("trtc/app.py", config, *options, **keys)
        try:
            assert b"is in the room" in await process.stdout.readline()
            unsigned = await http.post(f"http://127.0.0.1:{port}/tools/cancel_booking", json={})
            model.reply(call("cancel_booking", booking_id=12), "已经取消了。")
            await line.say("帮我取消十二号预订")
            await line.play()
            assert await line.say("是") == "已经取消了。"
        finally:
            process.terminate()
            output, _ = await process.communicate()

    assert (output, unsigned.status, process.returncode) == (b"Cancelled booking 12.\n", 403, 0)
    assert "小雨" in prompt_text(model.requests[0])
    assert [action for action, _ in actions] == ["StartAIConversation", "StopAIConversation"]
    assert actions[0][1]["AgentConfig"]["FilterOneWord"] is False
