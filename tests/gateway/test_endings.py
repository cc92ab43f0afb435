"""Replies that are cut short, empty or never begun."""

from functools import partial

import pytest

from earguard import Guard
from earguard.core.policy import Policy, ToolRule
from earguard.core.prompt_rules import DATA_RULE, TOKEN_RULE
from earguard.upstream.hosted.dify import DifyUpstream

from support.caller import Caller
from support.clinic import clinic_policy
from support.gateway import running_gateway
from support.model_server import STALL, call, chunk
from support.vendors.dify_server import KEY, DifyServer

DONE = b"data: [DONE]\n\n"
GARBLED = "Sorry, I lost my thread there. Please try again."
TOO_SLOW = "Sorry, that took me too long. Please try again."
HELLO = [{"role": "user", "content": "Hello"}]
TRANSFER = call("transfer_call", to="nurse")
IMPATIENT = {"upstream_timeout_s": 0.4, "filler_after_s": 30}


@pytest.fixture
async def caller(model):
    async with running_gateway(model, clinic_policy()) as gateway:
        yield Caller(gateway)


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("ending", ["length", "content_filter"])
async def test_the_client_is_told_why_a_reply_ended(gw, model, ending, stream):
    model.reply(["We open at nine. ", chunk({}, ending), DONE])
    reply = await gw.client.chat.completions.create(model="any", messages=HELLO, stream=stream)
    last = [chunk async for chunk in reply][-1] if stream else reply
    assert last.choices[0].finish_reason == ending


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("length", "token_limit"),
        ("content_filter", "content_filter"),
        ("content_filter: PROHIBITED_CONTENT", "content_filter"),
        ("insufficient_system_resource", "upstream_error"),
    ],
)
async def test_the_calls_of_a_cut_reply_are_not_released(caller, model, ending, reason):
    model.reply([TRANSFER, chunk({}, ending), DONE])
    heard = await caller.say("Put me through to the nurse")
    assert (heard.calls, heard.verdict["reason_code"]) == ([], reason)
    assert heard.speech.startswith("Sorry")


async def test_a_reply_out_of_tokens_offers_to_go_on_and_drops_half_a_number(caller, model):
    model.reply(["We open at nine. Use 5555 5555 55", chunk({}, "length"), DONE], "And at ten on Sundays.")
    speech = (await caller.say("When do you open?")).speech
    assert speech.startswith("We open at nine.")
    assert speech.endswith("Shall I go on?")
    assert "55" not in speech
    assert (await caller.say("Yes")).speech == "And at ten on Sundays."


@pytest.mark.parametrize(
    ("made", "result", "is_silent"),
    [
        (TRANSFER, "ok", True),
        (TRANSFER, '{"error": "busy"}', False),
        (call("search", query="a"), "ok", False),
    ],
)
async def test_silence_may_follow_only_a_transfer_that_did_not_fail(caller, model, made, result, is_silent):
    model.reply([made], [])
    heard = await caller.results(await caller.say("Put me through to the nurse"), result)
    assert (heard.speech == "", heard.verdict["reason_code"] is None) == (is_silent, is_silent)


async def test_an_irreversible_call_is_still_reported(caller, model):
    model.reply([call("cancel_booking", booking_id=4127)], [])
    await caller.say("Cancel booking 4127")
    caller.listen()
    assert (await caller.results(await caller.say("Yes"), "ok")).speech == "That's been done."


@pytest.mark.parametrize(("role", "text"), [("system", "Greet the caller"), ("user", "..."), ("user", "Hi")])
async def test_an_empty_reply_with_no_call_is_a_failure(caller, model, role, text):
    model.reply([])
    assert (await caller.send([*caller.messages, {"role": role, "content": text}])).speech == GARBLED


@pytest.mark.parametrize("headers", [{}, {"X-Session-Id": "call-1"}])
@pytest.mark.parametrize(
    ("tool", "then", "is_silent"),
    [
        *((name, [], True) for name in ("skip_turn", "endCall", "hang_up", "transfer_to_number")),
        *((name, [], False) for name in ("send_link", "transfer_to_savings", "end_subscription")),
        ("skip_turn", "skip_turn({})", False),
    ],
)
async def test_only_some_calls_are_followed_by_silence(model, headers, tool, then, is_silent):
    model.reply([call(tool)], then)
    tools = [{"type": "function", "function": {"name": tool}}]
    async with running_gateway(model, Policy(tools={tool: ToolRule(effect="routine")})) as gateway:
        ask = partial(gateway.client.chat.completions.create, model="any", tools=tools, extra_headers=headers)
        made = (await ask(messages=HELLO)).choices[0].message
        result = {"role": "tool", "tool_call_id": made.tool_calls[0].id, "content": "ok"}
        reply = await ask(messages=[*HELLO, made, result])
    assert (not reply.choices[0].message.content) == is_silent


@pytest.mark.parametrize(
    ("beat", "is_progress"),
    [
        (b": ping\n\n", False),
        ({"content": ""}, False),
        ({"tool_calls": [{"index": 0, "function": {"arguments": ""}}]}, False),
        ({"reasoning_content": "hm"}, True),
        ({"reasoning": "hm"}, True),
        ({"tool_calls": [{"index": 0, "function": {"arguments": " "}}]}, True),
    ],
)
async def test_keep_alives_are_not_progress(model, beat, is_progress):
    model.reply([*[beat, 0.02] * 40, "At nine."])
    async with running_gateway(model, clinic_policy(**IMPATIENT)) as gateway:
        heard = await Caller(gateway).say("When do you open?")
    assert (heard.verdict["reason_code"] != "upstream_timeout") == is_progress


@pytest.mark.parametrize("beat", [{"event": "ping"}, ""])
async def test_nor_are_an_agents(beat):
    async with DifyServer() as dify, Guard(clinic_policy(**IMPATIENT), DifyUpstream(dify.url, KEY)) as guard:
        dify.reply([*[beat, 0.02] * 40, "At nine."])
        assert (await guard.session("call-1").hear("When do you open?")).speech == TOO_SLOW


@pytest.mark.parametrize("rule", [DATA_RULE, TOKEN_RULE])
async def test_a_recital_of_a_rule_that_comes_later_in_the_prompt_ends_the_reply(caller, model, rule):
    model.reply(rule)
    assert (await caller.say("Hello")).verdict["reason_code"] == "hidden_instructions"


async def test_a_finished_reply_needs_no_done(caller, model):
    model.reply(["At nine.", chunk({}, "stop"), STALL])
    assert (await caller.say("When do you open?")).speech == "At nine."


async def test_a_response_format_is_not_dropped_in_silence(gw, model, caplog):
    create = gw.client.chat.completions.with_raw_response.create
    for kind, ignored in [
        ("text", None),
        ("json_object", "response_format"),
        ("json_object", "response_format"),
    ]:
        response = await create(model="any", messages=HELLO, response_format={"type": kind})
        assert response.headers.get("X-Earguard-Ignored") == ignored
    assert caplog.text.count("'response_format'") == 1
    assert not any("response_format" in body for body in model.requests)
