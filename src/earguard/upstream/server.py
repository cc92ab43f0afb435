"""The HTTP client that every remote model shares."""

import asyncio
import re
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from typing import Literal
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
    429: "the rate limit or the quota is used up",
}
_BODY_END_S = 0.05
# A caller is waiting, so a longer wait is worse than an apology.
_RATE_LIMIT_WAITS_S = (0.2, 0.6)
_LONGEST_RETRY_AFTER_S = 2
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
            # Azure's deployment URLs take a key in a header of its own, and only an Entra token as a bearer.
            if "/deployments/" in self._path and not key.startswith("eyJ"):
                self._headers["api-key"] = key
        self._proxy = _proxy_for(self._base)
        self._session: aiohttp.ClientSession | None = None
        self._sockets: aiohttp.ClientSession | None = None

    def url(self, path: str) -> URL:
        return self._base.with_path(self._path + path, keep_query=True)

    async def post(self, url: URL, body: bytes, request_id: str = "") -> aiohttp.ClientResponse:
        """Releasing the response before its end closes the connection."""
        headers = self._headers
        if request_id:
            headers = {**headers, "X-Request-Id": quote(request_id, _PRINTABLE_ASCII, errors="replace")}
        return await self._client().post(
            url, data=body, headers=headers, allow_redirects=False, proxy=self._proxy
        )

    async def post_patiently(self, url: URL, body: bytes, request_id: str) -> aiohttp.ClientResponse:
        """Like `post`, but waits out a brief rate limit."""
        for usual_s in _RATE_LIMIT_WAITS_S:
            response = await self.post(url, body, request_id)
            if response.status != 429 or (wait_s := _retry_after_s(response, usual_s)) is None:
                return response
            response.release()
            await asyncio.sleep(wait_s)
        return await self.post(url, body, request_id)

    async def get(self, url: URL) -> aiohttp.ClientResponse:
        return await self._client().get(url, headers=self._headers, allow_redirects=False, proxy=self._proxy)

    async def connect(
        self, url: URL, headers: dict[str, str], heartbeat_s: float, max_frame_bytes: int
    ) -> aiohttp.ClientWebSocketResponse[Literal[False]]:
        """Open a WebSocket. Raises `UpstreamError`."""
        self._sockets = self._sockets or _new_session(_only_upgrades)
        keys = {name: self._headers[name] for name in ("Authorization", "api-key") if name in self._headers}
        with connection_errors():
            return await self._sockets.ws_connect(
                url,
                headers=headers | keys,
                proxy=self._proxy,
                heartbeat=heartbeat_s,
                max_msg_size=max_frame_bytes,
                decode_text=False,
            )

    async def close(self) -> None:
        for session in filter(None, (self._session, self._sockets)):
            await session.close()
        self._session = self._sockets = None

    def _client(self) -> aiohttp.ClientSession:
        # Made on first use, since it needs a running loop. Deadlines belong to the driver.
        # It has no default headers, because aiohttp would send the key among them to a proxy.
        if self._session is None:
            self._session = _new_session()
        return self._session


def _new_session(*middlewares: aiohttp.ClientMiddlewareType) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(),
        cookie_jar=aiohttp.DummyCookieJar(),
        middlewares=middlewares,
    )


async def _only_upgrades(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """A WebSocket's handshake has no other way to refuse redirects."""
    response = await send(request)
    if response.status != 101:
        response.close()
        raise UpstreamError(http_problem(response.status, ""))
    return response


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
    if response.status != 200:
        raise UpstreamError(http_problem(response.status, code_in(await short_body(response))))


def http_problem(status: int, code: str, advice: str = "") -> str:
    problem = f"the model's server answered HTTP {status}{code}"
    advice = advice or ("redirects aren't followed" if 300 <= status < 400 else _ADVICE.get(status, ""))
    return f"{problem}: {advice}" if advice else problem


def _retry_after_s(response: aiohttp.ClientResponse, usual_s: float) -> float | None:
    """None when the server asks for too long a wait."""
    try:
        wait_s = float(response.headers.get("Retry-After", usual_s))
    except ValueError:
        return None
    return wait_s if wait_s <= _LONGEST_RETRY_AFTER_S else None


def _proxy_for(url: URL) -> URL | None:
    """Read once: aiohttp's `trust_env` looks in a thread for each request, and sends ~/.netrc's passwords."""
    proxy, host = urllib.request.getproxies().get("https"), url.host or ""
    if not proxy or url.scheme != "https" or _is_loopback(host):
        return None
    if urllib.request.proxy_bypass(f"{host}:{url.port}"):
        return None
    with suppress(ValueError):
        if (address := URL(proxy if "://" in proxy else f"http://{proxy}")).scheme in ("http", "https"):
            return address
    raise ValueError("HTTPS_PROXY must be an http or https URL, or NO_PROXY must name the upstream's host")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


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
