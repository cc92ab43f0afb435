from contextlib import AsyncExitStack

import pytest

from support.clinic import TOOLS, clinic_policy
from support.model_server import call


@pytest.fixture
async def dial(model):
    """Start a call on a platform's stand-in. Other keywords are the gateway's settings."""
    async with AsyncExitStack() as stack:

        async def start(platform, policy=None, tools=TOOLS, **settings):
            line = platform(model, policy or clinic_policy(), tools)
            line.settings = {**line.settings, **settings}
            await line.open(stack)
            return line

        yield start


@pytest.fixture
def ask(dial, model):
    """Start a call, and leave it with the question "Cancel booking 12?" playing."""

    async def start(platform, **settings):
        line = await dial(platform, **settings)
        model.reply(call("cancel_booking", booking_id=12))
        assert "yes or no" in await line.say("cancel booking twelve")
        return line

    return start
