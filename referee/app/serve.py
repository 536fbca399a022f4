"""`referee serve`: the service with its networks, until it is stopped."""

import asyncio
import math
import signal
from collections.abc import Awaitable, Iterable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import structlog

from referee.app import upkeep
from referee.app.link import NetworkLink
from referee.app.reloading import Reloader
from referee.app.service import Service, open_referee
from referee.core.referee import Rooms
from referee.core.storage.runs import CountedStore
from referee.core.values.messages import Address, Person
from referee.loading.config import Config
from referee.loading.plugins import Plugins
from referee.transports.base import NetworkError, Transport

log = structlog.get_logger()

_RESTART_AFTER = 30


@dataclass
class _Rooms(Rooms):
    transports: Mapping[str, Transport]

    def is_present(self, room: Address, person: str) -> bool:
        transport = self.transports.get(room.network)
        return transport is None or transport.is_present(room.target, person)

    def people(self, room: Address, name: str) -> Iterable[Person]:
        transport = self.transports.get(room.network)
        return transport.people(room.target) if transport else ()

    def name_of(self, room: Address, person: str) -> str | None:
        transport = self.transports.get(room.network)
        return transport.name_of(room.target, person) if transport else None


async def serve_networks(plugins: Plugins, config: Config, data: Path) -> bool:
    """Serve until SIGTERM or SIGINT and return True, or until no network is left and return False.

    Raise `NetworkError` if no network can even be set up, and `StoreError` for damage.
    """
    transports: dict[str, Transport] = {}
    loop, store = asyncio.get_running_loop(), CountedStore(data)
    stop: asyncio.Future[Exception | None] = loop.create_future()

    def end(damage: Exception | None = None) -> None:
        if not stop.done():
            stop.set_result(damage)
        if damage:
            store.stop_writing()

    async with AsyncExitStack() as stack:
        opened = open_referee(
            plugins, config, store, rooms=_Rooms(transports), defer=loop.call_soon
        )
        referee = stack.enter_context(opened)
        service = Service(referee, plugins)
        links = [NetworkLink(service, name, data, end) for name in config.networks]
        transports |= _set_up(config, links)
        networks = _Networks(service, config, transports)
        referee.health.connections = lambda: {
            name: name in transports and transports[name].is_connected() for name in config.networks
        }
        if config.metrics:
            from referee.app.metrics import serving_metrics

            await stack.enter_async_context(serving_metrics(referee, *config.metrics))
        reloader = Reloader(service, plugins, config, transports, networks.stopped)
        with suppress(NotImplementedError):
            loop.add_signal_handler(signal.SIGTERM, end)
            loop.add_signal_handler(signal.SIGINT, end)
            loop.add_signal_handler(signal.SIGHUP, reloader.reload)
        for line in (*config.oversights, *config.warnings):
            log.warning("check the configuration", cause=line)
        log.info("serving", networks=list(transports), games=list(config.games), data=str(data))
        jobs = [*service.jobs(), reloader.answer_requests(), *upkeep.jobs(service)]
        await _run_until_one_ends(asyncio.shield(stop), *jobs, *map(networks.serve, links))
        if stop.done() and (damage := stop.result()):
            raise damage
        log.info("stopped")
        return stop.done()


def _set_up(config: Config, links: Iterable[NetworkLink]) -> dict[str, Transport]:
    transports, failures = {}, {}
    for link in links:
        try:
            transports[link.name] = config.networks[link.name].transport(link, config.folder)
        except NetworkError as error:
            failures[link.name] = str(error)
    if not transports:
        raise NetworkError("\n".join(f"{name}: {cause}" for name, cause in failures.items()))
    for name, cause in failures.items():
        log.error("network stopped", network=name, cause=cause)
    return transports


async def _run_until_one_ends(*jobs: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for finished in done:
        finished.result()


@dataclass
class _Networks:
    """The networks, each of which runs until it needs the operator, and again after a reload."""

    _service: Service
    _config: Config
    _transports: dict[str, Transport]
    stopped: dict[str, asyncio.Event] = field(default_factory=dict)
    """For each stopped network, the event that starts it. Whoever sets one takes it out."""

    async def serve(self, link: NetworkLink) -> None:
        """Serve one network, and return only if it stops while no other is running."""
        while True:
            if link.name in self._transports:
                await self._run(link.name, self._transports[link.name])
            self.stopped[link.name] = start = asyncio.Event()
            if len(self.stopped) == len(self._config.networks):
                return
            await start.wait()
            settings = self._config.networks[link.name]
            try:
                self._transports[link.name] = settings.transport(link, self._config.folder)
            except NetworkError as error:
                log.error("network stopped", network=link.name, cause=str(error))

    async def _run(self, name: str, transport: Transport) -> None:
        service, listening = self._service, self._service.referee.listening
        try:
            checking = service.check_network(name, transport)
            await _run_until_one_ends(checking, _keep_up(name, transport))
        except NetworkError as error:
            log.error("network stopped", network=name, cause=str(error))
        del self._transports[name]
        # A check that is left open would keep the clocks stopped after the network's return.
        if listening.in_doubt_since(name) is not None:
            listening.check_answered(name, math.inf)


async def _keep_up(name: str, transport: Transport) -> None:
    """Run a transport, and again after a crash, so that its failure never stops another."""
    structlog.contextvars.bind_contextvars(network=name)
    while True:
        try:
            await transport.run()
            return
        except NetworkError:
            raise
        except Exception:
            log.exception("network failed", restart_in=_RESTART_AFTER)
            await asyncio.sleep(_RESTART_AFTER)
