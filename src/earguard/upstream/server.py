"""The HTTP client that every remote model shares."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

import aiohttp
from yarl import URL

from earguard.upstream import UpstreamError

MAX_REPLY_BYTES = 32 << 20

_CODE = re.compile(r"[a-z_]{1,40}|\d{3,9}")
_ADVICE = {
    401: "check the upstream key",
    403: "check the upstream key",
    404: "check the model's name and the base URL, which usually ends in /v1",
}
_BODY_END_S = 0.05
_ERROR_BODY_BYTES = 16 << 10
_PRINTABLE_ASCII = "".join(map(chr, range(0x20, 0x7F)))


class Server:
    """`endpoint` is the path of the main request, which people often paste along with the base URL."""

    def __init__(self, base_url: str, key: str | None, endpoint: str) -> None:
        self._base = _http_url(base_url)
        self._path = self._base.path.rstrip("/").removesuffix(endpoint)
        self._headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if key:
            if not (key.isascii() and key.isprintable()):
                raise ValueError("the upstream key has a line break or a character that isn't ASCII")
            self._headers["Authorization"] = f"Bearer {key}"
        self._session: aiohttp.ClientSession | None = None

    def url(self, path: str) -> URL:
        return self._base.with_path(self._path + path, keep_query=True)

    async def post(self, url: URL, body: bytes, request_id: str = "") -> aiohttp.ClientResponse:
        """Releasing the response before its end closes the connection."""
        headers = (
            {"X-Request-Id": quote(request_id, _PRINTABLE_ASCII, errors="replace")} if request_id else None
        )
        return await self._client().post(url, data=body, headers=headers, allow_redirects=False)

    async def get(self, url: URL) -> aiohttp.ClientResponse:
        return await self._client().get(url, allow_redirects=False)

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


async def let_body_end(response: aiohttp.ClientResponse) -> None:
    """The body often ends a packet after the last event, and only then can the connection be used again."""
    if not response.content.is_eof():
        with suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout(_BODY_END_S):
                await response.content.wait_eof()


def plain_code(code: object) -> str:
    """An error's message often quotes the prompt or the key, so only a plain code is repeated."""
    return f" ({code})" if code and _CODE.fullmatch(str(code)) else ""


async def short_body(response: aiohttp.ClientResponse) -> bytes:
    try:
        return await response.content.readexactly(_ERROR_BODY_BYTES)
    except asyncio.IncompleteReadError as ended:
        return ended.partial


async def raise_for_status(response: aiohttp.ClientResponse, code_in: Callable[[bytes], str]) -> None:
    """`code_in` finds the part of an error's body that is safe to log."""
    if response.status == 200:
        return
    problem = f"the model's server answered HTTP {response.status}{code_in(await short_body(response))}"
    advice = "redirects aren't followed" if 300 <= response.status < 400 else _ADVICE.get(response.status)
    raise UpstreamError(f"{problem}: {advice}" if advice else problem)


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
