"""A referee on an event loop: its timer, its checks of the networks, its computer players."""

import asyncio
import math
import time
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import structlog

from referee.app import exports
from referee.computer import search
from referee.core.chat.referee import Referee
from referee.core.storage.store import Store
from referee.loading.config import Config
from referee.loading.plugins import Plugins
from referee.transports.base import Transport

log = structlog.get_logger()

_LATE = 1
"""Seconds. A timer that fires later than this shows that the process was not running."""
_OVERDUE = 20
_SETTLING = 0.5
"""Seconds for lines that a server had read, but not yet passed on, when it answered."""


def open_referee(
    plugins: Plugins, config: Config, data: Path | None, **more: Any
) -> closing[Referee]:
    parts = Store(data), config.games, plugins.commands(), config.settings
    # A clock that never jumps, and that stands still while the machine sleeps.
    offset = time.time() - time.monotonic()
    return closing(
        Referee(
            *parts, lambda: offset + time.monotonic(), on_finished=plugins.match_finished, **more
        )
    )


class Service:
    """Whoever changes anything in the referee calls `notify`, and what waits on that wakes."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._wall = referee.engine.time.wall
        self._listening = referee.engine.listening
        self._waiting: list[asyncio.Future[None]] = []

    def jobs(self) -> list[Coroutine[None, None, None]]:
        """What must run beside any transport."""
        return [self.keep_time(), self.play_computers(), self.make_pages()]

    def notify(self) -> None:
        waiting, self._waiting = self._waiting, []
        for future in waiting:
            if not future.done():
                future.set_result(None)

    def changed(self) -> asyncio.Future[None]:
        self._waiting.append(asyncio.get_running_loop().create_future())
        return self._waiting[-1]

    async def _changed_or(self, time: float | None) -> None:
        """Wait for a change, or at most until this time."""
        changed, loop = self.changed(), asyncio.get_running_loop()
        alarm = None if time is None else loop.call_later(time - self._wall(), self.notify)
        await changed
        await asyncio.sleep(0)  # Replies go out first.
        if alarm:
            alarm.cancel()

    async def keep_time(self) -> None:
        """Sleeps until something is due. With no clock running, that is for ever."""
        while True:
            due, now = self.referee.next_tick(), self._wall()
            if due is not None and due <= now:
                self.referee.tick()
                self.notify()
                await asyncio.sleep(0)
                continue
            wake_at = due and min(due, now + (self._listening.pause() or math.inf))
            await self._changed_or(wake_at)
            if wake_at and self._wall() > wake_at + _LATE:
                log.warning("the process was frozen", seconds=round(self._wall() - wake_at))
                self.referee.was_frozen(now)

    async def check_network(self, name: str, transport: Transport) -> None:
        """Makes the round trips that `Listening` asks for."""
        self._listening.watch(name)
        while True:
            at = self._listening.next_check(name)
            if at is None or at > self._wall():
                await self._changed_or(at)
                continue
            self._listening.check_begun(name)
            overdue = asyncio.get_running_loop().call_later(_OVERDUE, self._overdue, name)
            try:
                seconds = await transport.round_trip()
            finally:
                overdue.cancel()
            await asyncio.sleep(_SETTLING)
            if not self._listening.check_answered(name, seconds):
                log.warning("the network was slow", network=name, seconds=round(seconds, 1))
            self.notify()

    def _overdue(self, name: str) -> None:
        log.warning("the network does not answer, so its clocks are stopped", network=name)
        self._listening.check_overdue(name)

    async def make_pages(self) -> None:
        waiting = self.referee.engine.exports
        while True:
            while not waiting:
                await self.changed()
            answer = await asyncio.to_thread(exports.work_for(self.referee, waiting[0]))
            self.referee.answer_late(waiting.pop(0).asker, *answer)
            self.notify()

    async def play_computers(self) -> None:
        """Thinks in a thread, so that the networks are served meanwhile."""
        with ThreadPoolExecutor(1, "computer") as thread:
            while True:
                changed, asked = self.changed(), False
                for question in self.referee.questions():
                    thought = asyncio.wrap_future(thread.submit(search.choose, question))
                    await asyncio.wait([thought])
                    self.referee.answer(question, thought.result)
                    self.notify()
                    asked = True
                if not asked:
                    await changed
                    await asyncio.sleep(0)
