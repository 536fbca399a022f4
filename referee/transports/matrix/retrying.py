"""The ways in which a request fails, and trying again until the homeserver has done it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any

import structlog

from referee.transports.backoff import Backoff

log = structlog.get_logger()

PAUSES = 0.5, 30.0
"""The first and the longest pause between attempts, in seconds."""


class Unavailable(Exception):
    """A failure that may pass. The request may or may not have taken effect."""


class Throttled(Unavailable):
    """A rate limit: the request took no effect."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limited for {seconds:.1f} s")
        self.seconds = seconds


class LoggedOut(Unavailable):
    """A failure because the access token is no longer good."""

    def __init__(self, *, device_survives: bool) -> None:
        super().__init__("the access token was revoked or has expired")
        self.device_survives = device_survives


class Refused(Exception):
    """A refusal that the homeserver would give again."""


class NeedsProof(Refused):
    """A refusal because the access token is not enough for this request."""

    def __init__(self, cause: str, session: str | None, stages: dict[str, Any]) -> None:
        super().__init__(cause)
        self.session = session
        self.stages = stages
        """The parameters of each stage that would be proof enough by itself."""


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
        """Run `job` in the background with retries, unless this `doing` and `subject` has one."""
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
