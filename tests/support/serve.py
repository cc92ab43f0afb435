"""The `earguard serve` command, in a process of its own."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager
from subprocess import PIPE


@asynccontextmanager
async def command(directory, *arguments, before="", **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("EARGUARD_")}
    program = f"{before}\nfrom earguard.cli import app; app()"
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", program, "serve", *arguments),
        cwd=directory,
        env=environment | variables,
        stdout=PIPE,
        stderr=PIPE,
    )
    try:
        async with asyncio.timeout(60):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()


async def failure(directory, *arguments, **options):
    async with command(directory, *arguments, **options) as process:
        output, errors = await process.communicate()
    assert (process.returncode, output) == (1, b"")
    assert b"Traceback" not in errors
    return errors.decode()


async def addresses(process):
    """The base URL and the console's link, once it is serving."""
    return [re.search(r"http://\S+", (await process.stdout.readline()).decode())[0] for _ in range(2)]
