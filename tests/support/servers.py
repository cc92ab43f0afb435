"""Real Redis and PostgreSQL servers, each test's own, so that a test can take one away."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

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
    def __init__(self, folder, *options):
        self._program, self._folder, self.port = program("redis-server"), folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.options = [*map(str, options)]

    def arguments(self):
        place = "--bind", "127.0.0.1", "--port", str(self.port), "--dir", self._folder
        return [*place, "--save", "", "--dbfilename", f"{self.port}.rdb", *self.options]

    async def start(self):
        options = self.arguments()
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


class SentinelServer(RedisServer):
    """Watches `primary` under the name "calls"."""

    def __init__(self, folder, primary, *settings):
        super().__init__(folder)
        self._file = folder / f"sentinel-{self.port}.conf"
        lines = [f"port {self.port}", "bind 127.0.0.1", f"sentinel monitor calls 127.0.0.1 {primary.port} 1"]
        self._file.write_text("\n".join([*lines, *settings, ""]))

    def arguments(self):
        return [self._file, "--sentinel"]


class PostgresServer:
    """PostgreSQL won't run as root, and pytest's folders are closed to other users, so it has its own."""

    PASSWORD = "pg-s3cret"

    def __init__(self):
        self._programs = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None
        self.port = free_port()

    def url(self, database="postgres"):
        return f"postgresql://earguard:{self.PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        import psycopg

        with psycopg.connect(self.url(database), autocommit=True) as connection:
            connection.execute(statement)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-D", "data", "-l", "log", "-o", options)

    def kill(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "-D", "data", "-m", "immediate")

    def _run(self, name, *arguments):
        command = [self._programs / name, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True)

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="earguard-postgres-"))
        (self._folder / "password").write_text(self.PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        account = "-U", "earguard", "--pwfile", "password", "--auth", "scram-sha-256"
        self._run("initdb", "data", *account, "--encoding", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._folder)
