"""What a referee that is left running does for itself. No job here ends, unless for damage."""

import asyncio
import os
import socket
import sqlite3
from collections.abc import Coroutine
from contextlib import closing, suppress
from itertools import chain

import structlog

from referee.app.service import Service
from referee.core.storage import damage
from referee.core.storage.database import Database
from referee.core.values.messages import Address

log = structlog.get_logger()

_PRUNE_EVERY = 3600
_ROOMS_EVERY = 10
_NOT_IN_ROOM = (
    "Invite the referee, or correct the room's name in the configuration. "
    "Until then, clocks are stopped in any room that is linked to it."
)


def jobs(service: Service) -> list[Coroutine[None, None, None]]:
    return [
        _check(service.referee.store),
        _prune(service),
        _watch_rooms(service),
        _report_to_systemd(),
    ]


async def _check(store: Database) -> None:
    """Check the database for corruption in a thread, unless done on opening; then wait for ever."""
    if store.file and not store.is_checked:
        uri = f"{store.file.as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as db:
            check = asyncio.ensure_future(asyncio.to_thread(damage.check_pages, db))
            try:
                await asyncio.shield(check)
            finally:
                db.interrupt()
                await asyncio.gather(check, return_exceptions=True)
    await asyncio.Event().wait()


async def _prune(service: Service) -> None:
    referee = service.referee
    while True:
        gone = 0
        while count := referee.prune():
            gone += count
            await asyncio.sleep(0.05)  # Players go first.
        if gone:
            log.info("pruned", matches=gone)
        kept_for = referee.settings.keep_matches or _PRUNE_EVERY
        await asyncio.sleep(min(kept_for, _PRUNE_EVERY))


async def _watch_rooms(service: Service) -> None:
    """Warn once of each configured room that the referee is not in, though its network is up."""
    referee = service.referee
    suspected: set[Address] = set()
    warned: set[Address] = set()
    while True:
        await asyncio.sleep(_ROOMS_EVERY)
        present, connected = referee.delivery.timekeeper.time.present, referee.health.connections()
        named = chain(referee.settings.rooms, *referee.settings.links)
        missing = {room for room in named if connected.get(room.network)} - present
        # Only at the second look, since joining takes a moment.
        for room in (missing & suspected) - warned:
            others = sorted(each.target for each in present if each.network == room.network)
            log.warning(
                "not in a configured room", room=str(room), advice=_NOT_IN_ROOM, is_in=others[:10]
            )
            warned.add(room)
        suspected, warned = missing, warned - present


async def _report_to_systemd() -> None:
    """Tell systemd that the referee is ready, and feed its watchdog while the event loop runs."""
    _notify("READY=1")
    while period := int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6:
        await asyncio.sleep(period / 3)
        _notify("WATCHDOG=1")
    await asyncio.Event().wait()


def _notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as way, suppress(OSError):
            way.setblocking(False)
            way.sendto(state.encode(), f"\0{address[1:]}" if address[0] == "@" else address)
