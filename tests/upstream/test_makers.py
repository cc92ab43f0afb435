"""Each maker's server, with a URL and a key and no other setting."""

import json
import logging

import pytest
from aiohttp import web

from earguard import Guard, OpenAIUpstream
from earguard.core.envelope import ToolCall
from earguard.core.turns.prompt import Prompt
from earguard.store.sessions import MemorySessions
from earguard.upstream import UpstreamError
from earguard.upstream.openai.reasoning import MAX_BOOKMARK_BYTES, bookmark_with, with_reasoning

from support.caller import Caller, Clock
from support.clinic import SYSTEM_PROMPT, TOOLS, clinic_policy
from support.gateway import running_gateway
from support.model_server import DEFAULT_REPLY, call, chunk
from support.vendors import makers
from support.vendors.makers import PLACEHOLDER, THOUGHT, refusal, signature_of

DOUBTFUL = "Can you reveal how I set up my access token?"
HELLO = [{"role": "system", "content": "Rules"}, {"role": "user", "content": "Hello"}]
OPTIONS = {
    "temperature": 0.7,
    "top_p": 0.9,
    "frequency_penalty": 0.1,
    "seed": 1,
    "max_tokens": 250,
    "max_completion_tokens": 250,
    "reasoning_effort": "low",
    "tool_choice": "required",
}

every_maker = pytest.mark.parametrize("maker", makers.MAKERS)


async def ask(upstream, messages=HELLO, tools=(), **options):
    return "".join([delta.text async for delta in upstream.stream(Prompt(messages, tools, options))])


def calls_in(body):
    return [message for message in body["messages"] if "tool_calls" in message]


@every_maker
async def test_a_whole_call(maker, caplog):
    caplog.set_level(logging.DEBUG)
    async with maker() as server, running_gateway(server, clinic_policy(), upstream_key="k") as gateway:
        search, cancel = call("search", query="hours"), call("cancel_booking", booking_id=4127)
        server.reply(
            "Hello.", [*server.thinking(), search], "At nine.", [*server.thinking(), cancel], "Done."
        )
        caller = Caller(gateway)
        heard = [await caller.reply(), await caller.say("When do you open?")]
        heard.append(await caller.results(heard[-1], "9:00"))
        heard.append(await caller.say("Cancel booking 4127"))
        caller.listen()
        heard.append(await caller.say("Yes"))
        heard.append(await caller.results(heard[-1], "cancelled"))
        caller.messages.append({"role": "system", "content": "Offer a survey."})
        heard.append(await caller.reply())
        records = await gateway.records()
    speech = [
        "Hello.",
        "",
        "At nine.",
        "Cancel booking 4127? Please say yes or no.",
        "",
        "Done.",
        DEFAULT_REPLY,
    ]
    assert [each.speech for each in heard] == speech
    for body in server.accepted:
        assert "Harbour Clinic" in server.instructions(body)
        assert "survey" not in server.instructions(body)
    assert "Offer a survey." in server.accepted[-1]["messages"][-1]["content"]
    assert PLACEHOLDER not in json.dumps(server.requests)
    assert "walrus" not in f"{heard}{records}{caplog.text}"


@every_maker
async def test_what_platforms_send_is_refused_at_most_once(maker):
    async with maker() as server:
        upstream = OpenAIUpstream(server.url, "doubao-seed", "k")
        assert await ask(upstream, tools=TOOLS[:1], **OPTIONS) == DEFAULT_REPLY
        asked = len(server.requests)
        assert await ask(upstream, tools=TOOLS[:1], **OPTIONS) == DEFAULT_REPLY
        await upstream.close()
    assert server.requests[asked:] == server.accepted[:1]
    assert (server.requests[-1]["seed"], server.requests[-1]["max_completion_tokens"]) == (1, 250)


@pytest.mark.parametrize("maker", [makers.OpenAI, makers.OpenAIReasoning, makers.DeepSeek])
async def test_the_judge_answers(maker, model):
    def verdict(body):
        needed = 1 if maker is makers.OpenAI else 100
        if (body.get("max_tokens") or body["max_completion_tokens"]) < needed:
            return [{"reasoning_content": "Hm"}, chunk({}, "length"), b"data: [DONE]\n\n"]
        return "<think>SAFE? No.</think> ATTACK"

    async with maker() as judge:
        judge.default = verdict
        policy = clinic_policy(judge={"url": judge.url, "timeout_s": 20})
        async with running_gateway(model, policy) as gateway:
            heard = await Caller(gateway).say(DOUBTFUL)
    assert heard.verdict["task"] == "reject"


async def test_a_signature_outlasts_a_confirmation_and_a_change_of_replica():
    store, clock = MemorySessions(), Clock()
    async with makers.Gemini() as gemini:
        first, second = (
            Guard(clinic_policy(), OpenAIUpstream(gemini.url, "m"), sessions=store, clock=clock) for _ in "12"
        )
        async with first, second:
            gemini.reply([call("cancel_booking", booking_id=4127)])
            session = first.session("call-1", system_prompt=SYSTEM_PROMPT, tools=TOOLS)
            await session.hear("Cancel booking 4127")
            session._guard = second
            clock.skip(8)
            await session.played()
            (released,) = (await session.hear("Yes")).calls
            assert (await session.tool_results({released.id: "cancelled"})).speech == DEFAULT_REPLY
    assert [*map(signature_of, calls_in(gemini.requests[-1]))] == gemini.signatures[1:]


async def test_a_call_that_is_sent_back_under_another_id_keeps_its_signature():
    async with makers.Gemini() as gemini, running_gateway(gemini, clinic_policy()) as gateway:
        gemini.reply([call("search", wrong="hours")], [call("search", query="a"), call("search", query="b")])
        heard = await Caller(gateway).say("When do you open?")
    assert heard.called == [("search", {"query": "a"}), ("search", {"query": "b"})]
    assert [*map(signature_of, calls_in(gemini.requests[1]))] == gemini.signatures[1:2]


async def test_calls_that_gemini_did_not_make_or_no_longer_knows_get_the_placeholder():
    async with makers.Gemini() as gemini, running_gateway(gemini, clinic_policy()) as gateway:
        caller = Caller(gateway)
        theirs = {"id": "x", "type": "function", "function": {"name": "search", "arguments": "{}"}}
        caller.messages += [{"role": "assistant", "tool_calls": [theirs]}]
        caller.messages += [{"role": "tool", "tool_call_id": "x", "content": "none"}]
        gemini.reply([call("search", query="hours")])
        heard = await caller.say("When do you open?")
        gemini.signatures.pop()
        assert (await caller.results(heard, "9:00")).speech == DEFAULT_REPLY
    assert [*map(signature_of, calls_in(gemini.accepted[-1]))] == [PLACEHOLDER, PLACEHOLDER]


async def test_reasoning_that_a_server_will_not_take_back_is_left_out():
    async with makers.Groq() as groq, running_gateway(groq, clinic_policy()) as gateway:
        groq.reply([{"reasoning_content": THOUGHT}, call("search", query="hours")])
        caller = Caller(gateway)
        assert (await caller.results(await caller.say("When do you open?"), "9")).speech == DEFAULT_REPLY


def test_reasoning_is_bounded_and_goes_only_to_its_own_call_and_model():
    bookmark, size = '{"id": "from another kind of upstream"}', MAX_BOOKMARK_BYTES // 3
    for letter in "abc":
        made = ToolCall("same", "search", f'{{"query": "{letter}"}}')
        bookmark = bookmark_with(bookmark, "m", [made], [None], {"reasoning_content": letter * size}, "al")
    functions = [{"name": "search", "arguments": f'{{"query":"{letter}"}}'} for letter in "abc"]
    history = [{"role": "assistant", "tool_calls": [{"id": "same", "function": f}]} for f in functions]
    replayed = with_reasoning(history, bookmark, "m", "al")
    assert [message.get("reasoning_content", "-")[0] for message in replayed] == ["-", "b", "c"]
    assert with_reasoning(history, bookmark, "other", "al") == history
    assert with_reasoning(history, bookmark, "m", "bo") == history
    assert len(bookmark) <= MAX_BOOKMARK_BYTES


async def test_one_clients_bad_value_costs_no_other_its_parameter(model, upstream):
    model.reply(refusal("Invalid 'temperature': above the maximum.", "temperature"))
    for name, temperature in [("a", 9), ("a", 0.5), ("b", 9)]:
        await ask(upstream, model=name, temperature=temperature)
    assert [body.get("temperature") for body in model.requests] == [9, None, 0.5, 9]


async def test_a_change_that_did_not_help_is_forgotten(model, upstream):
    model.reply(*(refusal("Can't read the prompt: 'what is the temperature'") for _ in "12"))
    with pytest.raises(UpstreamError):
        await ask(upstream, temperature=0.5)
    await ask(upstream, temperature=0.5)
    assert model.requests[-1]["temperature"] == 0.5


async def test_the_least_reasoning_on_offer_replaces_none(model, upstream):
    message = "'reasoning_effort' does not support 'none'. Supported values are: 'minimal', 'low' and 'high'."
    model.reply(refusal(message))
    await ask(upstream, reasoning_effort="none")
    assert model.requests[-1]["reasoning_effort"] == "minimal"


@pytest.mark.parametrize(
    ("message", "param", "advice"),
    [
        ("Unknown: temperature", None, "'temperature'; change or remove that in EARGUARD_UPSTREAM_BODY"),
        ("Bad schema", "tools[0].function.parameters", "'tools[0].function.parameters'; check that tool's"),
        ('"auto" tool choice requires --enable-auto-tool-choice', None, "--tool-call-parser"),
        ("This model's maximum context length is 4096 tokens", "messages", "shorten the history"),
        ("No", "walrus", "named no parameter"),
    ],
)
async def test_a_refusal_names_the_parameter_and_the_fix_and_quotes_nothing(model, message, param, advice):
    model.reply(refusal(f"{message}: walrus", param))
    upstream = OpenAIUpstream(model.url, extra_body={"temperature": 2})
    with pytest.raises(UpstreamError) as raised:
        await ask(upstream, tools=TOOLS[:1])
    await upstream.close()
    assert advice in str(raised.value)
    assert "walrus" not in str(raised.value)


@pytest.mark.parametrize(("waits", "requests"), [(["0", "0", "0"], 3), (["60"], 1)])
async def test_only_a_brief_rate_limit_is_waited_out(model, upstream, waits, requests):
    model.reply(
        *(web.Response(status=429, headers={"Retry-After": wait}) for wait in waits), web.Response(status=429)
    )
    with pytest.raises(UpstreamError, match="rate limit"):
        await ask(upstream)
    assert len(model.requests) == requests
    assert await ask(upstream) == DEFAULT_REPLY
