"""Puts a changed policy file in force while calls go on."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge

from earguard.core.policy import Policy
from earguard.gateway.errors import log
from earguard.guard.errors import whereabouts
from earguard.policy_file import load_policy

LOOK_EVERY_S = 0.5


class PolicyReloader:
    """Compares the file's bytes, since a rename, a swapped link or a mounted volume can hide an event."""

    def __init__(
        self, path: Path, in_force: Policy, use_policy: Callable[[Policy], None], registry: CollectorRegistry
    ) -> None:
        self._path, self._in_force, self._use_policy = path, in_force, use_policy
        self._reloads = Counter("earguard_policy_reloads", "Policy reloads.", ("result",), registry=registry)
        self._stale = Gauge("earguard_policy_stale", "1 while the policy file is refused.", registry=registry)
        self._version = Gauge("earguard_policy_info", "The policy in force.", ("version",), registry=registry)
        self._version.labels(in_force.version).set(1)
        for result in ("loaded", "refused"):
            self._reloads.labels(result)

    async def watch(self, signal: asyncio.Event) -> None:
        """Setting `signal` reloads at once."""
        # Nothing counts as tried yet: the file may have changed while the gateway was starting.
        tried: object = object()
        before = await self._contents()
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(signal.wait(), LOOK_EVERY_S)
            asked = signal.is_set()
            signal.clear()
            contents = await self._contents()
            # The first part of a file that is still being written can be a valid policy, and a laxer one.
            if (asked or contents == before != tried) and await self._try(contents):
                tried = contents
            before = contents

    async def _contents(self) -> bytes | None:
        try:
            return await asyncio.to_thread(self._path.read_bytes)
        except OSError:
            return None

    async def _try(self, contents: bytes | None) -> bool:
        """False if the file changed again while it was being read."""
        try:
            policy = await asyncio.to_thread(load_policy, self._path)
            if contents is None or await self._contents() != contents:
                return False
            if policy != self._in_force:
                self._adopt(policy, contents)
        except Exception as error:
            # Another exception's message might quote the file, canaries and all.
            cause = error if isinstance(error, ValueError) else whereabouts(error)
            log.error(
                "Policy %s stays in force, since its file is refused:\n%s", self._in_force.version, cause
            )
            self._reloads.labels("refused").inc()
            self._stale.set(1)
        else:
            self._stale.set(0)
        return True

    def _adopt(self, policy: Policy, contents: bytes) -> None:
        is_named = policy.version.encode() in contents
        if not is_named and policy == Policy(version=policy.version):
            raise ValueError(f"{self._path}: it sets nothing; if you mean the defaults, give it a version")
        self._use_policy(policy)
        self._in_force = policy
        log.info("Policy %s is now in force.", policy.version)
        self._reloads.labels("loaded").inc()
        self._version.clear()
        self._version.labels(policy.version).set(1)
