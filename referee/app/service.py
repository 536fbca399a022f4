"""The asyncio service: one referee, with its networks, its clock and its computer players."""

import asyncio
import signal
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import structlog

from referee.computer import search
from referee.core.chat.lines import Heard
from referee.core.chat.referee import Referee
from referee.core.storage.store import Store
from referee.core.values.messages import Address, Incoming, Outgoing
from referee.loading.config import Config
from referee.loading.plugins import Plugins
from referee.transports.base import NetworkError, Transport

T = TypeVar("T")

log = structlog.get_logger()

_RESTART_AFTER = 30


def open_referee(
    plugins: Plugins, config: Config, data: Path | None, **more: Any
) -> closing[Referee]:
    parts = Store(data), config.games, plugins.commands(), config.settings
    return closing(Referee(*parts, on_finished=plugins.match_finished, **more))


class Service:
    """Whoever changes anything in the referee calls `notify`, and what waits on that wakes."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._waiting: list[asyncio.Future[None]] = []

    def notify(self) -> None:
        waiting, self._waiting = self._waiting, []
        for future in waiting:
            if not future.done():
                future.set_result(None)

    def changed(self) -> asyncio.Future[None]:
        self._waiting.append(asyncio.get_running_loop().create_future())
        return self._waiting[-1]

    async def keep_time(self) -> None:
        """Sleeps until something is due. With no clock running, that is for ever."""
        loop = asyncio.get_running_loop()
        while True:
            due, now = self.referee.next_tick(), self.referee.engine.time.wall()
            if due is not None and due <= now:
                self.referee.tick()
                self.notify()
                await asyncio.sleep(0)
                continue
            alarm = None if due is None else loop.call_later(due - now, self.notify)
            await self.changed()
            await asyncio.sleep(0)  # Replies go out first.
            if alarm:
                alarm.cancel()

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


class NetworkLink:
    """The `Link` that a transport is given."""

    def __init__(self, service: Service, name: str, data: Path) -> None:
        self.name = name
        self.folder = data / quote(name, safe="")
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._service = service
        self._referee = service.referee
        self._store = service.referee.engine.store
        self._outbox = service.referee.outbox

    def hear(self, incoming: Incoming) -> None:
        if self._referee.hear(incoming) is not Heard.IGNORED:
            asyncio.get_running_loop().call_soon(self._service.notify)  # The reply goes first.

    def entered(self, rooms: Iterable[str], *, recap: bool) -> None:
        self._referee.entered([Address(self.name, room) for room in rooms], recap=recap)
        self._service.notify()

    def exited(self, rooms: Iterable[str]) -> None:
        self._referee.exited([Address(self.name, room) for room in rooms])

    def is_seated(self, person: str) -> bool:
        return bool(self._store.seatings(f"{self.name}/{person}"))

    def announce(self, room: str, text: str) -> None:
        self._referee.announce(Address(self.name, room), text)
        self._service.notify()

    def queues(self) -> Mapping[Address, Sequence[Outgoing]]:
        return self._outbox.queues(self.name)

    def is_full(self, address: Address) -> bool:
        return self._referee.engine.replies.is_full(address)

    async def changed(self) -> None:
        await self._service.changed()

    def merge(self, messages: Sequence[Outgoing]) -> Outgoing:
        merged = self._outbox.merge(messages)
        self._service.notify()
        return merged

    def sent(self, message: Outgoing) -> None:
        self._outbox.remove(message)
        self._service.notify()

    def undeliverable(self, message: Outgoing, advice: str) -> None:
        self._referee.undeliverable(message, advice)
        self._service.notify()

    def recall(self, key: str, kind: type[T]) -> T | None:
        return self._store.recall(f"network {self.name}", key, kind)

    def remember(self, key: str, value: object) -> None:
        self._store.remember(f"network {self.name}", key, value, later=True)
        self._store.flush()


async def serve(plugins: Plugins, config: Config, data: Path) -> bool:
    """Runs until SIGTERM or SIGINT, and then gives True; or until no network is left.

    Raises `NetworkError` if a network cannot even be set up.
    """
    transports: dict[str, Transport] = {}

    def is_present(room: Address, person: str) -> bool:
        transport = transports.get(room.network)
        return transport is None or transport.is_present(room.target, person)

    defer = asyncio.get_running_loop().call_soon
    with open_referee(plugins, config, data, is_present=is_present, defer=defer) as referee:
        service = Service(referee)
        for name, settings in config.networks.items():
            link = NetworkLink(service, name, data)
            try:
                transports[name] = settings.transport(link, config.folder)
            except NetworkError as error:
                raise NetworkError(f"{name}: {error}") from error
        log.info("serving", networks=list(transports), games=list(config.games), data=str(data))
        return await _run(service, transports)


async def _run(service: Service, transports: Mapping[str, Transport]) -> bool:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)

    async def networks() -> None:
        await asyncio.gather(*(_keep_up(name, each) for name, each in transports.items()))

    jobs = (stop.wait(), networks(), service.keep_time(), service.play_computers())
    tasks = [asyncio.ensure_future(job) for job in jobs]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    for task in done:
        task.result()
    log.info("stopped")
    return stop.is_set()


async def _keep_up(name: str, transport: Transport) -> None:
    """One network's failure never stops another."""
    structlog.contextvars.bind_contextvars(network=name)
    while True:
        try:
            await transport.run()
            return
        except NetworkError as error:
            log.error("network stopped", cause=str(error))
            return
        except Exception:
            log.exception("network failed", restart_in=_RESTART_AFTER)
            await asyncio.sleep(_RESTART_AFTER)
