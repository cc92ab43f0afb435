"""The gateway's routes, and the checks that every request passes first."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from aiohttp import HttpVersion11, web
from aiohttp.typedefs import Handler, Middleware
from prometheus_client import CONTENT_TYPE_LATEST

from earguard.gateway import sessions
from earguard.gateway.intake.slow_clients import body_deadline
from earguard.gateway.platforms import TRTC_CALLBACKS, trtc_callbacks
from earguard.gateway.replies import DEFAULT_MODEL
from earguard.gateway.sockets import is_socket
from earguard.guard import Guard
from earguard.operations import Operations
from earguard.ops.console.routes import is_console
from earguard.ops.metrics import Metrics
from earguard.store.sessions import SessionTooLarge, StoreError
from earguard.upstream import Upstream, UpstreamError
from earguard.upstream.openai import OpenAIUpstream
from earguard.web.access import check_access
from earguard.web.errors import ApiError, log, report_crash, store_failed
from earguard.web.json_body import MAX_BODY_BYTES

MODEL_LIST_TIMEOUT_S = 3

_PROBES = ("/healthz", "/readyz")
_ROUTES = (
    "POST /v1/chat/completions, /v1/responses, /v1/sessions/ID/{chat/completions,responses,context,events}, "
    "/v1/feedback and /v1/trtc/callbacks, DELETE /v1/sessions/ID, GET /v1/models, /healthz, /readyz, "
    "/metrics and /console/, and WebSockets at /v1/realtime, /v1/retell/CALL_ID and /v1/twilio"
)


def create_app(
    complete: Callable[[web.Request], Awaitable[web.StreamResponse]],
    *,
    guard: Guard,
    upstream: Upstream,
    operations: Operations,
    console_hosts: Collection[str],
    metrics: Metrics,
    api_key: str | None,
    trtc_callback_key: str | None,
    observing: bool,
    is_store_failing: Callable[[], bool],
    body_timeout_s: float,
) -> web.Application:
    async def completions(http: web.Request) -> web.StreamResponse:
        response = await complete(http)
        if http.version < HttpVersion11 and response.content_length is None:
            response.force_close()  # It has no chunks, so only this ends a stream.
        return response

    async def models(_http: web.Request) -> web.Response:
        names = await _model_names(upstream)
        data = [{"id": name, "object": "model", "created": 0, "owned_by": "earguard"} for name in names]
        return web.json_response({"object": "list", "data": data})

    async def health(http: web.Request) -> web.Response:
        parts = {"audit": operations.audit.failing, "store": is_store_failing()}
        # /healthz stays a 200: a restart would mend neither, and would lose the queued audit records.
        is_unready = parts["store"] and http.path == "/readyz"
        report = {"status": "unready" if is_unready else "ok", "mode": "observe" if observing else "enforce"}
        report |= {name: "failing" if is_failing else "ok" for name, is_failing in parts.items()}
        return web.json_response(report, status=503 if is_unready else 200)

    async def metrics_page(_http: web.Request) -> web.Response:
        return web.Response(body=metrics.page(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    middlewares = body_deadline(body_timeout_s), _front_door(api_key)
    app = web.Application(client_max_size=MAX_BODY_BYTES, middlewares=middlewares)
    app.router.add_post("/v1/chat/completions", completions)
    app.router.add_post(f"{sessions.PATH}/chat/completions", completions)
    app.add_routes(sessions.session_routes(guard))
    app[TRTC_CALLBACKS] = bool(trtc_callback_key)
    app.router.add_post(trtc_callbacks.PATH, trtc_callbacks.Callbacks(guard, trtc_callback_key).receive)
    app.router.add_get("/v1/models", models)
    app.add_routes(web.get(path, health) for path in _PROBES)
    app.router.add_get("/metrics", metrics_page)
    app.add_routes(operations.routes(api_key, console_hosts))
    return app


def _front_door(api_key: str | None) -> Middleware:
    @web.middleware
    async def front_door(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            # Load balancers have no key, Tencent signs its callbacks, and the console has its own token.
            is_probe = api_key and request.path in _PROBES
            has_own_check = request.path == trtc_callbacks.PATH or is_console(request) or is_socket(request)
            if not (is_probe or has_own_check):
                check_access(request.headers, api_key)
            return await handler(request)
        except ApiError as error:
            return error.response()
        except SessionTooLarge as error:
            return ApiError(413, "session_too_large", f"Nothing was changed: {error}.").response()
        except StoreError as error:
            log.error("A report was lost: %s", error)
            return store_failed().response()
        except web.HTTPClientError as error:
            return ApiError(error.status, "unknown_route", f"The gateway serves {_ROUTES}.").response()
        except ConnectionError:
            return web.Response(status=499)  # The client has gone, so this is never sent.
        except Exception:
            return report_crash().response()

    return front_door


async def _model_names(upstream: Upstream) -> list[str]:
    if isinstance(upstream, OpenAIUpstream):
        try:
            async with asyncio.timeout(MODEL_LIST_TIMEOUT_S):
                return await upstream.models()
        except (UpstreamError, TimeoutError) as error:
            log.warning("The upstream didn't list its models: %s", str(error) or "no answer in time")
    return [DEFAULT_MODEL]
