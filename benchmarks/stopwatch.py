"""IRC clients that time how long a bot takes to answer."""

import asyncio
import re
import socket
import time
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.common import ROOM, random_line
from referee.core.match.live import LiveMatch
from referee.core.storage.store import Store
from referee.core.values.messages import Address
from referee.loading.plugins import Plugins
from tests.harness.processes import LOOPBACK

PAUSE = 0.03
"""Between timings, so that each bot has finished with the last line and is waiting, as in life."""


class Stopwatch:
    """A bare, blocking client, so that little of the time is its own."""

    def __init__(self, port: int, nick: str, *channels: str) -> None:
        self._socket = socket.create_connection((LOOPBACK, port), timeout=30)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")
        self._until(f"NICK {nick}\r\nUSER {nick} 0 * :{nick}", b" 376 ")
        for channel in channels:
            self._until(f"JOIN {channel}", b" 366 ")

    def time(self, text: str, channel: str, bot: str) -> float:
        """Seconds from sending a line to the bot's first line there."""
        self._until("PING :flush", b"flush")
        start = time.perf_counter()
        self._until(f"PRIVMSG {channel} :{text}", f":{bot}!.* PRIVMSG {channel} ".encode())
        return time.perf_counter() - start

    def _until(self, line: str, pattern: bytes) -> None:
        self._socket.sendall(f"{line}\r\n".encode())
        while not re.search(pattern, self._lines.readline()):
            pass


class Players:
    """alice and bob, who find legal moves by looking in the referee's store between timings."""

    def __init__(self, port: int, data: Path, channel: str = ROOM.target) -> None:
        self._data, self._channel = data, channel
        names = (f"{name}{channel[1:]}" for name in ("alice", "bob"))
        self.clients = {name: Stopwatch(port, name, channel) for name in names}
        self._games = Plugins.installed().games()
        self._rng = Random(0)

    async def move(self, game: str, bot: str = "referee") -> float:
        live = self._live()
        first, second = self.clients
        if live and live.match.game != game:
            await self._say(first, "!resign", bot)
        if not live or live.match.game != game:
            for name, line in [(first, f"!new {game}"), (second, "!join"), (first, "!start")]:
                await self._say(name, line, bot)
        return await self._say(*random_line(self._live(), self._rng), bot)

    async def ping(self) -> float:
        return await self._say(next(iter(self.clients)), "!ping", "referee")

    async def _say(self, name: str, text: str, bot: str) -> float:
        await asyncio.sleep(PAUSE)
        return self.clients[name].time(text, self._channel, bot)

    def _live(self) -> LiveMatch | None:
        with closing(Store(self._data, read_only=True)) as store:
            for id in store.match_ids(Address(ROOM.network, self._channel), open=True):
                match = store.match(id)
                return LiveMatch(match, self._games[match.game], self._games[match.game].cards)
        return None
