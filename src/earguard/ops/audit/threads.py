"""The audit's own threads: a database that hangs must not use up the ones that calls need."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

_threads = ThreadPoolExecutor(12, "earguard-database")


async def off_loop(work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_threads, work, *arguments)
