"""Starting a stand-in's app on a free port."""

from aiohttp import web


async def listen(app, **site_options):
    """Its runner and its origin. A handler is cancelled when its client leaves."""
    runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, **site_options).start()
    return runner, f"http://127.0.0.1:{runner.addresses[0][1]}"
