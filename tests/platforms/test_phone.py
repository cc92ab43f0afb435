"""Retell's and Twilio's sockets, beyond what the conformance suite asks of them."""

import asyncio
from contextlib import AsyncExitStack

import aiohttp
import pytest
from msgspec.structs import replace
from twilio.request_validator import RequestValidator

from earguard.core.turns.session.state import State
from earguard.gateway.phone import twilio

from support.caller import Clock, prompt_text
from support.clinic import SYSTEM_PROMPT, TOOL_RULES, clinic_policy, tool
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, STALL, call, until
from support.vendors.phone import CALL, TOOL_SECRET, Retell, Twilio, own_tools

RULES = {
    **TOOL_RULES,
    "end_call": {"effect": "routine"},
    "transfer_call": {"effect": "routine", "allow": {"to": ["+12025550100"]}},
}
CANCEL = call("cancel_booking", booking_id=12)
either = pytest.mark.parametrize("platform", [Retell, Twilio])


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def gw(model, stack):
    ran = []
    tools = [tool("cancel_booking", booking_id="integer"), tool("find_booking", phone="string")]
    policy = clinic_policy(tools=RULES, system_prompt=SYSTEM_PROMPT)
    policy = await stack.enter_async_context(
        own_tools(policy, tools, lambda _, given: ran.append(given) or "{}")
    )
    gateway = await stack.enter_async_context(running_gateway(model, policy, tool_secret=TOOL_SECRET))
    gateway.guard.clock, gateway.ran = Clock(), ran
    return gateway


@pytest.fixture
async def phone(platform, gw, stack):
    return await stack.enter_async_context(platform().dial(gw.http))


@either
async def test_keys_are_masked_and_reach_the_tool_whole(phone, gw, model):
    model.reply("Please key in your phone number.", call("find_booking", phone="[PHONE_1]"), "Found it.")
    await phone.say("find my booking")
    assert await phone.press("4155550132#") == "Found it."
    assert gw.ran == [{"phone": "4155550132"}]
    assert "0132" not in "".join(map(prompt_text, model.requests))
    assert "Harbour Clinic" in model.requests[0]["messages"][0]["content"]


@either
@pytest.mark.parametrize(("keys", "is_run"), [("1", True), ("2", False), ("12", False)])
async def test_only_the_key_1_is_a_yes(phone, gw, model, monkeypatch, keys, is_run):
    monkeypatch.setattr(twilio, "KEY_PAUSE_S", 0.2)
    model.reply(CANCEL)
    await phone.say("please cancel booking twelve")
    gw.guard.clock.skip(8)
    await phone.press(keys)
    assert bool(gw.ran) == is_run


@pytest.mark.parametrize(
    ("platform", "made", "action"),
    [
        (Retell, call("end_call"), {"end_call": True}),
        (Retell, call("transfer_call", to="+12025550100"), {"transfer_number": "+12025550100"}),
        (Twilio, call("end_call"), {"tool": "end_call", "arguments": {}}),
        (
            Twilio,
            call("transfer_call", to="+12025550100"),
            {"tool": "transfer_call", "arguments": {"to": "+12025550100"}},
        ),
    ],
)
async def test_a_hang_up_or_transfer_follows_the_last_words(phone, model, made, action):
    model.reply(["One moment.", made], "Goodbye.")
    assert await phone.say("that's all, put me through") == "One moment. Goodbye."
    await phone.wait(lambda: phone.action)
    assert phone.action == action


@either
async def test_a_transfer_goes_only_where_the_policy_allows(phone, model):
    model.reply(call("transfer_call", to="+19005550199"))
    await phone.say("put me through")
    await phone.say("hello")
    assert phone.action is None


@either
async def test_a_tool_that_nobody_can_run_neither_succeeds_nor_ends_the_call(phone, gw, model):
    gw.guard.policy = clinic_policy(tools={"opening_hours": {"effect": "read"}})
    model.reply(call("opening_hours"))
    assert "can't" in await phone.say("when do you open")
    assert (await phone.say("hello"), phone.action) == (DEFAULT_REPLY, None)


@either
async def test_a_yes_that_is_taken_back_at_once_runs_nothing(phone, gw, model):
    gw.guard.policy = replace(gw.guard.policy, settle_s=30)
    model.reply(CANCEL)
    await phone.say("please cancel booking twelve")
    gw.guard.clock.skip(8)
    await phone.start_saying("yes")
    assert await phone.say("but not until friday") == DEFAULT_REPLY
    assert gw.ran == []


@either
async def test_a_hang_up_ends_the_models_request_and_forgets_the_call(phone, gw, model):
    model.reply(["We open at nine. ", STALL])
    await phone.start_saying("my number is 415 555 0132, when do you open")
    await phone.wait(lambda: phone.speech)
    await phone.socket.close()
    await model.wait_for_disconnects()
    await until(lambda: not len(gw.guard.sessions))
    assert await gw.guard.state(CALL) == State(CALL)


@pytest.mark.parametrize("platform", [Retell])
async def test_a_call_that_reconnects_is_not_greeted_again_and_repeats_no_action(phone, gw, model):
    model.reply(CANCEL)
    await phone.say("please cancel booking twelve")
    gw.guard.clock.skip(8)
    await phone.say("yes")
    await phone.socket.close(code=1011)

    gw.guard.policy, model.default = replace(gw.guard.policy, opening_prompt="Greet the caller."), CANCEL
    async with Retell().dial(gw.http) as again:
        assert again.spoken == ""
        again.transcript, again.response_id = phone.transcript, phone.response_id
        await again.ask()
        assert "yes or no" not in await again.reply()
    assert gw.ran == [{"booking_id": 12}]


@pytest.mark.parametrize("platform", [Retell])
async def test_retell_gets_its_pings_during_a_reply_and_a_reminder_when_it_asks(phone, model):
    model.reply([go_on := asyncio.Event(), "At nine."], "Are you still there?")
    await phone.start_saying("when do you open")
    await phone.socket.send_json({"interaction_type": "ping_pong", "timestamp": 1})
    await phone.wait(lambda: phone.pongs)
    go_on.set()
    assert await phone.reply() == "At nine."
    await phone.ask(kind="reminder_required")
    assert await phone.reply() == "Are you still there?"
    assert "silent" in prompt_text(model.requests[-1])


@pytest.mark.parametrize("platform", [Twilio])
async def test_twilios_playback_report_stands_in_for_the_estimate(phone, gw, model):
    model.reply(CANCEL)
    await phone.say("please cancel booking twelve")
    await phone.play()
    await phone.say("yes")
    assert gw.ran == [{"booking_id": 12}]


@pytest.mark.parametrize("platform", [Twilio])
@pytest.mark.parametrize("is_keyed", [False, True])
async def test_a_yes_while_twilio_is_still_speaking_does_not_count(phone, gw, model, is_keyed):
    model.reply(CANCEL)
    await phone.say("please cancel booking twelve")
    await phone.play()
    await phone.send("info", name="agentSpeaking", value="on")
    assert await (phone.press("1#") if is_keyed else phone.say("yes")) == "Cancel booking 12?"
    assert gw.ran == []


@pytest.mark.parametrize("platform", [Twilio])
async def test_the_history_keeps_only_what_twilio_played(phone, model):
    await phone.say("hello")
    await phone.barge_in()
    await phone.say("is parking free")
    assert [message["content"] for message in model.requests[-1]["messages"][1:3]] == ["hello", "Hap"]


@pytest.mark.parametrize(
    ("platform", "frame", "cause"),
    [
        (Retell, "{", "JSON"),
        (Retell, '{"interaction_type": "response_required"}', "response_id"),
        (Retell, '{"interaction_type": "update_only", "transcript": "hello"}', "transcript"),
        (Twilio, '{"type": "prompt", "voicePrompt": 4}', "voicePrompt"),
    ],
)
async def test_a_bad_frame_closes_the_socket_with_its_cause(phone, frame, cause):
    await phone.socket.send_str(frame)
    await phone.wait(lambda: phone.close_reason)
    assert cause in phone.close_reason


async def status(gw, path, **headers):
    try:
        async with gw.http.ws_connect(path, headers={k.replace("_", "-"): v for k, v in headers.items()}):
            return 101
    except aiohttp.WSServerHandshakeError as refusal:
        return refusal.status


async def test_with_a_key_set_each_socket_needs_it(model):
    async with running_gateway(model, api_key="secret") as gw:
        for path in "/v1/retell/secret/c1", "/v1/twilio/secret", "/v1/twilio?key=secret":
            assert await status(gw, path) == 101
        for path in "/v1/retell/c1", "/v1/retell/wrong/c1", "/v1/retell/secret", "/v1/twilio":
            assert await status(gw, path, X_Twilio_Signature="abc") == 401


@pytest.mark.parametrize("algorithm", ["HMAC_SHA1", "HMAC_SHA256"])
async def test_twilios_own_signature_stands_in_for_the_key(model, algorithm):
    async with running_gateway(model, api_key="secret", twilio_auth_token="token") as gw:

        def dial(url, token="token", path="/v1/twilio", **headers):
            signature = RequestValidator(token).compute_signature(url, {}, algorithm)
            headers["X_Twilio_Webhooks_Signature_Settings"] = f"key=k,algorithm={algorithm}"
            return status(gw, path, **{"Host": "guard.example", "X_Twilio_Signature": signature, **headers})

        url = "wss://guard.example/v1/twilio"
        assert await dial(url) == await dial("wss://guard.example:443/v1/twilio") == 101
        assert await dial(f"{url}?line=a%20b", path="/v1/twilio?line=a%20b") == 101
        assert await dial(url, Host="inner:8700", X_Forwarded_Host="guard.example") == 101
        assert await dial(url, "another token") == await dial("wss://other.example/v1/twilio") == 403
        assert await dial(url, path="/v1/twilio?line=b") == 403
        for expires, expected in (("9999999999", 101), ("1700000000", 403), ("", 403)):
            assert await dial(f"{url}?expires={expires}", path=f"/v1/twilio?expires={expires}") == expected
        assert await status(gw, "/v1/twilio") == await dial(url, path="/v1/retell/c1") == 401
