"""Where the Redis primary is: at its URL, or wherever the Sentinels in its URL say."""

from typing import Any
from urllib.parse import unquote, urlsplit

from redis import RedisError
from redis.asyncio import ConnectionPool, SSLConnection
from redis.asyncio.connection import parse_url
from redis.asyncio.sentinel import Sentinel

_SENTINEL_SCHEMES = {"redis+sentinel": "redis", "rediss+sentinel": "rediss"}
_SENTINEL_PORT = 26379
# Short, so that a frozen Sentinel leaves time to ask the next.
_SENTINEL_TIMEOUT_S = 0.5


class RedisAddress:
    """Raises `ValueError`, whose text may quote the password, for a URL that can't be used."""

    def __init__(self, url: str) -> None:
        self._sentinels: Sentinel | None = None
        self._options: dict[str, Any]
        parts = urlsplit(url)
        if scheme := _SENTINEL_SCHEMES.get(parts.scheme):
            account, at, hosts = parts.netloc.rpartition("@")
            name, _, database = parts.path.strip("/").partition("/")
            if not name:
                raise ValueError("a Sentinel URL names its primary")
            self._name = unquote(name)
            self._options = dict(parse_url(f"{scheme}://{account}{at}primary/{database}?{parts.query}"))
            self._sentinels = self._sentinels_at(hosts.split(","))
        else:
            self._options = dict(parse_url(url))
        try:
            ConnectionPool(**self._options).make_connection()  # type: ignore[no-untyped-call]
        except (TypeError, RedisError):
            raise ValueError("the URL has an unknown option") from None

    @property
    def uses_tls(self) -> bool:
        return self._options.get("connection_class") is SSLConnection

    async def primary(self) -> dict[str, Any]:
        """The arguments of a connection pool. Raises `MasterNotFoundError` if no Sentinel names a primary."""
        if self._sentinels is None:
            return self._options
        host, port = await self._sentinels.discover_master(self._name)
        return self._options | {"host": host, "port": port}

    async def close(self) -> None:
        if self._sentinels:
            await self._sentinels.aclose()

    def _sentinels_at(self, hosts: list[str]) -> Sentinel:
        places = [urlsplit(f"//{host}") for host in hosts]
        if not all(place.hostname for place in places):
            raise ValueError("a Sentinel has no host")
        options = {name: value for name, value in self._options.items() if name.startswith("ssl_")} | {
            "ssl": self.uses_tls,
            "username": self._options.pop("sentinel_username", None),
            "password": self._options.pop("sentinel_password", None),
            "socket_timeout": _SENTINEL_TIMEOUT_S,
            "socket_connect_timeout": _SENTINEL_TIMEOUT_S,
        }
        addresses = [(place.hostname or "", place.port or _SENTINEL_PORT) for place in places]
        return Sentinel(addresses, sentinel_kwargs=options)
