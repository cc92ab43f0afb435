"""The servers under test, each a process of its own on one core."""

import asyncio
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from workload import HERE, POLICY

BARE, EARGUARD, LITELLM = "bare proxy", "earguard", "LiteLLM"
CLI = (sys.executable, "-m", "earguard")
_CORES = sorted(os.sched_getaffinity(0))
# Other programs' settings would point a server at something other than the mock.
_ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "HOME", "PYTHONPATH") if name in os.environ}
API_KEY = f"sk-{secrets.token_hex(32)}"
_ENVIRONMENT.update(EARGUARD_API_KEY=API_KEY, LITELLM_MASTER_KEY=API_KEY)


class Server(NamedTuple):
    url: str
    pid: int

    def cpu_s(self) -> float:
        """User and system time of all its threads, by the clock that clock_getcpuclockid(3) names."""
        return time.clock_gettime((~self.pid << 3) | 2)

    def resident_mb(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@asynccontextmanager
async def running(
    name: str, upstream: str, policy: Path = POLICY, source: Path | None = None
) -> AsyncIterator[Server]:
    """`source` is the absolute path to the `src` folder of another version of earguard."""
    environment = _ENVIRONMENT | ({"PYTHONPATH": str(source)} if source else {})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as folder, (Path(folder) / "log").open("w+") as log:
        command = _command(name, upstream, str(port), folder, policy)
        process = await asyncio.create_subprocess_exec(
            *command, stdout=log, stderr=log, cwd=folder, env=environment
        )
        try:
            os.sched_setaffinity(process.pid, _CORES[-1:])
            while not await _is_listening(port):
                if process.returncode is not None:
                    log.seek(0)
                    raise RuntimeError(f"{name} didn't start:\n{log.read()[-2000:]}")
                await asyncio.sleep(0.01)
            # The callers and the mock keep off that core, if there is another.
            os.sched_setaffinity(0, _CORES[:-1] or _CORES)
            yield Server(f"http://127.0.0.1:{port}/v1", process.pid)
        finally:
            os.sched_setaffinity(0, _CORES)
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()


def _command(name: str, upstream: str, port: str, folder: str, policy: Path) -> list[str]:
    if name == BARE:
        return [sys.executable, str(HERE / "bare_proxy.py"), upstream, port]
    if name == EARGUARD:
        options = ["--upstream", upstream, "--port", port, "--policy", str(policy), "--data-dir", folder]
        return [*CLI, "serve", *options]
    script = str(HERE / "litellm_proxy.py")
    subprocess.run(["uv", "sync", "--quiet", "--script", script], check=True)
    python = subprocess.check_output(["uv", "python", "find", "--script", script], text=True).strip()
    return [python, script, upstream, port]


async def _is_listening(port: int) -> bool:
    try:
        _, connection = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    connection.close()
    return True
