"""The console's routes. The page's own files hold no data; everything else needs the token."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from importlib.resources import files
from importlib.resources.abc import Traversable

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from sqlalchemy import Engine

from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.ops.audit.database import AuditError, now_ms
from earguard.ops.audit.feedback import reopen_item, resolve_item
from earguard.ops.audit.store import AuditStore
from earguard.ops.audit.threads import off_loop
from earguard.ops.console import api
from earguard.ops.console.access import check_site, check_token
from earguard.ops.feedback.desk import Remark, masked_remark
from earguard.web.errors import ApiError
from earguard.web.json_body import parse_json, read_bytes

PATH = "/console"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# How long a page waits for the latest turns to be stored, before it says that some are missing.
_FLUSH_S = 2
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class _Resolution(Private, frozen=True, forbid_unknown_fields=True):
    note: Remark | None = None


def is_console(request: web.Request) -> bool:
    return request.path == PATH or request.path.startswith(f"{PATH}/")


class Console:
    """`hosts` are the names that it answers to, besides loopback's and the address that it listens on."""

    def __init__(
        self, audit: AuditStore, policy: Callable[[], Policy], token: str, hosts: Collection[str]
    ) -> None:
        self._audit, self._policy, self._token = audit, policy, token
        self._hosts = {host.lower() for host in hosts}

    def routes(self) -> list[web.RouteDef]:
        routes = [web.get(PATH, self._guarded(_to_page, is_public=True))]
        for path, file in _files_in(files("earguard.ops.console") / "static", PATH):
            if kind := _TYPES.get(file.name.rpartition(".")[2]):
                handler = self._guarded(_sending(file.read_bytes(), kind), is_public=True)
                routes.append(web.get(path.removesuffix("index.html"), handler))
        return [
            *routes,
            self._reading("turns", api.list_turns),
            self._reading("turns/{turn_id}", api.show_turn),
            self._reading("call", api.show_call),
            self._reading("policies", self._policies),
            self._reading("charts", self._charts),
            self._reading("feedback", api.list_feedback),
            self._reading("feedback/{feedback_id}", api.show_item),
            web.post(f"{PATH}/api/feedback/{{feedback_id}}/resolve", self._guarded(self._resolve)),
            web.post(f"{PATH}/api/feedback/{{feedback_id}}/reopen", self._guarded(self._reopen)),
        ]

    def _guarded(self, handler: Handler, *, is_public: bool = False) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            try:
                check_site(request, self._hosts)
                if not is_public:
                    check_token(request, self._token)
                response = await handler(request)
            except ApiError as error:
                response = error.response()
            except AuditError as error:
                response = ApiError(503, "audit_error", f"Try again: {error}.").response()
            response.headers.update(_HEADERS)
            return response

        return handle

    def _reading(self, path: str, read: Callable[[Engine, api.Query], api.Answer]) -> web.RouteDef:
        def encoded(query: api.Query, gateway: api.Answer) -> bytes:
            return msgspec.json.encode(read(self._audit.engine, query) | {"gateway": gateway})

        async def handle(request: web.Request) -> web.Response:
            body = await off_loop(encoded, {**request.query, **request.match_info}, await self._caught_up())
            return web.Response(body=body, content_type="application/json")

        return web.get(f"{PATH}/api/{path}", self._guarded(handle))

    async def _caught_up(self) -> api.Answer:
        """Store the latest turns, and say how this gateway stands."""
        audit, is_stored = self._audit, False
        if audit.waiting and not audit.failing:
            with suppress(TimeoutError):
                async with asyncio.timeout(_FLUSH_S):
                    is_stored = await off_loop(audit.flush)
        return {
            "records_waiting": 0 if is_stored else audit.waiting,
            "records_dropped": audit.dropped,
            "policy_id": audit.policy_in_force and audit.policy_in_force.policy_id,
        }

    def _policies(self, engine: Engine, query: api.Query) -> api.Answer:
        """The policy in force isn't stored until its first turn."""
        rows, current = api.list_policies(engine, query)["rows"], self._audit.policy_in_force
        if current and "version" not in query and all(row["policy_id"] != current.policy_id for row in rows):
            rows.insert(0, msgspec.structs.asdict(current) | {"last_used_ms": None})
        return {"rows": rows}

    def _charts(self, engine: Engine, query: api.Query) -> api.Answer:
        return api.show_charts(engine, {"mode": "observed" if self._audit.observed else "enforced", **query})

    async def _resolve(self, request: web.Request) -> web.Response:
        note = masked_remark(parse_json(await read_bytes(request) or b"{}", _Resolution).note, self._policy())
        engine, which = self._audit.engine, request.match_info
        if not await off_loop(resolve_item, engine, which["feedback_id"], note, now_ms()):
            await off_loop(api.show_item, engine, which)  # A 404, if there is no such item.
            raise ApiError(409, "already_resolved", "It is already resolved. Reopen it to add a note.")
        return web.Response(status=204)

    async def _reopen(self, request: web.Request) -> web.Response:
        if not await off_loop(reopen_item, self._audit.engine, request.match_info["feedback_id"]):
            await off_loop(api.show_item, self._audit.engine, request.match_info)
        return web.Response(status=204)


async def _to_page(_request: web.Request) -> web.Response:
    return web.Response(status=308, headers={"Location": "console/"})


def _sending(body: bytes, kind: str) -> Handler:
    async def send(_request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=kind, charset="utf-8")

    return send


def _files_in(folder: Traversable, path: str) -> Iterator[tuple[str, Traversable]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _files_in(each, f"{path}/{each.name}")
        else:
            yield f"{path}/{each.name}", each
