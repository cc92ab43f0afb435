"""The gateway as a process: its event loop, log and signals."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable

from earguard.core.policy import Policy
from earguard.gateway.errors import log, without_exception_text
from earguard.gateway.server import Settings, serving
from earguard.upstream import Upstream

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run


def run_until_stopped(
    policy: Policy, upstream: Upstream, settings: Settings, on_ready: Callable[[str], None]
) -> None:
    """Serve until SIGTERM or Ctrl-C, then drain. `on_ready` is given the base URL."""

    async def serve() -> None:
        stop = _stop_signal()
        async with serving(policy, upstream, settings) as gateway:
            on_ready(gateway.url)
            await stop.wait()
            log.info("Stopping once the replies in progress have finished.")

    _log_to_stderr()
    run(serve())


def _stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    if sys.platform != "win32":  # There, Ctrl-C cancels the main task, which drains just the same.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(without_exception_text)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])
    logging.getLogger("earguard").setLevel(logging.INFO)
