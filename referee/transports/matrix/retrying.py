"""Trying again until the homeserver has done it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable

import structlog

from referee.transports.backoff import Backoff
from referee.transports.matrix.failures import Refused, Throttled, Unavailable

log = structlog.get_logger()

PAUSES = 0.5, 30.0
"""The first and the longest pause between attempts, in seconds."""


async def wait_after(error: Exception, doing: str, backoff: Backoff) -> None:
    if isinstance(error, Throttled):
        log.info("rate limited", doing=doing, seconds=error.seconds)
        await asyncio.sleep(error.seconds)
        return
    if isinstance(error, Unavailable | Refused):
        log.warning("will try again", doing=doing, cause=str(error))
    else:
        log.error("will try again", doing=doing, exc_info=error)
    await asyncio.sleep(backoff.pause())


class Jobs:
    """Work that is retried until it is done. Each job has a task, so none waits for another."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    def start(self, doing: str, subject: Hashable, job: Callable[[], Awaitable[None]]) -> None:
        """Start the job, unless it is under way."""
        if (doing, subject) not in self._tasks:
            self._tasks[doing, subject] = asyncio.create_task(self._persist(doing, subject, job))

    async def stop(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _persist(
        self, doing: str, subject: Hashable, job: Callable[[], Awaitable[None]]
    ) -> None:
        backoff = Backoff(*PAUSES)
        while True:
            try:
                await job()
            except Exception as error:
                await wait_after(error, f"{doing} {subject}", backoff)
            else:
                del self._tasks[doing, subject]
                return
