"""The `earguard serve` command, in a process of its own."""

import asyncio
import re
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest
from openai import AsyncOpenAI

from earguard.ops.audit.database import FILE_NAME

from support.serve import addresses, command, failure


async def test_sigterm_lets_the_reply_finish_and_stores_its_record(model, tmp_path):
    go_on = asyncio.Event()
    model.reply(["Thank you. ", go_on, "All done."])
    keys = {"EARGUARD_API_KEY": "front-key\n", "EARGUARD_UPSTREAM_KEY": "back-key"}
    async with command(tmp_path, "--upstream", model.url, "--port", "0", **keys) as process:
        url, _ = await addresses(process)
        async with AsyncOpenAI(base_url=url, api_key="front-key") as client:
            messages = [{"role": "user", "content": "My card is 4111 1111 1111 1111."}]
            stream = await client.chat.completions.create(model="m", messages=messages, stream=True)
            process.terminate()
            log = await process.stderr.readuntil(b"Stopping")
            go_on.set()
            speech = "".join([chunk.choices[0].delta.content or "" async for chunk in stream])
            log += b"".join(await process.communicate())
    assert (speech, process.returncode) == ("Thank you. All done.", 0)
    assert model.headers[0]["Authorization"] == "Bearer back-key"
    assert not re.search(rb"4111|-key|Traceback|Unclosed", log)
    with closing(sqlite3.connect(tmp_path / "earguard-data" / FILE_NAME)) as database:
        assert database.execute("SELECT result, kinds_masked FROM turns").fetchall() == [("ok", '["CARD"]')]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--policy", "policy.yaml"], "max_segment_chars"),
        (["--policy", "missing.yaml"], "missing.yaml"),
        (["--host", "0.0.0.0"], "EARGUARD_API_KEY"),
        (["--data-dir", "policy.yaml"], "--data-dir"),
        (["--upstream", "localhost/v1"], "http or https URL"),
    ],
)
async def test_a_mistake_stops_start_up_with_its_cause(model, tmp_path, arguments, message):
    (tmp_path / "policy.yaml").write_text("prompt_firewall:\n  max_segment_char: 10\n")
    assert message in await failure(tmp_path, "--upstream", model.url, "--port", "0", *arguments)


async def test_a_busy_port(model, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert "is in use" in await failure(tmp_path, "--upstream", model.url, "--port", port)


async def test_observing_needs_an_upstream(tmp_path):
    assert "--observe needs --upstream" in await failure(tmp_path, "--observe")


async def test_the_embedded_model_without_its_extra(tmp_path):
    not_installed = "import sys; sys.modules['ctranslate2'] = None"
    assert "earguard[embedded]" in await failure(tmp_path, "--port", "0", before=not_installed)


async def test_the_settings_that_compose_passes_reach_the_gateway(model, tmp_path):
    settings = {
        "EARGUARD_MODEL": "chosen",
        "EARGUARD_UPSTREAM_BODY": '{"seed": 7}',
        "EARGUARD_UPSTREAM_QUIRKS": "later-system-messages",
        "EARGUARD_CONSOLE_HOST": "console.example",
    }
    compose = (Path(__file__).parents[2] / "compose.yaml").read_text("utf-8")
    assert all(f"{name}:" in compose for name in settings)

    async with command(tmp_path, "--upstream", model.url, "--port", "0", **settings) as process:
        url, console = await addresses(process)
        async with AsyncOpenAI(base_url=url, api_key="any") as client:
            messages = [{"role": "user", "content": "Hello"}, {"role": "system", "content": "Be brief."}]
            await client.chat.completions.create(model="other", messages=messages)
        async with aiohttp.ClientSession() as browser:
            pages = [
                await browser.get(console, headers={"Host": f"{name}.example"}) for name in ("console", "x")
            ]
            assert [page.ok for page in pages] == [True, False]

    (request,) = model.requests
    assert (request["model"], request["seed"], request["messages"][-1]["role"]) == ("chosen", 7, "system")
