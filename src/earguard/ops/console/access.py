"""Who may use the console: whoever has its token, from its own page."""

from collections.abc import Collection

from aiohttp import web
from yarl import URL

from earguard.web.access import bears_key, is_loopback
from earguard.web.errors import ApiError


def check_site(request: web.Request, names: Collection[str]) -> None:
    """Another site can point its name at this server (its Host shows) or call it (its Origin shows)."""
    host = request.headers.get("Host", "")
    if not _is_own(request, host, names):
        message = "The console doesn't answer to this host name. Allow it with --console-host."
        raise ApiError(403, "foreign_host", message)
    if request.headers.get("Origin") not in (None, f"http://{host}", f"https://{host}"):
        raise ApiError(403, "foreign_origin", "Other web pages can't use the console.")


def check_token(request: web.Request, token: str) -> None:
    if not bears_key(request.headers, token):
        message = "Send the console's token in the header 'Authorization: Bearer ...'."
        raise ApiError(401, "invalid_console_token", message)


def _is_own(request: web.Request, host: str, names: Collection[str]) -> bool:
    try:
        name = URL(f"http://{host}").host or ""
    except ValueError:
        return False
    return is_loopback(name) or name in names or name == request.get_extra_info("sockname", (None,))[0]
