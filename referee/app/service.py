"""A referee on an event loop: its timer, its checks of the networks, its computer players."""

import asyncio
import math
import time
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import structlog

from referee.app import exports, playtests
from referee.app.computers import Computers
from referee.app.time_limit import TimeLimit
from referee.app.workers import Workers
from referee.core.contract.results import Result
from referee.core.match.errands import Export, PictureRequest
from referee.core.referee import Host, Referee
from referee.core.storage.store import Store
from referee.core.values.messages import Attachment, Person
from referee.loading.config import Config
from referee.loading.plugins import Plugins
from referee.transports.base import Transport

log = structlog.get_logger()

_OVERDUE = 20
_FOR_A_FILE = 60
_SETTLING = 0.5
"""Seconds for lines that a server had read, but not yet passed on, when it answered."""


@contextmanager
def open_referee(plugins: Plugins, config: Config, store: Store, **more: Any) -> Iterator[Referee]:
    """Yield a referee, then close the store. Database corruption is raised as `StoreError`."""
    offset, limit = time.time() - time.monotonic(), TimeLimit()

    def clock() -> float:
        """Return a time that never jumps, and that stands still while the machine sleeps."""
        return offset + time.monotonic()

    def on_finished(result: Result) -> None:
        with limit():
            plugins.match_finished(result)

    host = Host(clock, on_finished=on_finished, time_limit=limit, **more)
    with closing(store), closing(limit), store.naming_damage():
        referee = Referee(store, config.games, plugins.commands(), config.settings, host)
        yield referee
        referee.note_alive()


class Service:
    """A referee's background jobs. Whoever changes the referee calls `notify`, which wakes them."""

    def __init__(self, referee: Referee, plugins: Plugins) -> None:
        self.referee = referee
        self._wall = referee.now
        self._listening = referee.listening
        self._workers = Workers(plugins.paths.values())
        self._waiting: list[asyncio.Future[None]] = []
        self._is_keeping_time = False

    def jobs(self) -> list[Coroutine[None, None, None]]:
        """Return the background coroutines that run timers, computer players and errands."""
        errands = self.referee.errands
        files = [self.make_files(errands.exports), self.make_files(errands.pictures)]
        return [self.keep_time(), self.play_computers(), *files, self.run_playtests()]

    def notify(self) -> None:
        if self._is_keeping_time:  # It is about to wake, and a freeze may come before it does.
            self.referee.expect_to_wake(self._wall())
        waiting, self._waiting = self._waiting, []
        for future in waiting:
            if not future.done():
                future.set_result(None)

    def changed(self) -> asyncio.Future[None]:
        self._waiting.append(asyncio.get_running_loop().create_future())
        return self._waiting[-1]

    async def _changed_or(self, time: float | None) -> None:
        """Wait until `notify` is called, or until the clock reaches `time` if one is given."""
        changed, loop = self.changed(), asyncio.get_running_loop()
        alarm = None if time is None else loop.call_later(time - self._wall(), self.notify)
        await changed
        await asyncio.sleep(0)  # Replies go out first.
        if alarm:
            alarm.cancel()

    async def keep_time(self) -> None:
        """Tick the referee whenever something is due, and sleep in between."""
        self._is_keeping_time = True
        while True:
            due, now = self.referee.next_tick(), self._wall()
            if due is not None and due <= now:
                self.referee.tick()
                self.notify()
                await asyncio.sleep(0)
                continue
            wake_at = due and min(due, now + (self._listening.pause() or math.inf))
            self.referee.expect_to_wake(wake_at or math.inf)
            await self._changed_or(wake_at)

    async def check_network(self, name: str, transport: Transport) -> None:
        """Keep checking a network's own server, and the remote servers of its players."""
        servers = self.referee.servers

        async def probe(person: Person) -> None:
            servers.probed(person, has_answered=await transport.can_hear(person))
            self.notify()

        async with asyncio.TaskGroup() as checks:
            checks.create_task(self._make_round_trips(name, transport))
            while True:
                for person in servers.begin_probes(name):
                    checks.create_task(probe(person))
                await self._changed_or(servers.next_probe(name))

    async def _make_round_trips(self, name: str, transport: Transport) -> None:
        """Keep timing round trips to a network, so deadlines count only while it is responsive."""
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

    async def make_files(self, waiting: list[Export] | list[PictureRequest]) -> None:
        while True:
            while not waiting:
                await self._changed_or(None)
            request = waiting.pop(0)
            made = asyncio.ensure_future(self._make(request))
            await asyncio.gather(made, return_exceptions=True)
            exports.deliver(self.referee, request, made.result)
            self.notify()

    async def _make(self, request: Export | PictureRequest) -> tuple[exports.Job, Attachment]:
        job = exports.job_for(self.referee, request)
        run = partial(self._workers.run, is_slow=True, is_awaited=request.asker is not None)
        return job, await run(job.work, *job.arguments, seconds=_FOR_A_FILE)

    async def run_playtests(self) -> None:
        waiting = self.referee.errands.playtests
        while True:
            while not waiting:
                await self.changed()
            await playtests.run_in_workers(self.referee, waiting[0], self._workers)
            waiting.pop(0)
            self.notify()

    async def play_computers(self) -> None:
        computers = Computers(self.referee, self._workers, self.notify)
        async with asyncio.TaskGroup() as thoughts:
            while True:
                computers.begin_thoughts(thoughts)
                await self._changed_or(None)
