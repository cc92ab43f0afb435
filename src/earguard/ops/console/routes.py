"""The console's routes. The page's own files hold no data; everything else needs the token."""

from collections.abc import Callable, Collection
from importlib.resources import files

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler
from sqlalchemy import Engine

from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.ops.audit.database import AuditError, now_ms
from earguard.ops.audit.feedback import resolve_item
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
        for file in files("earguard.ops.console").joinpath("static").iterdir():
            if kind := _TYPES.get(file.name.rpartition(".")[2]):
                path = f"{PATH}/{file.name.removesuffix('index.html')}"
                routes.append(web.get(path, self._guarded(_sending(file.read_bytes(), kind), is_public=True)))
        return [
            *routes,
            self._reading("turns", api.list_turns),
            self._reading("turns/{turn_id}", api.show_turn),
            self._reading("policies", api.list_policies),
            self._reading("charts", api.show_charts),
            self._reading("feedback", api.list_feedback),
            web.post(f"{PATH}/api/feedback/{{feedback_id}}/resolve", self._guarded(self._resolve)),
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

    def _reading(self, path: str, read: Callable[[Engine, api.Query], object]) -> web.RouteDef:
        def fresh(query: api.Query) -> bytes:
            self._audit.flush()
            return msgspec.json.encode(read(self._audit.engine, query))

        async def handle(request: web.Request) -> web.Response:
            body = await off_loop(fresh, {**request.query, **request.match_info})
            return web.Response(body=body, content_type="application/json")

        return web.get(f"{PATH}/api/{path}", self._guarded(handle))

    async def _resolve(self, request: web.Request) -> web.Response:
        note = masked_remark(parse_json(await read_bytes(request) or b"{}", _Resolution).note, self._policy())
        feedback_id = request.match_info["feedback_id"]
        if not await off_loop(resolve_item, self._audit.engine, feedback_id, note, now_ms()):
            raise ApiError(404, "unknown_feedback", "No such feedback is on record.")
        return web.Response(status=204)


async def _to_page(_request: web.Request) -> web.Response:
    return web.Response(status=308, headers={"Location": "console/"})


def _sending(body: bytes, kind: str) -> Handler:
    async def send(_request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=kind, charset="utf-8")

    return send
