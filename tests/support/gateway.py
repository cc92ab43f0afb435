"""The real gateway on a free loopback port, with the official client pointed at it."""

import asyncio
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
from openai import AsyncOpenAI

from earguard.core.policy import Policy
from earguard.gateway.server import Settings, serving
from earguard.upstream.openai import OpenAIUpstream


class RunningGateway:
    def __init__(self, gateway, client, http, data_dir):
        self.url = gateway.url  # Ends in /v1.
        self.guard = gateway.guard
        self.operations = gateway.operations
        self.audit = gateway.operations.audit
        self.client = client
        self.http = http  # Takes paths, such as "/metrics".
        self.data_dir = data_dir

    async def records(self, session_id=None):
        """The `TurnRecord`s in the database, oldest first."""
        await asyncio.to_thread(self.audit.flush)
        return await asyncio.to_thread(self.audit.records, session_id)


@asynccontextmanager
async def running_gateway(
    model, policy=None, data_dir=None, *, model_name=None, upstream_key=None, port=0, **settings
):
    """`model` is a `ModelServer`. Other keywords go to `Settings`, such as `api_key` and `observe`."""
    with tempfile.TemporaryDirectory() as temporary:
        settings = Settings("127.0.0.1", port, Path(data_dir or temporary), **settings)
        upstream = OpenAIUpstream(model.url, model_name, upstream_key)
        async with (
            serving(policy or Policy(), upstream, settings) as gateway,
            AsyncOpenAI(base_url=gateway.url, api_key=settings.api_key or "unused", max_retries=0) as client,
            aiohttp.ClientSession(gateway.url.removesuffix("/v1")) as http,
        ):
            yield RunningGateway(gateway, client, http, settings.data_dir)
