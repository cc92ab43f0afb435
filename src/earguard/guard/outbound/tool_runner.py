"""Running a released call at the operator's URL or in a Python function, once."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Mapping

import aiohttp
import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.policy import Policy
from earguard.core.text.digest import digest
from earguard.core.tools import status_of
from earguard.core.turns.events import ToolResult
from earguard.core.turns.session.record import TurnRecord
from earguard.guard.errors import whereabouts
from earguard.guard.outbound.signing import signed_headers

log = logging.getLogger("earguard")

Functions = Mapping[str, Callable[..., object]]
_MAX_RESULT_BYTES = 1 << 20


class ToolRunner:
    def __init__(self, functions: Functions, secret: str | None) -> None:
        self._functions, self._secret = functions, secret
        self._http: aiohttp.ClientSession | None = None

    def problems(self, policy: Policy) -> list[str]:
        """Why the policy's own tools couldn't be run."""
        problems = [
            f"tools.{name}: it is given as a function, so list it with its parameters and no url"
            for name in self._functions
            if not (rule := policy.tools.get(name)) or not rule.is_own or rule.url
        ]
        for name, rule in policy.tools.items():
            if rule.url and not self._secret:
                problems.append(f"tools.{name}.url: requests to it are signed, so set EARGUARD_TOOL_SECRET")
            elif rule.is_own and not rule.url and name not in self._functions:
                problems.append(f"tools.{name}.parameters: nothing runs this tool; add a url, or a function")
        return problems

    async def run(self, policy: Policy, call: ToolCall, turn: TurnRecord) -> ToolResult:
        try:
            rule = policy.tools[call.name]
            async with asyncio.timeout(rule.timeout_s):
                result = await (self._post(rule.url, call, turn) if rule.url else self._call(call))
            return result if isinstance(result, ToolResult) else _returned(call, result, policy)
        except Exception as error:
            log.warning("Tool %s gave no result in turn %s: %s", call.name, turn.turn_id, whereabouts(error))
            never_arrived = isinstance(error, aiohttp.ClientConnectorError)
            return ToolResult(call, None, "failed" if never_arrived else "unknown")

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    async def _call(self, call: ToolCall) -> str:
        value = await asyncio.to_thread(self._functions[call.name], **msgspec.json.decode(call.arguments))
        if inspect.isawaitable(value):
            value = await value
        return value if isinstance(value, str) else msgspec.json.encode(value).decode()

    async def _post(self, url: str, call: ToolCall, turn: TurnRecord) -> ToolResult | str:
        """The text that the tool returned, or else the result of an HTTP error."""
        key = digest(f"{turn.turn_id} {call.id}")
        body = msgspec.json.encode(
            {
                "tool": call.name,
                "arguments": msgspec.Raw(call.arguments),
                "idempotency_key": key,
                "session_id": turn.session_id,
                "speaker_id": turn.speaker_id,
                "turn_id": turn.turn_id,
            }
        )
        # A kept connection that the server has closed would make the outcome unknown for no reason.
        self._http = self._http or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True), cookie_jar=aiohttp.DummyCookieJar()
        )
        headers = signed_headers(self._secret or "", body, key)
        async with self._http.post(url, data=body, headers=headers, allow_redirects=False) as response:
            received = b""
            while len(received) < _MAX_RESULT_BYTES and (more := await response.content.readany()):
                received += more
        text = received.decode(errors="replace")
        if 200 <= response.status < 300:
            return text
        log.warning("Tool %s answered HTTP %d in turn %s", call.name, response.status, turn.turn_id)
        if 400 <= response.status < 500:
            error = msgspec.json.encode({"error": f"HTTP {response.status}", "detail": text})
            return ToolResult(call, error.decode(), "failed")
        return ToolResult(call, None, "unknown")


def _returned(call: ToolCall, text: str, policy: Policy) -> ToolResult:
    """A tool that returns normally has succeeded, unless its result says that it failed."""
    return ToolResult(
        call, text, "failed" if status_of(text, languages=policy.languages) == "failed" else "succeeded"
    )
