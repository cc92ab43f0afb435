"""The examples, and whatever else needs a process of its own: log masking lasts for the process."""

import asyncio
import os
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from support.caller import prompt_text
from support.model_server import call

EXAMPLES = Path(__file__).parents[2] / "examples"
FRAMEWORKS = ["pipecat", "livekit"]


async def run_python(*arguments, typed="", **variables):
    process = await asyncio.create_subprocess_exec(
        sys.executable, *arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=os.environ | variables
    )
    try:
        async with asyncio.timeout(90):
            shown, logged = await process.communicate(typed.encode())
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, shown.decode(), logged.decode()


@pytest.mark.parametrize("framework", FRAMEWORKS)
async def test_the_example_confirms_a_call_and_its_debug_log_is_masked(framework, model):
    model.reply("Will do.", call("cancel_booking", booking_id=12), "It's cancelled.")
    status, shown, logged = await run_python(
        EXAMPLES / f"{framework}_agent.py",
        typed="please call five five five oh one four seven\ncancel booking twelve\nyes\n",
        OPENAI_BASE_URL=model.url,
        OPENAI_API_KEY="unused",
        MODEL="any",
        LOG_LEVEL="DEBUG",
    )

    assert status == 0, logged
    assert shown.replace("One moment. ", "").splitlines() == [
        "Will do.",
        "Cancel booking 12? Please say yes or no.",
        "[booking 12 cancelled]",
        "It's cancelled.",
    ]
    assert "please call [PHONE" in logged
    assert "one four seven" not in logged + prompt_text(model.requests[-1])


@pytest.mark.parametrize("framework", FRAMEWORKS)
async def test_an_adapter_without_its_framework_names_the_extra(framework):
    program = f"import sys; sys.modules[{framework!r}] = None; import earguard.adapters.{framework}"
    _, _, logged = await run_python("-c", program)
    assert logged.splitlines()[-1].endswith(f"with its '{framework}' extra.")
