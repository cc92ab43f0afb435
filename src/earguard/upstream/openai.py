"""Any server that speaks OpenAI's chat completions."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import aiohttp
import msgspec
from yarl import URL

from earguard.core.prompt import Prompt
from earguard.upstream import Delta, UpstreamError
from earguard.upstream.openai_reply import ReplyReader, error_code

# Anything else could carry unscreened text to the model, or bring back something that the gate can't read.
SAMPLING_OPTIONS = frozenset(
    {
        "frequency_penalty",
        "max_completion_tokens",
        "max_tokens",
        "presence_penalty",
        "reasoning_effort",
        "seed",
        "stop",
        "temperature",
        "top_p",
    }
)

_ADVICE = {
    401: "check the upstream key",
    403: "check the upstream key",
    404: "check the model's name and the base URL, which usually ends in /v1",
}
_BODY_END_S = 0.05
_ERROR_BODY_BYTES = 16 << 10
_PRINTABLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))


class OpenAIUpstream:
    """`base_url` is what an OpenAI client takes. `model` replaces the one that a request names."""

    def __init__(self, base_url: str, model: str | None = None, key: str | None = None) -> None:
        base = _http_url(base_url)
        path = base.path.rstrip("/").removesuffix("/chat/completions")
        self.completions_url = base.with_path(f"{path}/chat/completions", keep_query=True)
        self._models_url = base.with_path(f"{path}/models", keep_query=True)
        self.model = model
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if key:
            if not (key.isascii() and key.isprintable()):
                raise ValueError("the upstream key has a line break or a character that isn't ASCII")
            self._headers["Authorization"] = f"Bearer {key}"
        self._session: aiohttp.ClientSession | None = None

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        with connection_errors():
            async with await self.post(
                msgspec.json.encode(self._body(prompt)), prompt.request_id
            ) as response:
                await _raise_for_status(response)
                reader = ReplyReader(streamed=is_streamed(response))
                while not reader.done and (received := await response.content.readany()):
                    yield reader.feed(received)
                last = reader.finish()
                await _let_body_end(response)
        yield last

    async def post(self, body: bytes, request_id: str) -> aiohttp.ClientResponse:
        """Send a request as it is. Releasing the response before its end closes the connection."""
        headers = (
            {"X-Request-Id": quote(request_id, _PRINTABLE_ASCII, errors="replace")} if request_id else None
        )
        return await self._client().post(
            self.completions_url, data=body, headers=headers, allow_redirects=False
        )

    async def models(self) -> list[str]:
        """The names of the models that a request may choose."""
        if self.model:
            return [self.model]
        with connection_errors():
            async with self._client().get(self._models_url, allow_redirects=False) as response:
                await _raise_for_status(response)
                body = await response.read()
        try:
            return [model.id for model in msgspec.json.decode(body, type=_ModelList).data]
        except (ValueError, RecursionError):
            raise UpstreamError("the model's server sent something that is not a list of models") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    def _client(self) -> aiohttp.ClientSession:
        # Made on first use, since it needs a running loop. Deadlines belong to the driver.
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                timeout=aiohttp.ClientTimeout(),
                cookie_jar=aiohttp.DummyCookieJar(),
                headers=self._headers,
            )
        return self._session

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        body = {name: value for name, value in prompt.options.items() if name in SAMPLING_OPTIONS}
        if model := self.model or prompt.options.get("model"):
            body["model"] = model
        body.update(messages=prompt.messages, stream=True, stream_options={"include_usage": True})
        if prompt.tools:
            body.update(_tool_options(prompt), tools=prompt.tools)
        elif prompt.json_turn_id:
            body["response_format"] = {"type": "json_object"}
        return body


class _Model(msgspec.Struct):
    id: str


class _ModelList(msgspec.Struct):
    data: list[_Model]


def is_streamed(response: aiohttp.ClientResponse) -> bool:
    """Some servers answer a request for a stream with one JSON body."""
    return not response.headers.get("Content-Type", "").lower().startswith("application/json")


@contextmanager
def connection_errors() -> Iterator[None]:
    """Keep only the kind of a network error: its text can hold a URL's secrets or part of a reply."""
    try:
        yield
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
        raise UpstreamError(f"the connection to the model failed ({type(error).__name__})") from None


def _http_url(text: str) -> URL:
    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("the upstream must be an http or https URL, such as http://127.0.0.1:8080/v1")
    if url.user or url.password:
        raise ValueError("the upstream URL must not hold a user name or password; give the key separately")
    return url


def _tool_options(prompt: Prompt) -> dict[str, Any]:
    """The client chose these for its own list of tools, which the policy may since have shortened."""
    options: dict[str, Any] = {}
    if (parallel := prompt.options.get("parallel_tool_calls")) is not None:
        options["parallel_tool_calls"] = parallel
    match prompt.options.get("tool_choice"):
        case "auto" | "none" | "required" as choice:
            options["tool_choice"] = choice
        case {"function": {"name": name}} if any(tool["function"]["name"] == name for tool in prompt.tools):
            options["tool_choice"] = {"type": "function", "function": {"name": name}}
    return options


async def _let_body_end(response: aiohttp.ClientResponse) -> None:
    """The body often ends a packet after [DONE], and only then can the connection be used again."""
    if not response.content.is_eof():
        with suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout(_BODY_END_S):
                await response.content.wait_eof()


async def _raise_for_status(response: aiohttp.ClientResponse) -> None:
    if response.status == 200:
        return
    problem = f"the model's server answered HTTP {response.status}"
    problem += error_code(await response.content.read(_ERROR_BODY_BYTES))
    advice = "redirects aren't followed" if 300 <= response.status < 400 else _ADVICE.get(response.status)
    raise UpstreamError(f"{problem}: {advice}" if advice else problem)
