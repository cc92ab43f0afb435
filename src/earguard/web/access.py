"""Who may use the gateway: whoever has the key, or with no key, programs on this machine."""

import hmac
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import ip_address

from yarl import URL

from earguard.web.errors import ApiError


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check_access(headers: Mapping[str, str], key: str | None) -> None:
    if not key:
        _check_not_a_web_page(headers)
    elif not bears_key(headers, key):
        message = "Send the gateway's EARGUARD_API_KEY in the header 'Authorization: Bearer ...'."
        raise ApiError(401, "invalid_api_key", message)


def bears_key(headers: Mapping[str, str], key: str) -> bool:
    scheme, _, given = headers.get("Authorization", "").partition(" ")
    # It takes time by the length of its second argument alone, which mustn't be the key's.
    is_key = hmac.compare_digest(_bytes(key), _bytes(given.strip()))
    return is_key and scheme.lower() == "bearer"


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def _check_not_a_web_page(headers: Mapping[str, str]) -> None:
    """A page can post to loopback (its Origin shows) or point its own name at it (its Host shows)."""
    host = headers.get("Host", "localhost")
    if not _names_loopback(host):
        message = "Without EARGUARD_API_KEY, the gateway answers only to localhost and loopback addresses."
        raise ApiError(403, "foreign_host", message)
    if headers.get("Origin") not in (None, f"http://{host}"):
        raise ApiError(403, "foreign_origin", "Without EARGUARD_API_KEY, web pages can't use the gateway.")


@lru_cache(maxsize=16)
def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(URL(f"http://{host_header}").host or "")
    except ValueError:
        return False
