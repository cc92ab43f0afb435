"""The voice demo as a process."""

import asyncio
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from earguard.demo.voice.server import DemoSettings, serving
from earguard.demo.voice.speech.models import load_speech_models
from earguard.upstream import Upstream


def run_until_stopped(upstream: Upstream, settings: DemoSettings, on_ready: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or SIGTERM. `on_ready` is given the page's link."""
    models = load_speech_models()

    async def serve() -> None:
        stop = asyncio.Event()
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with serving(upstream, models, settings) as link:
            on_ready(link)
            await stop.wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve())
