"""`POST /v1/responses`, through the `openai` SDK and OpenAI's Agents SDK."""

import json

import agents
import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from earguard.gateway.responses import chain

from support.caller import Clock, prompt_text
from support.clinic import CANARY, SYSTEM_PROMPT, TOOLS, clinic_policy
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call
from support.servers import RedisServer

FLAT_TOOLS = [{"type": "function", **tool["function"]} for tool in TOOLS]
CANCEL = call("cancel_booking", booking_id=12)
QUESTION = "Cancel booking 12? Please say yes or no."
MY_NUMBER = "my number is 415 555 0132"


@pytest.fixture
async def gw(model):
    async with running_gateway(model, clinic_policy()) as gateway:
        gateway.guard.clock = Clock()
        yield gateway


def ask(client, words, after=None, **options):
    options = {"instructions": SYSTEM_PROMPT, "tools": FLAT_TOOLS, **options}
    return client.responses.create(
        model="any", input=words, previous_response_id=after and after.id, **options
    )


def said(model):
    return [
        message["content"]
        for message in model.requests[-1]["messages"][1:]
        if "<app" not in message["content"]
    ]


async def test_every_event_and_body_fits_the_sdks_own_types(gw, model):
    model.default = ["Let me look. ", call("search", query="a"), call("search", query="b")]
    body = {"input": "look it up", "tools": FLAT_TOOLS}
    whole = Response.model_validate(await (await gw.http.post("/v1/responses", json=body)).json())
    assert [item.type for item in whole.output] == ["message", "function_call", "function_call"]
    assert whole.usage.total_tokens == 18

    stream = await (await gw.http.post("/v1/responses", json={**body, "stream": True})).text()
    frames = [dict(line.split(": ", 1) for line in frame.split("\n")) for frame in stream.split("\n\n")[:-1]]
    events = [TypeAdapter(ResponseStreamEvent).validate_json(frame["data"]) for frame in frames]
    assert [event.type for event in events] == [frame["event"] for frame in frames]
    assert [event.sequence_number for event in events] == list(range(len(events)))
    done = [event.item for event in events if event.type == "response.output_item.done"]
    assert done == events[-1].response.output
    assert [item.arguments for item in done[1:]] == [item.arguments for item in whole.output[1:]]


async def test_a_held_call_is_released_by_a_yes_on_another_replica(model, tmp_path):
    async with (
        RedisServer(tmp_path) as redis,
        running_gateway(model, clinic_policy(), redis=redis.url, api_key="k") as one,
        running_gateway(model, clinic_policy(), redis=redis.url, api_key="k") as two,
        running_gateway(model, clinic_policy(), redis=redis.url, api_key="other", session_key="k") as other,
    ):
        clock = one.guard.clock = two.guard.clock = Clock()
        model.reply(CANCEL, "It's cancelled.")
        question = await ask(one.client, "please cancel booking twelve")
        assert [item.type for item in question.output] == ["message"]
        assert question.output_text == QUESTION
        with pytest.raises(openai.BadRequestError, match="wasn't found"):
            await ask(other.client, "yes", question)

        clock.skip(8)
        released = await ask(two.client, "yes", question)
        [made] = released.output
        assert (made.name, json.loads(made.arguments)) == ("cancel_booking", {"booking_id": 12})
        result = {"type": "function_call_output", "call_id": made.call_id, "output": '{"ok": true}'}
        assert (await ask(one.client, [result], released)).output_text == "It's cancelled."
        assert model.requests[-1]["messages"][-1]["role"] == "tool"


async def test_a_yes_that_is_sent_again_releases_nothing_more(gw, model):
    model.default = CANCEL
    question = await ask(gw.client, "please cancel booking twelve")
    gw.guard.clock.skip(8)
    replies = [await ask(gw.client, words, question) for words in ("yes", "yes", "yes please")]
    assert [item.type for reply in replies for item in reply.output] == [
        "function_call",
        "message",
        "message",
    ]


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("memory", ["input list", "session", "previous id"])
async def test_the_agents_sdk_needs_only_the_url(gw, model, monkeypatch, memory, is_streamed):
    monkeypatch.setenv("OPENAI_BASE_URL", gw.url)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    # The SDK shares one client, whose connections belong to an earlier test's event loop.
    monkeypatch.setattr("agents.models.openai_provider._http_client", None)
    agents.set_tracing_disabled(True)  # Traces go to OpenAI, whatever the URL.
    ran, last, session = [], None, agents.SQLiteSession("call")

    @agents.function_tool
    def find_booking(phone: str) -> str:
        ran.append(phone)
        return '{"booking_id": 12}'

    @agents.function_tool
    def cancel_booking(booking_id: int) -> str:
        ran.append(booking_id)
        return '{"ok": true}'

    agent = agents.Agent("Clinic", instructions=SYSTEM_PROMPT, tools=[find_booking, cancel_booking])

    async def say(words):
        nonlocal last
        options = {"session": session} if memory == "session" else {}
        if last and memory == "input list":
            words = [*last.to_input_list(), {"role": "user", "content": words}]
        elif last and memory == "previous id":
            options = {"previous_response_id": last.last_response_id}
        if is_streamed:
            last = agents.Runner.run_streamed(agent, words, **options)
            async for _ in last.stream_events():
                pass
        else:
            last = await agents.Runner.run(agent, words, **options)
        gw.guard.clock.skip(8)
        return last.final_output

    model.reply(call("find_booking", phone="[PHONE_1]"), "Found it.", CANCEL, "It's cancelled.")
    assert await say(f"find my booking, {MY_NUMBER}") == "Found it."
    assert await say("please cancel booking twelve") == QUESTION
    assert ran == ["4155550132"]
    assert await say("yes") == "It's cancelled."
    assert ran == ["4155550132", 12]
    assert "0132" not in "".join(map(prompt_text, model.requests))
    assert len({record.session_id for record in await gw.records()}) == 1
    session.close()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"Authorization": "Bearer a"}, {"Authorization": "Bearer b"}),
        (
            {"Authorization": "Bearer a", "X-Session-Id": "s"},
            {"Authorization": "Bearer b", "X-Session-Id": "s"},
        ),
        ({"X-Session-Id": "a"}, {"X-Session-Id": "b"}),
        ({"X-Session-Id": "a"}, {}),
        ({"X-User-Id": "a"}, {"X-User-Id": "b"}),
    ],
)
async def test_only_whoever_made_a_response_can_follow_it(gw, model, first, second):
    mine = await ask(gw.client, "hello", extra_headers=first)
    with pytest.raises(openai.BadRequestError, match="wasn't found"):
        await ask(gw.client, "what did I say", mine, extra_headers=second)
    await ask(gw.client, "what did I say", mine, extra_headers=first)
    assert said(model) == ["hello", DEFAULT_REPLY, "what did I say"]


@pytest.mark.parametrize("by_id", [True, False])
async def test_callers_started_from_one_response_share_nothing(gw, model, by_id):
    greeting = await ask(gw.client, "hello")

    def follow(words):
        history = [{"role": "user", "content": "hello"}, *greeting.output, {"role": "user", "content": words}]
        return ask(gw.client, words, greeting) if by_id else ask(gw.client, history)

    first = await follow(MY_NUMBER)
    model.reply(call("find_booking", phone="[PHONE_1]"))
    second = await follow("find my booking")
    assert first.session_id == greeting.session_id != second.session_id
    assert "0132" not in second.model_dump_json()

    await ask(gw.client, "thanks", first)
    assert said(model) == ["hello", DEFAULT_REPLY, "my number is [PHONE_1]", DEFAULT_REPLY, "thanks"]


async def test_a_response_that_is_unknown_unstored_or_forgotten_is_a_clear_error(gw, model):
    unstored, ended = await ask(gw.client, "hello", store=False), await ask(gw.client, "hello")
    await gw.http.delete(f"/v1/sessions/{ended.session_id}")
    gw.guard.policy = clinic_policy(session_expiry_s=1e-9)
    expired = await ask(gw.client, "hello")
    for previous in (unstored.id, ended.id, expired.id, "resp_" + "0" * 48, "anything"):
        with pytest.raises(openai.BadRequestError, match="expired") as refusal:
            await gw.client.responses.create(model="any", input="and then", previous_response_id=previous)
        assert (refusal.value.code, refusal.value.param) == (
            "previous_response_not_found",
            "previous_response_id",
        )
    assert len(model.requests) == 3


async def test_a_client_that_drops_the_ids_is_told_to_name_its_session(gw, model, caplog):
    model.default = CANCEL
    history = [{"role": role, "content": "cancel booking twelve"} for role in ("user", "assistant", "user")]
    reply = await ask(gw.client, history, store=False)
    assert "yes or no" not in reply.output_text
    assert (reply.session_id, len(gw.guard.sessions)) == ("", 0)
    assert "X-Session-Id" in caplog.text
    named = await ask(gw.client, history, store=False, extra_headers={"X-Session-Id": "a"})
    assert named.output_text == QUESTION


async def test_a_stored_conversation_has_a_limit(gw, monkeypatch):
    monkeypatch.setattr(chain, "MAX_CHAIN_BYTES", 1000)
    with pytest.raises(openai.APIStatusError, match="over the limit"):
        await ask(gw.client, "more " * 120, await ask(gw.client, "some " * 120))


async def test_the_prompt_is_not_echoed(gw):
    assert CANARY not in (await ask(gw.client, "hello")).model_dump_json()


@pytest.mark.parametrize(
    ("fields", "param"),
    [
        ({"tools": [{"type": "web_search"}]}, "tools[0].type"),
        ({"tools": [*FLAT_TOOLS, {"type": "mcp", "server_label": "x"}]}, "tools[5].type"),
        ({"tools": TOOLS}, "tools[0].name"),
        ({"tool_choice": {"type": "file_search"}}, "tool_choice.type"),
        ({"background": True}, "background"),
        ({"conversation": "conv_1"}, "conversation"),
        ({"prompt": {"id": "pmpt_1"}}, "prompt"),
        ({"text": {"format": {"type": "json_object"}}}, "text.format"),
        (
            {"input": [{"role": "user", "content": [{"type": "input_image", "file_id": "f"}]}]},
            "input[0].content",
        ),
        (
            {"input": [{"type": "function_call_output", "call_id": "c", "output": [{"type": "input_file"}]}]},
            "input[0].output",
        ),
        ({"input": [{"type": "item_reference", "id": "msg_1"}]}, "input[0]"),
        ({"input": [{"role": "tool", "content": "x"}]}, "input[0].role"),
        ({"input": [{"role": "user"}]}, "input[0].content"),
        ({"input": []}, "input"),
    ],
)
async def test_what_cannot_be_guarded_is_refused_by_name(gw, model, fields, param):
    response = await gw.http.post("/v1/responses", json={"input": "hello", **fields})
    assert (response.status, (await response.json())["error"]["param"]) == (400, param)
    assert model.requests == []


async def test_observing_refuses_the_routes_that_it_cannot_relay(model):
    async with running_gateway(model, observe=True) as gw:
        for method, path in ("POST", "/v1/responses"), ("GET", "/v1/twilio"), ("GET", "/v1/retell/a"):
            assert "--observe" in await (await gw.http.request(method, path)).text()
