"""The platform's end of a call: it sends requests to a guard, and skips the time that speech takes."""

from collections.abc import AsyncGenerator, Iterable
from itertools import count

from msgspec.structs import replace

from earguard.core.envelope import ToolCall
from earguard.core.pii import TOKEN, Search, Vault
from earguard.core.policy import Policy
from earguard.core.text.json_text import edit_text
from earguard.core.tools import speaking_time_ms
from earguard.core.turns.events import Ended, Interrupted
from earguard.core.turns.prompt import Prompt
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State
from earguard.guard import Guard
from earguard.guard.driver import unix_ms
from earguard.redteam.targets import Collector
from earguard.upstream import Delta

_PAUSE_MS = 200


def for_replay(policy: Policy) -> Policy:
    """`policy` with no judge and no tools of its own, noting the caller's masked words in each turn."""
    # The recorded model wasn't asked to write JSON, so it isn't held to that.
    output, audit = replace(policy.output, contract="text"), replace(policy.audit, keep_text=True)
    return replace(policy.for_dry_run(), output=output, audit=audit)


class Line:
    """Carries one call at a time. It is also the guard's upstream, which says what the recording does.

    To put something between the platform and the guard, override `send`.
    """

    def __init__(self) -> None:
        self.session_id = ""
        # Whether the last request reached the model.
        self.was_asked = False
        self._numbers, self._now_ms = count(1), unix_ms()
        self._text, self._calls = "", tuple[ToolCall, ...]()

    def connect(self, guard: Guard) -> None:
        self.guard, guard.clock = guard, lambda: self._now_ms

    def pick_up(self, started_ms: int | None) -> None:
        self.session_id, self._now_ms = f"replay-{next(self._numbers)}", started_ms or unix_ms()

    async def ask(self, request: Request, text: str, calls: Iterable[ToolCall]) -> tuple[str, set[str]]:
        """What the caller hears, and the ids of the calls released, if the model answers like this."""
        self._text, self._calls, self.was_asked = text, tuple(calls), False
        speech, released = await self.send(request)
        self._now_ms += speaking_time_ms(speech, languages=self.guard.policy.languages) + _PAUSE_MS
        return speech, released

    async def send(self, request: Request) -> tuple[str, set[str]]:
        heard = Collector()
        await self.guard.answer(self.session_id, request, heard, filler=False)
        return heard.speech, {call.id for call in heard.calls}

    async def interrupt(self) -> None:
        await self.guard.report(self.session_id, Interrupted())

    async def hang_up(self) -> None:
        await self.guard.report(self.session_id, Ended())

    async def state(self) -> State:
        return await self.guard.state(self.session_id)

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        # Asked to mend a call, a recording can only make it again. Its words aren't said twice.
        text, self._text, self.was_asked = self._text, "", True
        calls = self._calls
        if calls and (vault := (await self.state()).vault).entries:
            shown = {token for each in prompt.messages for token in TOKEN.findall(each["content"] or "")}
            calls = tuple(replace(call, arguments=self._as_shown(call, vault, shown)) for call in calls)
        elif not (text or calls):
            # The caller spoke again or hung up first. An empty reply would get an apology.
            await self.interrupt()
        yield Delta(text, calls)

    async def close(self) -> None:
        pass

    def _as_shown(self, call: ToolCall, vault: Vault, shown: set[str]) -> str:
        """The arguments as a guarded model would write them: with a token wherever it was shown one."""

        def with_tokens(value: str, key: str) -> str:
            hidden = vault.hide(value, asked=key, search=Search.of(self.guard.policy)).text
            return hidden if shown.issuperset(TOKEN.findall(hidden)) else value

        return edit_text(call.arguments, with_tokens)
