"""HTTPS_PROXY, with a proxy on loopback that notes each request and opens no tunnel."""

import asyncio

import pytest

from earguard import OpenAIUpstream
from earguard.core.turns.prompt import Prompt
from earguard.upstream import UpstreamError

from support.model_server import DEFAULT_REPLY


@pytest.fixture
async def proxied(monkeypatch):
    heads = []

    async def refuse(reader, writer):
        heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        for name in ("https_proxy", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:pw@127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        yield heads


async def ask(upstream):
    try:
        prompt = Prompt([{"role": "user", "content": "Hello"}])
        return "".join([delta.text async for delta in upstream.stream(prompt)])
    finally:
        await upstream.close()


async def test_the_proxy_is_asked_for_a_tunnel_and_never_sees_the_key(proxied):
    with pytest.raises(UpstreamError, match="Proxy"):
        await ask(OpenAIUpstream("https://model.invalid/v1", key="walrus"))
    (head,) = proxied
    assert head.startswith("CONNECT model.invalid:443 ")
    assert "Proxy-Authorization: Basic bWU6cHc=" in head
    assert "walrus" not in head


async def test_a_local_model_is_reached_directly(proxied, model):
    assert await ask(OpenAIUpstream(model.url)) == DEFAULT_REPLY
    with pytest.raises(UpstreamError):
        await ask(OpenAIUpstream(model.url.replace("http:", "https:")))
    assert not proxied


def test_a_proxy_that_cannot_be_used_is_named_unless_the_host_is_exempt(monkeypatch):
    monkeypatch.setenv("https_proxy", "socks5://127.0.0.1")
    monkeypatch.setenv("no_proxy", "inside.invalid")
    OpenAIUpstream("https://model.inside.invalid/v1")
    with pytest.raises(ValueError, match="HTTPS_PROXY"):
        OpenAIUpstream("https://model.invalid/v1")
