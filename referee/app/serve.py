"""`referee serve`: the service with its networks, until it is stopped."""

import asyncio
import signal
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import structlog

from referee.app.link import NetworkLink
from referee.app.service import Service, open_referee
from referee.core.values.messages import Address, Person
from referee.loading.config import Config
from referee.loading.plugins import Plugins
from referee.transports.base import NetworkError, Transport

log = structlog.get_logger()

_RESTART_AFTER = 30


async def serve_networks(plugins: Plugins, config: Config, data: Path) -> bool:
    """Runs until SIGTERM or SIGINT, and then gives True; or until no network is left.

    Raises `NetworkError` if a network cannot even be set up.
    """
    transports: dict[str, Transport] = {}

    def is_present(room: Address, person: str) -> bool:
        transport = transports.get(room.network)
        return transport is None or transport.is_present(room.target, person)

    def people_in(room: Address, name: str) -> Iterable[Person]:
        return transports[room.network].people(room.target) if room.network in transports else ()

    defer = asyncio.get_running_loop().call_soon
    with open_referee(
        plugins, config, data, is_present=is_present, people_in=people_in, defer=defer
    ) as referee:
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

    jobs = (stop.wait(), networks(), *service.jobs())
    checks = (service.check_network(name, each) for name, each in transports.items())
    tasks = [asyncio.ensure_future(job) for job in (*checks, *jobs)]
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
