"""Tasks that nobody awaits at once. The event loop keeps only a weak reference to a task."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Tasks(set[asyncio.Task[Any]]):
    """Holds each task until it is done."""

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self.add(task := asyncio.create_task(work))
        task.add_done_callback(self.discard)
        return task

    async def cancel(self) -> None:
        """Returns once they have all ended."""
        for task in self:
            task.cancel()
        await asyncio.gather(*self, return_exceptions=True)
