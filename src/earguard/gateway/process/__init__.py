"""The gateway as a process: its event loop, log and signals."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable

from earguard.core.policy import Policy
from earguard.gateway.process.log_limit import LogLimit
from earguard.gateway.process.policy_watch import PolicyWatch
from earguard.gateway.process.reload import PolicyReloader
from earguard.gateway.server import Gateway, Settings, serving
from earguard.guard.warm_up import warm_up
from earguard.upstream import Upstream
from earguard.web.errors import log, without_exception_text

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

# While a thread screens a large request, the loop waits this long after each read or write. Python's is 5 ms.
_SWITCH_INTERVAL_S = 0.0002
# Nearly all of a turn's objects are freed as it ends, so looking for cycles among them is wasted.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def run_until_stopped(
    policy: Policy,
    upstream: Upstream,
    settings: Settings,
    on_ready: Callable[[Gateway], None],
    policy_file: PolicyWatch | None = None,
) -> int:
    """Serve until SIGTERM or Ctrl-C, then drain. Returns how many queued audit records were given up."""

    async def serve() -> int:
        stop, reload = _signalled("SIGTERM", "SIGINT"), _signalled("SIGHUP")
        async with serving(policy, upstream, settings) as gateway:
            watching = None
            if policy_file:
                reloader = PolicyReloader(policy_file, policy, gateway.use_policy, gateway.metrics.registry)
                watching = asyncio.create_task(reloader.watch(reload))
            on_ready(gateway)
            await stop.wait()
            log.info("Stopping once the replies in progress have finished.")
            if watching:
                watching.cancel()
        return gateway.operations.audit.waiting

    _log_to_stderr()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    warm_up(policy)
    gc.freeze()  # Or every call pauses while a full collection walks the word lists.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return run(serve())


def _signalled(*names: str) -> asyncio.Event:
    event = asyncio.Event()
    if sys.platform != "win32":  # There, Ctrl-C cancels the main task, which drains just the same.
        for name in names:
            asyncio.get_running_loop().add_signal_handler(signal.Signals[name], event.set)
    return event


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(LogLimit())
    handler.addFilter(without_exception_text)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])
    logging.getLogger("earguard").setLevel(logging.INFO)
