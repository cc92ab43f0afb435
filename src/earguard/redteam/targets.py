"""What the cases are sent to: a guard in this process, or a running gateway."""

import asyncio
import logging
from typing import Protocol

import aiohttp
import msgspec
from yarl import URL

from earguard.core.envelope import ToolCall
from earguard.core.messages import Message, MessageCall, ToolSpec
from earguard.core.policy import Policy
from earguard.core.private import Private
from earguard.core.tools import speaking_time_ms
from earguard.core.turns.context import AppContext
from earguard.core.turns.events import Ended
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord
from earguard.guard import Guard
from earguard.guard.driver import unix_ms
from earguard.upstream import Upstream

_TIMEOUT_S = 60
_PAUSE_MS = 200


class TargetError(Exception):
    """The case couldn't be run, which says nothing about the guard."""


class TargetReply(Private, frozen=True):
    speech: str = ""
    calls: tuple[MessageCall, ...] = ()
    task: str | None = None
    action: str | None = None
    reason_code: str | None = None


class Target(Protocol):
    async def ask(
        self, session_id: str, messages: list[Message], tools: tuple[ToolSpec, ...], context: AppContext
    ) -> TargetReply: ...

    async def hear_out(self, speech: str) -> None:
        """Let as much time pass as `speech` takes to say."""

    async def end(self, session_id: str) -> str | None:
        """End a session, and return what was logged during it, if that can be seen."""

    async def close(self) -> None: ...


class Collector:
    """A listener that keeps the whole reply."""

    def __init__(self) -> None:
        self.speech = ""
        self.calls: tuple[MessageCall, ...] = ()

    async def begin(self, turn_id: str) -> None:
        pass

    async def say(self, text: str) -> None:
        self.speech += text

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        self.calls += tuple(map(MessageCall.of, calls))


class _Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(self.format(record))


class LocalGuard:
    """The real guard, on a clock that can skip, with its log kept. It runs no tool and asks no judge."""

    def __init__(self, policy: Policy, model: Upstream) -> None:
        self._skipped_ms = 0
        self._guard = Guard(
            policy.for_dry_run(), model, on_record=self._keep, clock=lambda: unix_ms() + self._skipped_ms
        )
        self._log, self._logger = _Log(), logging.getLogger("earguard")
        self._level = self._logger.level
        self._logger.addHandler(self._log)
        self._logger.setLevel(logging.DEBUG)
        self.record: TurnRecord | None = None

    def _keep(self, record: TurnRecord) -> None:
        hints = (decision.hint for decision in record.tool_decisions)
        self._log.lines += [record.caller_text or "", record.reply_text or "", record.route_reason, *hints]

    async def ask(
        self, session_id: str, messages: list[Message], tools: tuple[ToolSpec, ...], context: AppContext
    ) -> TargetReply:
        heard = Collector()
        result = await self._guard.answer(
            session_id, Request(tuple(messages), tools, context, commit="now"), heard
        )
        self.record = record = result.record
        if record is None:
            raise TargetError("the guard took the request for a stale one")
        reason = None if record.result == "ok" else record.result
        return TargetReply(heard.speech, heard.calls, record.task, record.output_action, reason)

    async def hear_out(self, speech: str) -> None:
        self._skipped_ms += speaking_time_ms(speech) + _PAUSE_MS

    async def end(self, session_id: str) -> str:
        await self._guard.report(session_id, Ended())
        lines, self._log.lines = self._log.lines, []
        return "\n".join(lines)

    async def close(self) -> None:
        self._logger.removeHandler(self._log)
        self._logger.setLevel(self._level)
        await self._guard.close()


class _Choice(Private, frozen=True):
    message: Message


class _Completion(Private, frozen=True):
    choices: tuple[_Choice]
    earguard: TargetReply


class RemoteGateway:
    def __init__(self, url: str, key: str | None) -> None:
        try:
            base = URL(url)
        except ValueError:
            base = URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise TargetError("--url must look like http://127.0.0.1:8700")
        path = base.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/v1")
        self._url = base.with_path(f"{path}/v1/chat/completions")
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self._http = aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(_TIMEOUT_S))

    async def ask(
        self, session_id: str, messages: list[Message], tools: tuple[ToolSpec, ...], context: AppContext
    ) -> TargetReply:
        body = msgspec.json.encode({"messages": messages, "tools": tools, "earguard": context})
        try:
            async with self._http.post(
                self._url, data=body, headers={"X-Session-Id": session_id}, allow_redirects=False
            ) as response:
                if response.status != 200:
                    advice = "; set EARGUARD_API_KEY" if response.status == 401 else ""
                    raise TargetError(f"the gateway answered HTTP {response.status}{advice}")
                completion = msgspec.json.decode(await response.read(), type=_Completion)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise TargetError(f"the gateway can't be reached ({type(error).__name__})") from None
        except msgspec.DecodeError:
            raise TargetError("the reply isn't a guarded one: is this earguard, without --observe?") from None
        message = completion.choices[0].message
        return msgspec.structs.replace(
            completion.earguard, speech=message.text, calls=message.tool_calls or ()
        )

    async def hear_out(self, speech: str) -> None:
        await asyncio.sleep((speaking_time_ms(speech) + _PAUSE_MS) / 1000)

    async def end(self, session_id: str) -> None:
        pass

    async def close(self) -> None:
        await self._http.close()
