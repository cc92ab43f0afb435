"""Real Redis and PostgreSQL servers, each test's own, so that a test can take one away."""

import asyncio
import os
import shutil
import socket
import subprocess

import pytest


def program(name, *folders):
    """A user's machine may lack a server or a browser. CI may not."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    found = shutil.which(name, path=path)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} isn't installed")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


async def wait_for_port(port):
    async with asyncio.timeout(60):
        while True:
            try:
                _, writer = await asyncio.open_connection("127.0.0.1", port)
            except OSError:
                await asyncio.sleep(0.02)
            else:
                writer.close()
                return


class RedisServer:
    def __init__(self, folder):
        self._program, self._folder, self.port = program("redis-server"), folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    async def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", self._folder, "--save", ""]
        self.process = await asyncio.create_subprocess_exec(
            self._program, *options, stdout=subprocess.DEVNULL
        )
        await wait_for_port(self.port)

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()
