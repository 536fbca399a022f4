"""Measures of `referee serve` as a process, over an unthrottled ngIRCd on loopback."""

import asyncio
import os
import re
import socket
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, closing
from functools import wraps
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.common import GAMES, PEERS, ROOM, Core, Figure, random_line
from referee.core.messages import Address
from referee.core.sitting import Sitting
from referee.core.store import Store
from referee.plugins import Plugins
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.processes import LOOPBACK, Process, ServedReferee

SAMPLES = 600
PAUSE = 0.03
"""Between timings, so that each bot has finished with the last line and is waiting, as in life."""

SOPEL = """
[core]
nick = sopel
host = 127.0.0.1
port = {port}
use_ssl = false
owner = nobody
channels = "#peer"
homedir = {folder}
extra = {folder}/plugins
enable = echo
prefix = !
flood_burst_lines = 100000000
flood_max_wait = 0
antiloop_threshold = 0
logging_level = WARNING
"""
SOPEL_PLUGIN = """
from sopel import plugin

@plugin.command("echo")
def echo(bot, trigger):
    bot.say(trigger.group(2))
"""


def _blocking(
    measure: Callable[[Path], AsyncIterator[Figure]],
) -> Callable[[Path], Iterator[Figure]]:
    async def collected(folder: Path) -> list[Figure]:
        return [figure async for figure in measure(folder)]

    return wraps(measure)(lambda folder: iter(asyncio.run(collected(folder))))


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
        sitting = self._sitting()
        first, second = self.clients
        if sitting and sitting.match.game != game:
            await self._say(first, "!resign", bot)
        if not sitting or sitting.match.game != game:
            for name, line in [(first, f"!new {game}"), (second, "!join"), (first, "!start")]:
                await self._say(name, line, bot)
        return await self._say(*random_line(self._sitting(), self._rng), bot)

    async def _say(self, name: str, text: str, bot: str) -> float:
        await asyncio.sleep(PAUSE)
        return self.clients[name].time(text, self._channel, bot)

    def _sitting(self) -> Sitting | None:
        with closing(Store(self._data, read_only=True)) as store:
            for id in store.match_ids(Address(ROOM.network, self._channel), open=True):
                match = store.match(id)
                return Sitting(match, self._games[match.game], self._games[match.game].cards)
        return None


def _served(folder: Path, server: NgIrcd, **keys: object) -> ServedReferee:
    limits = "[limits]\ncommands_per_minute = 0\n"
    return ServedReferee(folder, f'data = "data"\n{limits}{irc_config(server.url, **keys)}')


def _sopel(server: NgIrcd) -> Process:
    """In the server's scratch folder and as its user, since neither will run as root."""
    folder = server.folder
    (folder / "plugins").mkdir()
    (folder / "plugins" / "echo.py").write_text(SOPEL_PLUGIN)
    (folder / "sopel.cfg").write_text(SOPEL.format(port=server.port, folder=folder))
    command = [PEERS / "sopel", "start", "--config-dir", folder, "-c", "sopel"]
    return Process(command, **server.options)


async def _until_present(port: int, channel: str, bot: str, command: str) -> None:
    async with Client(port, "usher", room=channel, referee=bot) as usher:
        await usher.join()
        if not any(bot in message.text for message in usher.messages if message.command == "353"):
            await usher.expect("JOIN", nick=bot)
        usher.say(command)
        await usher.hear()


@_blocking
async def round_trip(folder: Path) -> AsyncIterator[Figure]:
    async with NgIrcd() as server, _served(folder, server), _sopel(server):
        await _until_present(server.port, "#peer", "sopel", "!echo here")
        await _until_present(server.port, ROOM.target, "referee", "!ping")
        players = Players(server.port, folder / "data")
        # Two people in each room, so that the server has as much to pass on.
        asker, _onlooker = (Stopwatch(server.port, nick, "#peer") for nick in ("carol", "dave"))
        for game in GAMES:
            ours, theirs = [], []
            for number in range(SAMPLES):
                ours.append(await players.move(game))
                await asyncio.sleep(PAUSE)
                theirs.append(asker.time(f"!echo {number}", "#peer", "sopel"))
            detail = f"{median(ours) * 1e3:.2f} ms against {median(theirs) * 1e3:.2f} ms"
            yield Figure(
                f"{game}: round trip / Sopel's", median(ours) / median(theirs), "x", detail, 1
            )
    yield Figure("for scale: a synced 4 kB write, after a pause", _sync_time(folder) * 1e3, "ms")


def _sync_time(folder: Path) -> float:
    times = []
    with (folder / "probe").open("wb", buffering=0) as file:
        for _ in range(101):
            time.sleep(PAUSE)
            start = time.perf_counter()
            os.pwrite(file.fileno(), b"x" * 4096, 0)
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - start)
    return median(times)


def _fill(data: Path, matches: int) -> None:
    """Running matches of both games, ten to a room, with their clocks set."""
    core = Core(data)
    for number in range(matches):
        room = Address(ROOM.network, f"#room{number // 10}")
        match = core.start(f"{GAMES[number % 2]} clock=3d", (f"a{number}", f"b{number}"), room)
        for _ in range(2):
            core.move(core.referee.desk.peek(match))
    core.referee.close()


@_blocking
async def many_matches(folder: Path) -> AsyncIterator[Figure]:
    sizes = {"few": 100, "many": 10_000}
    starts: dict[str, list[float]] = {name: [] for name in sizes}
    moves: dict[str, list[float]] = {name: [] for name in sizes}
    for name, matches in sizes.items():
        _fill(folder / name / "data", matches)
    async with NgIrcd() as server, AsyncExitStack() as stack:
        bots = {
            name: _served(folder / name, server, nick=name, channels=[f"#{name}"]) for name in sizes
        }
        for _ in range(7):
            for name, bot in bots.items():
                start = time.perf_counter()
                await bot.start()
                await _until_present(server.port, f"#{name}", name, "!ping")
                starts[name].append(time.perf_counter() - start)
                await bot.stop()
        players = {}
        for name, bot in bots.items():
            await stack.enter_async_context(bot)
            await _until_present(server.port, f"#{name}", name, "!ping")
            players[name] = Players(server.port, folder / name / "data", f"#{name}")
        for _ in range(SAMPLES // 2):
            for name in sizes:
                moves[name].append(await players[name].move("sccg", name))
        status = Path(f"/proc/{bots['many'].pid}/status").read_text()
    for what, times in [("time per move", moves), ("time to start", starts)]:
        many, few = median(times["many"]), median(times["few"])
        detail = f"{many * 1e3:.2f} ms against {few * 1e3:.2f} ms"
        yield Figure(f"10,000 open matches / 100: {what}", many / few, "x", detail, 1.2)
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
    yield Figure("10,000 open matches: peak resident memory", peak, "MB", "", 150)


@_blocking
async def idle(folder: Path) -> AsyncIterator[Figure]:
    """On IRC, with a match open and its clock running."""
    seconds = 60

    def used(pid: int) -> tuple[float, int]:
        nanoseconds, _, wakings = Path(f"/proc/{pid}/schedstat").read_text().split()
        return int(nanoseconds) / 1e9, int(wakings)

    async with NgIrcd() as server, _served(folder, server) as bot:
        await _until_present(server.port, ROOM.target, "referee", "!ping")
        players = Players(server.port, folder / "data")
        await players.move("sccg")
        await asyncio.sleep(1)
        before = used(bot.pid)
        await asyncio.sleep(seconds)
        after = used(bot.pid)
    detail = f"woken {after[1] - before[1]} times in {seconds} s"
    yield Figure("idle: share of a core", 100 * (after[0] - before[0]) / seconds, "%", detail, 0.5)
