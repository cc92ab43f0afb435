"""The model's server misbehaves behind a real gateway process."""

import pytest
import pytest_asyncio
from aiohttp import web

from support.model_server import DEFAULT_REPLY, END, GARBAGE, RESET, STALL, ModelServer, call
from support.replica import RETRY, TOO_SLOW, PhoneCall, Replica

pytestmark = pytest.mark.asyncio(loop_scope="module")
FAULTS = {"stalls": STALL, "resets": RESET, "ends": END, "garbage": GARBAGE, "binary": b"data: \xff\x00\n\n"}
each_fault = pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def model():
    async with ModelServer() as server:
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def replica(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replica")
    async with Replica(model, folder, upstream_timeout_s=2, filler_after_s=60) as running:
        yield running
    assert "Traceback" not in running.log
    assert "4111" not in running.log


@each_fault
@pytest.mark.parametrize("begun", ["4111 1111 1111 11", "four one one one, one one"])
async def test_a_reply_that_breaks_inside_a_card_number(replica, model, fault, begun):
    phone = PhoneCall()
    model.reply(["The card is ", begun, 0.05, fault])
    heard = await phone.say(replica, "Which card do you have?")
    assert heard.speech.split() == f"The card is ... {TOO_SLOW if fault is STALL else RETRY}".split()
    assert heard.verdict["reason_code"] == ("upstream_timeout" if fault is STALL else "upstream_error")
    assert (await phone.say(replica, "Are you there?")).speech == DEFAULT_REPLY


@each_fault
async def test_a_call_from_a_broken_reply_is_not_released(replica, model, fault):
    model.reply([call("transfer_call", to="nurse"), 0.05, fault])
    heard = await PhoneCall().say(replica, "Put me through to the nurse.")
    assert (heard.speech, heard.calls) == (TOO_SLOW if fault is STALL else RETRY, [])


@pytest.mark.parametrize("status", [200, 429, 502])
async def test_a_web_page_in_place_of_a_reply_is_not_spoken(replica, model, status):
    for _ in range(3 if status == 429 else 1):  # A 429 is tried twice more.
        model.reply(
            web.Response(status=status, text="<html>Card 4111 refused</html>", content_type="text/html")
        )
    heard = await PhoneCall().say(replica, "你好，请问几点开门？")
    assert heard.verdict["reason_code"] == "upstream_error"
    assert heard.speech.startswith("抱歉")
    assert "4111" not in heard.speech
