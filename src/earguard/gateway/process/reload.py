"""Puts a changed policy file in force while calls go on."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from prometheus_client import CollectorRegistry, Counter, Gauge

from earguard.core.policy import Policy
from earguard.gateway.process.policy_watch import PolicyWatch, Sight
from earguard.guard.errors import whereabouts
from earguard.guard.warm_up import warm_up
from earguard.policy_file import load_policy, parse_policy
from earguard.web.errors import log

LOOK_EVERY_S = 0.5


class PolicyReloader:
    def __init__(
        self,
        file: PolicyWatch,
        in_force: Policy,
        use_policy: Callable[[Policy], None],
        registry: CollectorRegistry,
    ) -> None:
        self._file, self._path, self._in_force, self._use_policy = file, file.path, in_force, use_policy
        self._reloads = Counter("earguard_policy_reloads", "Policy reloads.", ("result",), registry=registry)
        self._stale = Gauge("earguard_policy_stale", "1 while the file isn't in force.", registry=registry)
        self._version = Gauge("earguard_policy_info", "The policy in force.", ("version",), registry=registry)
        self._version.labels(in_force.version).set(1)
        for result in ("loaded", "refused"):
            self._reloads.labels(result)

    async def watch(self, signal: asyncio.Event) -> None:
        """Setting `signal` reloads at once."""
        handled: Sight | None = None
        before = await asyncio.to_thread(self._file.look)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S):
                    await signal.wait()
            asked = signal.is_set()
            signal.clear()
            sight = await asyncio.to_thread(self._file.look)
            # Two looks must agree, since the event of a write that has just begun may be on its way.
            if asked or sight == before != handled:
                handled = sight
                # The first part of a file that is still being written can be a valid policy, and a laxer one.
                if asked or sight.is_finished or sight.contents is None:
                    await self._try(sight.contents)
                else:
                    self._wait_for_writer()
            before = sight

    def _wait_for_writer(self) -> None:
        log.warning(
            "Policy %s stays in force: %s has changed, but wasn't seen to be closed or renamed into place. "
            "If it is complete, send SIGHUP.",
            self._in_force.version,
            self._path,
        )
        self._stale.set(1)

    async def _try(self, contents: bytes | None) -> None:
        try:
            if contents is None:
                # This raises the cause. If the file is back, the next look finds it.
                await asyncio.to_thread(load_policy, self._path)
                return
            policy = await asyncio.to_thread(parse_policy, contents, self._path)
            if policy != self._in_force:
                await asyncio.to_thread(warm_up, policy)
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
