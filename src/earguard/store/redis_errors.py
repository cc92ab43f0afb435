"""Why Redis failed. The client's own messages name the host, which in a mistyped URL is the password."""

import re

from redis import exceptions
from redis.asyncio.sentinel import MasterNotFoundError

_COMMAND = re.compile(r"run the '([a-z|]{1,32})' command")
_ACL = "Redis's ACL doesn't let this user"
_UNTRUSTED = "Redis's TLS certificate isn't trusted; name its authority's file with ?ssl_ca_certs="
_WRONG_NAME = "Redis's TLS certificate is for another host name"
_REFUSED = "Redis refused the user name or password"
_NO_PASSWORD = "Redis wants a password"
_NO_TLS = "Redis doesn't speak TLS on this port; use redis://"
# The first that occurs in the message, in lower case, is the cause.
_CAUSES = {
    "hostname mismatch": _WRONG_NAME,
    "ip address mismatch": _WRONG_NAME,
    "certificate has expired": "Redis's TLS certificate has expired",
    "certificate verify failed": _UNTRUSTED,
    "certificate required": "Redis wants a TLS client certificate; give ?ssl_certfile= and ssl_keyfile=",
    "alert unknown ca": "Redis refused the TLS client certificate",
    "wrong version number": _NO_TLS,
    "[ssl": "the TLS handshake with Redis failed",
    "[x509": "a TLS file in the Redis URL holds no certificate",
    "no such file": "a file that the Redis URL names doesn't exist",
    "invalid username-password": _REFUSED,
    "invalid password": _REFUSED,
    "without any password configured": "Redis has no password, but was given one",
    "authentication required": _NO_PASSWORD,
    "already authenticated": _NO_PASSWORD,
    "max number of clients": "Redis has too many clients",
    "protected mode": "Redis is in protected mode, and takes only local connections",
    "loading": "Redis is still loading its data",
    "read only": "Redis is a read-only replica; name the primary, or its Sentinels",
    "maxmemory": "Redis is out of memory",
    "not enough good replicas": "Redis has fewer replicas than its min-replicas-to-write",
    "connect call failed": "Redis can't be reached",
}


def redis_cause(error: Exception, *, uses_tls: bool, has_worked: bool) -> str:
    """A URL that `has_worked` gets no guesses about its scheme."""
    text = str(error).lower()
    known = next((cause for words, cause in _CAUSES.items() if words in text), None)
    broken = "Redis can't be reached" if has_worked else _broken_connection(text, uses_tls)
    if isinstance(error, MasterNotFoundError):
        if " : " not in text:
            return "the Sentinels know no working primary of that name"
        cause = known or broken
        hint = "; Sentinels take ?sentinel_password=" if cause in (_REFUSED, _NO_PASSWORD) else ""
        return f"no Sentinel names a primary ({cause}{hint})"
    if isinstance(error, exceptions.NoPermissionError) or "user executing the script" in text:
        if command := _COMMAND.search(text):
            return f"{_ACL} run {command[1].upper().replace('|', ' ')}"
        if "channel" in text:
            return f"{_ACL} use the channels &earguard:*"
        return f"{_ACL} use the keys ~earguard:*" if " key" in text else f"{_ACL} run a command that it needs"
    if known:
        return known
    if isinstance(error, TimeoutError | exceptions.TimeoutError):
        # A port without TLS takes the handshake for an unfinished command, and waits for the rest.
        hint = "; if this port has no TLS, use redis://" if uses_tls and not has_worked else ""
        return f"Redis doesn't answer{hint}"
    if isinstance(error, exceptions.ConnectionError | OSError):
        return broken
    return f"Redis failed ({type(error).__name__})"


def _broken_connection(text: str, uses_tls: bool) -> str:
    if not any(words in text for words in ("reset", "closed", "lost", "broken pipe")):
        return "Redis can't be reached"
    wanted = "a TLS client certificate, give ?ssl_certfile=" if uses_tls else "TLS, use rediss://"
    return f"Redis closed the connection; if it wants {wanted}"
