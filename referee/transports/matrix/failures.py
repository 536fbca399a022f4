"""The ways in which a request fails, and trying again."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Hashable

import structlog

log = structlog.get_logger()

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0


class Unavailable(Exception):
    """It may work later. The request may or may not have taken effect."""


class Throttled(Unavailable):
    """A rate limit: the request took no effect."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limited for {seconds:.1f} s")
        self.seconds = seconds


class LoggedOut(Unavailable):
    """The access token is no longer good."""

    def __init__(self, *, device_survives: bool) -> None:
        super().__init__("the access token was revoked or has expired")
        self.device_survives = device_survives


class Refused(Exception):
    """The homeserver said no, and would again."""


class Backoff:
    """Pauses that double with each failure in a row."""

    def __init__(self) -> None:
        self._pause = FIRST_PAUSE

    def reset(self) -> None:
        self._pause = FIRST_PAUSE

    async def after(self, error: Exception, doing: str) -> None:
        if isinstance(error, Throttled):
            log.info("rate limited", doing=doing, seconds=error.seconds)
            await asyncio.sleep(error.seconds)
            return
        if isinstance(error, Unavailable | Refused):
            log.warning("will try again", doing=doing, cause=str(error))
        else:
            log.error("will try again", doing=doing, exc_info=error)
        await asyncio.sleep(self._pause * random.uniform(0.75, 1))
        self._pause = min(2 * self._pause, LONGEST_PAUSE)


class Chores:
    """Jobs that are retried until they are done. Each has a task, so none waits for another."""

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
        backoff = Backoff()
        while True:
            try:
                await job()
            except Exception as error:
                await backoff.after(error, f"{doing} {subject}")
            else:
                del self._tasks[doing, subject]
                return
