"""What the gateway turns away, and how."""

import asyncio
import codecs
import io
import json
import logging

import pytest
from yarl import URL

from earguard.gateway.body import MAX_MESSAGES
from earguard.web.json_body import MAX_BODY_BYTES

from support.gateway import running_gateway

PATH = "/v1/chat/completions"
WORDS = "my card is 4111 1111 1111 1111"
USER = {"role": "user", "content": WORDS}
BODY = {"messages": [USER]}


async def refusal(response):
    text = await response.text()
    assert "4111" not in text
    return response.status, json.loads(text)["error"]


def deep_tool(depth):
    schema = json.loads('{"items":' * depth + "1" + "}" * depth)
    return {"type": "function", "function": {"name": "deep", "parameters": schema}}


@pytest.mark.parametrize(
    ("body", "param"),
    [
        ([WORDS], "body"),
        ({}, "messages"),
        ({"messages": []}, "messages"),
        ({"messages": WORDS}, "messages"),
        ({"messages": [USER] * (MAX_MESSAGES + 1)}, "messages"),
        ({"messages": [{"content": WORDS}]}, "messages[0].role"),
        ({"messages": [USER, {"role": f" - at `$.{WORDS}`"}]}, "messages[1].role"),
        ({"messages": [{"role": "user", "content": 4111}]}, "messages[0].content"),
        ({"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}, "messages[0].content[0].type"),
        ({**BODY, "stream": WORDS}, "stream"),
        ({**BODY, "temperature": WORDS}, "temperature"),
        ({**BODY, "tool_choice": WORDS}, "tool_choice"),
        ({**BODY, "tools": [{"type": "function"}]}, "tools[0].function"),
        ({**BODY, "tools": [deep_tool(65)]}, "tools[0].function.parameters"),
        ({**BODY, "earguard": {"mode": WORDS}}, "earguard.mode"),
        ({**BODY, "earguard": {"origin": "server_policy"}}, "earguard.origin"),
        ({**BODY, "earguard": {WORDS: 1}}, "earguard"),
        ({**BODY, "earguard": {"documents": [{"id": WORDS}]}}, "earguard.documents[0].text"),
    ],
)
async def test_a_wrong_field_is_named_and_not_quoted(model, gw, body, param):
    status, error = await refusal(await gw.http.post(PATH, json=body))
    assert (status, error["param"], error["type"]) == (400, param, "invalid_request_error")
    assert param in error["message"]
    assert not model.requests


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        json.dumps(BODY).encode()[:-3],
        json.dumps(BODY).encode("utf-16"),
        '{"messages": [{"role": "user", "content": "你好"}]}'.encode("gbk"),
        b'{"vendor":' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    ],
    ids=["empty", "cut", "utf-16", "gbk", "deep"],
)
async def test_a_body_that_is_not_usable_json(gw, raw):
    status, error = await refusal(await gw.http.post(PATH, data=raw))
    assert (status, error["code"]) == (400, "invalid_json")


async def test_a_byte_order_mark_nulls_and_the_deepest_schema_are_fine(gw):
    body = {**BODY, "stream": None, "earguard": None, "tool_choice": None, "tools": [deep_tool(64)]}
    response = await gw.http.post(PATH, data=codecs.BOM_UTF8 + json.dumps(body).encode())
    assert response.status == 200


@pytest.mark.parametrize("sending", [{}, {"chunked": True}, {"compress": True}], ids=str)
async def test_the_size_limit(gw, sending):
    for size, status in ((MAX_BODY_BYTES, 200), (MAX_BODY_BYTES + 1, 413)):
        raw = json.dumps(BODY).encode().ljust(size)
        async with gw.http.post(PATH, data=io.BytesIO(raw), **sending) as response:
            assert response.status == status


@pytest.mark.parametrize("value", ["x" * 257, "{{conversation_id}}"])
async def test_a_wrong_session_id(gw, value):
    status, error = await refusal(await gw.http.post(PATH, json=BODY, headers={"X-Session-Id": value}))
    assert (status, error["param"]) == (400, "X-Session-Id")


async def test_a_wrong_route_lists_the_right_ones(gw):
    status, error = await refusal(await gw.http.post("/chat/completions", json=BODY))
    assert (status, PATH in error["message"]) == (404, True)


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer ke", "Bearer key2", "Basic key", "Bearer 钥匙"])
async def test_a_key_that_is_set_is_needed_everywhere_but_the_health_check(model, given):
    async with running_gateway(model, api_key="key") as gw:
        for method, path in (("POST", PATH), ("GET", "/v1/models"), ("GET", "/metrics")):
            wrong = await gw.http.request(method, path, json=BODY, headers={"Authorization": given})
            right = {"Authorization": "bearer key", "Host": "gateway.example"}
            assert (wrong.status, (await gw.http.request(method, path, json=BODY, headers=right)).status) == (
                401,
                200,
            )
        assert (await gw.http.get("/healthz")).status == 200
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "page.example"}, 403),
        ({"Host": "127.0.0.1.page.example:8700"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://page.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8700", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "localhost:8700", "Origin": "http://localhost:8700"}, 200),
        ({"Host": "[::1]:8700"}, 200),
    ],
    ids=str,
)
async def test_without_a_key_web_pages_are_refused(gw, headers, status):
    assert (await gw.http.post(PATH, json=BODY, headers=headers)).status == status


async def test_broken_http_is_logged_without_what_it_held(gw, caplog):
    caplog.set_level(logging.DEBUG, "earguard")
    url = URL(gw.url)
    reader, writer = await asyncio.open_connection(url.host, url.port)
    writer.write(b"POST / HTTP/1.1\r\nHost: localhost\r\nAuthorization : Bearer hunter2\r\n\r\n")
    assert b" 400 " in await reader.read()
    writer.close()
    assert "BadHttpMessage" in caplog.text
    assert "hunter2" not in caplog.text
