import asyncio
import json
from contextlib import aclosing

import pytest
from aiohttp import web
from hypothesis import given, settings
from hypothesis import strategies as st

from earguard.core.turns.prompt import Prompt
from earguard.upstream import UpstreamError
from earguard.upstream.openai import OpenAIUpstream
from earguard.upstream.openai.reply import ReplyReader
from earguard.upstream.sse import MAX_EVENT_BYTES, EventReader

from support.model_server import END, GARBAGE, HANG_UP, RESET, STALL, USAGE, call, chunk, frame

MESSAGES = [{"role": "user", "content": "Hello"}]
LOOKUP = {"type": "function", "function": {"name": "lookup"}}
DONE = b"data: [DONE]\n\n"


async def ask(upstream, **fields):
    return [delta async for delta in upstream.stream(Prompt(MESSAGES, **fields))]


def text_of(deltas):
    return "".join(delta.text for delta in deltas)


async def test_text_then_whole_calls_and_usage(model, upstream):
    model.reply(["好的，", "one moment.", call("lookup", name="李"), call("hang_up")])
    deltas = await ask(upstream)
    assert text_of(deltas) == "好的，one moment."
    assert [(c.id, c.name, json.loads(c.arguments)) for c in deltas[-1].calls] == [
        ("call_1", "lookup", {"name": "李"}),
        ("call_2", "hang_up", {}),
    ]
    assert not any(delta.calls for delta in deltas[:-1])
    assert deltas[-1].usage == USAGE


async def test_events_in_one_read_make_one_delta(model, upstream):
    model.reply([chunk({"content": "a"}) + chunk({"content": "b"}) + chunk({"content": "c"})])
    assert [delta.text for delta in await ask(upstream) if delta.text] == ["abc"]


async def test_reasoning_and_keep_alives_are_never_text_but_a_refusal_is(model, upstream):
    model.reply(
        [
            {"reasoning_content": "hidden", "content": None},
            {"reasoning": "hidden"},
            {"content": [{"type": "thinking", "text": "hidden"}, {"type": "text", "text": "Sorry. "}]},
            b": keep-alive\n\nevent: ping\n\nevent: ping\ndata: 1\n\nid: 4\n:\n\n",
            {"refusal": "I can't."},
        ]
    )
    assert text_of(await ask(upstream)) == "Sorry. I can't."


@pytest.mark.parametrize(
    ("deltas", "calls"),
    [
        ([{"function_call": {"name": "a"}}, {"function_call": {"arguments": "{"}}], [("a", "{")]),
        ([{"tool_calls": [{"function": {"name": "a", "arguments": {"x": 1}}}]}], [("a", '{"x":1}')]),
        (
            [{"tool_calls": [{"index": 0, "id": id_, "function": {"name": "a"}}]} for id_ in "12"],
            [("a", "{}"), ("a", "{}")],
        ),
        (
            [
                {"tool_calls": [{"index": index, "function": {"name": name, "arguments": part}}]}
                for index, name, part in [(1, "a", "["), (2, "b", "{"), (1, "a", "]"), (2, None, "}")]
            ],
            [("a", "[]"), ("b", "{}")],
        ),
    ],
    ids=["legacy", "parsed arguments", "one index for all", "interleaved"],
)
async def test_calls_as_other_servers_send_them(model, upstream, deltas, calls):
    model.reply(deltas)
    found = (await ask(upstream))[-1].calls
    assert [(c.name, c.arguments) for c in found] == calls
    assert len({c.id for c in found if c.id}) == len(calls)


async def test_one_json_body_instead_of_a_stream(model, upstream):
    calls = [{"id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"]
    body = json.dumps({"choices": [{"message": {"content": "Hi.", "tool_calls": calls}}], "usage": USAGE})
    model.reply(web.Response(text="\n\n" + body, content_type="application/json"))
    deltas = await ask(upstream)
    assert (text_of(deltas), [c.name for c in deltas[-1].calls], deltas[-1].usage) == (
        "Hi.",
        ["a", "b"],
        USAGE,
    )


@pytest.mark.parametrize(
    "ending",
    [
        *([chunk({}, "stop"), 0.01, then] for then in (END, STALL, RESET)),
        [DONE, END],
        [DONE.strip(), END],
        [DONE, STALL],
    ],
    ids=range(6),
)
async def test_either_ending_is_enough(model, upstream, ending):
    model.reply(["Hi.", *ending])
    assert text_of(await ask(upstream)) == "Hi."


@pytest.mark.parametrize(
    "fault",
    [
        END,
        RESET,
        GARBAGE,
        b"data: \xff\xfe\n\n",
        b"data: " + b'{"x":' * 5000 + b"\n\n",
        frame({"error": {"message": "bad prompt: 4111", "code": "4111 1111"}}),
        b"event: error\ndata: 4111\n\n",
        chunk({}, "error"),
        chunk({}, "insufficient_system_resource"),
        chunk({"content": 4111}),
    ],
    ids=range(10),
)
async def test_a_broken_stream_is_an_error_that_quotes_nothing(model, upstream, fault):
    model.reply(["Card 4111", call("lookup"), fault])
    with pytest.raises(UpstreamError) as raised:
        async for delta in upstream.stream(Prompt(MESSAGES)):
            assert not delta.calls
    assert "4111" not in str(raised.value)
    assert text_of(await ask(upstream)) == model.default


def test_text_before_an_error_in_the_same_read_still_arrives():
    reader = ReplyReader(streamed=True)
    assert reader.feed(chunk({"content": "Hi"}) + GARBAGE + chunk({"content": "!"}) + DONE).text == "Hi"
    with pytest.raises(UpstreamError):
        reader.finish()


async def test_an_http_error_gives_status_code_and_advice(model, upstream):
    error = {"message": "Incorrect API key: sk-abc", "code": "invalid_api_key"}
    model.reply(web.json_response({"error": error}, status=401))
    with pytest.raises(UpstreamError) as raised:
        await ask(upstream)
    assert (
        str(raised.value) == "the model's server answered HTTP 401 (invalid_api_key): check the upstream key"
    )


async def test_a_connection_that_closes_unanswered_is_tried_once_more(model, upstream):
    model.reply(HANG_UP, "Hi.", HANG_UP, HANG_UP)
    assert text_of(await ask(upstream)) == "Hi."
    with pytest.raises(UpstreamError, match="connection"):
        await ask(upstream)


async def test_redirects_are_not_followed(model, upstream):
    model.reply(web.Response(status=307, headers={"Location": f"{model.url}/chat/completions"}))
    with pytest.raises(UpstreamError, match="redirects"):
        await ask(upstream)
    assert len(model.requests) == 1


async def test_closing_the_stream_hangs_up_on_the_model(model, upstream):
    model.reply(["Hi", STALL])
    async with aclosing(upstream.stream(Prompt(MESSAGES))) as stream:
        await anext(stream)
    await model.wait_for_disconnects()
    assert model.disconnects == 1


async def test_connections_are_not_capped(model, upstream):
    go = asyncio.Event()
    model.default = [go, "Hi."]
    replies = asyncio.gather(*(ask(upstream) for _ in range(120)))
    await model.wait_for_requests(120)
    go.set()
    assert {text_of(deltas) for deltas in await replies} == {"Hi."}


async def test_only_sampling_options_go_upstream(model, upstream):
    options = {"model": "m", "temperature": 0, "user": "u", "n": 2, "messages": [], "tool_choice": "required"}
    await ask(upstream, options=options, request_id="请求-1\r\n")
    assert model.requests == [
        {
            "model": "m",
            "temperature": 0,
            "messages": MESSAGES,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
    ]
    assert model.headers[0]["X-Request-Id"] == "%E8%AF%B7%E6%B1%82-1%0D%0A"
    assert "Authorization" not in model.headers[0]


@pytest.mark.parametrize("suffix", ["", "/", "/chat/completions", "?api-version=1"])
async def test_own_model_and_key(model, suffix):
    upstream = OpenAIUpstream(model.url + suffix, "fixed", "k")
    await ask(upstream, options={"model": "asked"})
    await upstream.close()
    assert (model.requests[0]["model"], model.headers[0]["Authorization"]) == ("fixed", "Bearer k")


@pytest.mark.parametrize(
    ("choice", "sent"),
    [("required", "required"), (LOOKUP, LOOKUP), ({"type": "function", "function": {"name": "wipe"}}, None)],
)
async def test_tool_choice_must_fit_the_offered_tools(model, upstream, choice, sent):
    await ask(upstream, tools=(LOOKUP,), options={"tool_choice": choice})
    assert model.requests[0].get("tool_choice") == sent


async def test_json_is_asked_for_only_without_tools(model, upstream):
    await ask(upstream, json_turn_id="t1")
    await ask(upstream, json_turn_id="t1", tools=(LOOKUP,))
    assert [body.get("response_format") for body in model.requests] == [{"type": "json_object"}, None]


@pytest.mark.parametrize(
    "url", ["", "localhost:8080/v1", "ftp://host/v1", "http://", "http://a:secret@host/v1"]
)
def test_a_wrong_url_is_refused(url):
    with pytest.raises(ValueError, match="upstream") as raised:
        OpenAIUpstream(url)
    assert "secret" not in str(raised.value)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([b"\n", b"\r\n", b"\r"]), st.sets(st.integers(1, 60)))
def test_events_do_not_depend_on_cuts_or_line_endings(newline, cuts):
    stream = "event: a\ndata: 你\ndata:好\n\n: note\n\nevent: ping\n\ndata: last".encode().replace(
        b"\n", newline
    )
    edges = [0, *sorted(cuts), len(stream)]
    reader = EventReader()
    events = [
        event for index, end in enumerate(edges[1:]) for event in reader.feed(stream[edges[index] : end])
    ]
    assert events + reader.finish() == [(b"a", "你\n好".encode()), (b"", b"last")]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([b"data: a\n\n", b"data: b\n", b"data: c\r", b"event: e\n", b"\n", b"data: "]))
)
def test_whole_events_read_as_they_do_byte_by_byte(reads):
    def events_of(reads):
        reader = EventReader()
        return [event for read in reads for event in reader.feed(read)] + reader.finish()

    stream = b"".join(reads)
    assert events_of(reads) == events_of([stream]) == events_of(bytes([byte]) for byte in stream)


@pytest.mark.parametrize("cut", range(5))
@pytest.mark.parametrize("streamed", [True, False])
def test_a_byte_order_mark_loses_no_words(streamed, cut):
    whole = b'{"choices": [{"message": {"content": "Hi."}}]}'
    body = b"\xef\xbb\xbf" + (chunk({"content": "Hi."}) + DONE if streamed else whole)
    reader = ReplyReader(streamed=streamed)
    assert text_of([reader.feed(body[:cut]), reader.feed(body[cut:]), reader.finish()]) == "Hi."


def test_an_endless_event_is_an_error():
    with pytest.raises(UpstreamError, match="without ending"):
        EventReader().feed(b"data: " + b"x" * MAX_EVENT_BYTES)
