"""One signed post to one of the operator's webhooks."""

import aiohttp

from earguard.guard.outbound.signing import signed_headers

TIMEOUT_S = 10


async def post_signed(
    http: aiohttp.ClientSession, url: str, secret: str, body: bytes, key: str
) -> str | None:
    """Why it wasn't taken, if it wasn't."""
    headers = signed_headers(secret, body, key)
    try:
        async with http.post(url, data=body, headers=headers, allow_redirects=False) as response:
            return None if 200 <= response.status < 300 else f"HTTP {response.status}"
    except (aiohttp.ClientError, TimeoutError) as error:
        return type(error).__name__  # Its text has the URL, which may hold a key.
