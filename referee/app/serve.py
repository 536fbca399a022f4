"""`referee serve`: the service with its networks, until it is stopped."""

import asyncio
import signal
from collections.abc import Coroutine, Iterable, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
        transports |= _set_up(config, [NetworkLink(service, n, data, end) for n in config.networks])
        referee.health.connections = lambda: {
            name: name in transports and transports[name].is_connected() for name in config.networks
        }
        if config.metrics:
            from referee.app.metrics import serving_metrics

            await stack.enter_async_context(serving_metrics(referee, *config.metrics))
        reloader = Reloader(service, plugins, config, transports)
        with suppress(NotImplementedError):
            loop.add_signal_handler(signal.SIGTERM, end)
            loop.add_signal_handler(signal.SIGINT, end)
            loop.add_signal_handler(signal.SIGHUP, reloader.reload)
        for line in (*config.oversights, *config.warnings):
            log.warning("check the configuration", cause=line)
        log.info("serving", networks=list(transports), games=list(config.games), data=str(data))
        jobs = [*service.jobs(), reloader.answer_requests(), *upkeep.jobs(service)]
        jobs += [service.check_network(name, each) for name, each in transports.items()]
        await _run_until(stop, [*jobs, _keep_all_up(transports)])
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


async def _run_until(
    stop: asyncio.Future[Exception | None], jobs: Iterable[Coroutine[None, None, None]]
) -> None:
    """Run the jobs until `stop` is done or any of them ends."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    everything: list[asyncio.Future[Any]] = [stop, *tasks]
    done, _ = await asyncio.wait(everything, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    for finished in done:
        finished.result()


async def _keep_all_up(transports: Mapping[str, Transport]) -> None:
    async with asyncio.TaskGroup() as networks:
        for name, transport in transports.items():
            networks.create_task(_keep_up(name, transport))


async def _keep_up(name: str, transport: Transport) -> None:
    """Run a transport, and again after a crash, so that its failure never stops another."""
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
