"""Which session a response belongs to, and the history that `previous_response_id` stands for.

A response's id holds a secret. Where the client names no session, the session's id is a digest of that
secret and of who is asking, so neither the audit nor another client can get from one to the other.
"""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from earguard.core.messages import Message
from earguard.core.text.digest import digest
from earguard.core.turns.draft import Transition
from earguard.core.turns.session.state import Chain, State, Stored
from earguard.gateway.responses.body import ResponsesBody
from earguard.guard import Guard
from earguard.store.sessions import StoreError
from earguard.web.errors import ApiError, store_failed

MAX_CHAIN_BYTES = 4 << 20

_SECRET_CHARS = 32
# A response and its items share a stem: the secret, then what tells the session's responses apart.
_ID = re.compile(r"(?:resp|msg|fc)_([0-9a-f]{48})(?:_\d+)?")


class Link:
    """One response's place in its conversation. `find` it, then `join`, and `keep` its reply."""

    def __init__(self, guard: Guard, body: ResponsesBody, named: str | None, key: str, caller: str) -> None:
        self._guard, self._body, self._named, self._key, self._caller = guard, body, named, key, caller
        # A client that keeps the history itself sends earguard's ids back in it.
        ids = [body.previous_response_id] if body.previous_response_id else reversed(body.item_ids)
        self._parent = next((found[1] for found in map(_ID.fullmatch, ids) if found), "")
        self.stem = (self._parent or secrets.token_hex(_SECRET_CHARS))[:_SECRET_CHARS] + secrets.token_hex(8)
        self._new = self._history = body.messages()
        self._is_kept = False
        # Whether it goes on from replies that nothing ties to a session.
        self.is_adrift = not (named or self._parent) and any(each.role == "assistant" for each in self._new)

    @property
    def session_id(self) -> str:
        """Empty if no later request could come back to the session."""
        if self.is_adrift and self._body.store is False:
            return ""
        return self._named or "resp-" + digest(
            "\0".join([self._key, self._caller, self.stem[:_SECRET_CHARS]])
        )

    async def find(self) -> tuple[Message, ...]:
        """The whole history. Raises `ApiError` if the previous response isn't there."""
        if not self._body.previous_response_id:
            return self._history
        try:
            stored = (await self._guard.state(self.session_id)).chain.stored
        except StoreError:
            raise store_failed() from None
        if (name := self._name(self._parent)) not in stored:
            message = (
                "The previous response wasn't found. It has expired, wasn't stored, or was made under "
                "another key, session id or user. Send the whole history as input instead."
            )
            raise ApiError(400, "previous_response_not_found", message, "previous_response_id")
        if len(msgspec.json.encode((stored, self._new))) > MAX_CHAIN_BYTES:
            message = f"The stored conversation is over the limit of {MAX_CHAIN_BYTES >> 20} MB."
            raise ApiError(413, "request_too_large", message, "previous_response_id")
        parts = [self._new]
        while name:
            name, messages = stored[name]
            parts.append(messages)
        self._history = tuple(message for part in reversed(parts) for message in part)
        return self._history

    async def join(self, request_digest: str) -> None:
        """Become the session's latest response.

        Many callers can be started from one response. So only the first request to follow it, or a retry
        of that, stays in an unnamed session. Any other begins a new one, with nothing but its own history.
        """
        has_joined = False

        def follow(chain: Chain) -> Chain:
            nonlocal has_joined
            has_joined = bool(self._named) or parent == chain.latest or request_digest == chain.request
            if not has_joined:
                return chain
            if self._body.previous_response_id and parent in chain.stored:
                return extended(chain.stored, parent, self._new)
            return extended(chain.stored if self._body.store is False else {}, "", self._history)

        def extended(stored: Stored, after: str, messages: tuple[Message, ...]) -> Chain:
            name = self._name(self.stem)
            kept = stored if self._body.store is False else {**stored, name: (after, messages)}
            return Chain(name, request_digest, kept)

        parent = self._name(self._parent)
        if self._parent or self._named:
            await self._update(follow)
        if self.session_id and not (has_joined or self._named):
            self.stem = secrets.token_hex(len(self.stem) // 2)
            await self._update(lambda _: extended({}, "", self._history))

    async def keep(self, reply: Message) -> None:
        def add(chain: Chain) -> Chain:
            if name not in chain.stored:
                return chain
            parent, messages = chain.stored[name]
            return replace(chain, stored={**chain.stored, name: (parent, (*messages, reply))})

        name = self._name(self.stem)
        if self._body.store is not False and not self._is_kept:
            self._is_kept = True
            await self._update(add)

    def _name(self, stem: str) -> str:
        return digest(f"{self._key}\0{stem}")

    async def _update(self, change: Callable[[Chain], Chain]) -> None:
        def apply(state: State) -> Transition:
            return replace(state, chain=change(state.chain)), []

        # The turn finds a failing store for itself, and tells the caller.
        with suppress(StoreError):
            await self._guard.sessions.update(self.session_id, apply, self._guard.policy.session_expiry_s)
