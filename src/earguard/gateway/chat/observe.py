"""`POST /v1/chat/completions` under `--observe`: a plain relay, with the guard looking on."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

import aiohttp
import msgspec
from aiohttp import web

from earguard.core.envelope import ToolCall
from earguard.core.policy import Policy
from earguard.core.turns.prompt import Prompt
from earguard.core.turns.request import Request
from earguard.gateway.body import parse_chat
from earguard.gateway.platforms import recognise, translate
from earguard.gateway.replies import TURN_ID_HEADER
from earguard.guard import Guard
from earguard.tasks import Tasks
from earguard.upstream import Delta, UpstreamError
from earguard.upstream.openai import OpenAIUpstream
from earguard.upstream.openai.reply import ReplyReader
from earguard.upstream.server import connection_errors, is_streamed
from earguard.web.errors import ApiError, log
from earguard.web.json_body import read_bytes

WARNING = (
    "OBSERVE MODE: NOTHING IS BLOCKED OR MASKED. Requests and replies pass unchanged, personal data "
    "and tool calls included. The audit records what the guard would have done."
)

_RELAYED_HEADERS = ("Content-Type", "Cache-Control", "Retry-After")


def shadow_policy(policy: Policy) -> Policy:
    """The model isn't asked for JSON here, so its plain replies must not count as broken ones."""
    return msgspec.structs.replace(
        policy.for_dry_run(), output=msgspec.structs.replace(policy.output, contract="text")
    )


class Shadow:
    """Both ends of the guard: a model that repeats the real reply, and a listener that nobody hears."""

    def __init__(self) -> None:
        self.turn_id = ""
        self._reads: asyncio.Queue[Delta | UpstreamError | None] = asyncio.Queue()
        self._reader = ReplyReader(streamed=True)
        self._asked = False
        self.ended = False

    def open(self, response: aiohttp.ClientResponse) -> None:
        self._reader = ReplyReader(streamed=is_streamed(response))
        if response.status != 200:
            self.end(UpstreamError(f"the model's server answered HTTP {response.status}"))

    def read(self, received: bytes) -> None:
        """Take one network read, or an empty one for the end of the reply."""
        if self.ended:
            return
        try:
            self._reads.put_nowait(self._reader.feed(received))
            if self._reader.done or not received:
                self._reads.put_nowait(self._reader.finish())
                self.end()
        except UpstreamError as error:
            self.end(error)

    def end(self, error: UpstreamError | None = None) -> None:
        self.ended = True
        self._reads.put_nowait(error)

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        # Where the guard would have gone back to the model, there is no second reply to give it.
        if self._asked:
            return
        self._asked = True
        while (read := await self._reads.get()) is not None:
            if isinstance(read, UpstreamError):
                raise read
            yield read

    async def begin(self, turn_id: str) -> None:
        self.turn_id = turn_id

    async def say(self, text: str) -> None:
        pass

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        pass

    async def close(self) -> None:
        pass


class Observer:
    def __init__(self, guard: Guard, upstream: OpenAIUpstream) -> None:
        self._guard = guard
        self._upstream = upstream
        self._turns = Tasks()

    async def complete(self, http: web.Request) -> web.StreamResponse:
        raw = await read_bytes(http)
        shadow = Shadow()
        turn, vendor_fields = self._start_turn(http, raw, shadow)
        try:
            return await self._relay(http, self._forwarded(raw, vendor_fields), shadow)
        finally:
            if turn and not shadow.ended:  # The client hung up.
                turn.cancel()

    async def close(self) -> None:
        """Let the turns that outlast their replies be recorded."""
        await asyncio.gather(*self._turns, return_exceptions=True)

    def _start_turn(
        self, http: web.Request, raw: bytes, shadow: Shadow
    ) -> tuple[asyncio.Task[None] | None, tuple[str, ...]]:
        """The guard's turn, and the names of the platform's own fields."""
        try:
            body = parse_chat(raw)
            dialect = recognise(http, raw, body)
            session_id, request = translate(http, body, dialect)
        except ApiError as error:
            log.warning("Relayed a request that would have been refused. %s", error)
            return None, ()
        turn = self._turns.start(self._answer(session_id, request, shadow))
        return turn, dialect.vendor_fields

    async def _answer(self, session_id: str | None, request: Request, shadow: Shadow) -> None:
        try:
            await self._guard.answer(session_id, request, shadow, upstream=shadow, filler=False)
        except Exception:
            log.exception("An observed turn failed")

    async def _relay(self, http: web.Request, raw: bytes, shadow: Shadow) -> web.StreamResponse:
        request_id = http.headers.get("X-Request-Id", "")
        try:
            with connection_errors():
                source = await self._upstream.post(raw, request_id)
        except UpstreamError as error:
            shadow.end(error)
            raise ApiError(502, "upstream_error", f"No reply: {error}.") from None
        async with source:
            shadow.open(source)
            headers = {name: source.headers[name] for name in _RELAYED_HEADERS if name in source.headers}
            headers["X-Earguard-Mode"] = "observe"
            if shadow.turn_id:
                headers[TURN_ID_HEADER] = shadow.turn_id
            response = web.StreamResponse(status=source.status, headers=headers)
            await response.prepare(http)
            while received := await _read(source, http, shadow):
                await response.write(received)
        return response

    def _forwarded(self, raw: bytes, vendor_fields: tuple[str, ...]) -> bytes:
        """The same bytes, except for `--model`, and the fields that providers would refuse."""
        with suppress(ValueError, RecursionError):
            fields = msgspec.json.decode(raw, type=dict[str, msgspec.Raw])
            if self._upstream.model:
                fields["model"] = msgspec.Raw(msgspec.json.encode(self._upstream.model))
            if vendor_fields:
                messages = msgspec.json.decode(fields["messages"], type=list[dict[str, msgspec.Raw]])
                stripped = [_without(message, vendor_fields) for message in messages]
                fields["messages"] = msgspec.Raw(msgspec.json.encode(stripped))
            if "earguard" in fields or vendor_fields or self._upstream.model:
                return msgspec.json.encode(_without(fields, ("earguard", *vendor_fields)))
        return raw


def _without(fields: dict[str, msgspec.Raw], names: tuple[str, ...]) -> dict[str, msgspec.Raw]:
    return {name: value for name, value in fields.items() if name not in names}


async def _read(source: aiohttp.ClientResponse, http: web.Request, shadow: Shadow) -> bytes:
    try:
        with connection_errors():
            received = await source.content.readany()
    except UpstreamError as error:
        shadow.end(error)
        if http.transport:  # A broken reply must look broken to the client too.
            http.transport.close()
        return b""
    shadow.read(received)
    return received
