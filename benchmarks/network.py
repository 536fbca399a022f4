"""Measures of `referee serve` as a process, with real servers on loopback."""

import asyncio
import os
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from functools import partial, wraps
from pathlib import Path
from statistics import median

from benchmarks.common import GAMES, ROOM, Core, Figure
from benchmarks.sopel_bot import sopel
from benchmarks.stopwatch import PAUSE, Players, Stopwatch
from referee.core.values.messages import Address
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.matrix import MatrixReferee, Player, Synapse, open_table
from tests.harness.processes import Process, ServedReferee

SAMPLES = 600


def _blocking(
    measure: Callable[[Path], AsyncIterator[Figure]],
) -> Callable[[Path], Iterator[Figure]]:
    async def collected(folder: Path) -> list[Figure]:
        return [figure async for figure in measure(folder)]

    return wraps(measure)(lambda folder: iter(asyncio.run(collected(folder))))


def _served(folder: Path, server: NgIrcd, **keys: object) -> ServedReferee:
    limits = "[limits]\ncommands_per_minute = 0\n"
    return ServedReferee(folder, f'data = "data"\n{limits}{irc_config(server.url, **keys)}')


async def _until_present(port: int, channel: str, bot: str, command: str) -> None:
    async with Client(port, "usher", room=channel, referee=bot) as usher:
        await usher.join()
        if not any(bot in message.text for message in usher.messages if message.command == "353"):
            await usher.expect("JOIN", nick=bot)
        usher.say(command)
        await usher.hear()


@_blocking
async def round_trip(folder: Path) -> AsyncIterator[Figure]:
    async with NgIrcd() as server, _served(folder, server), sopel(server):
        await _until_present(server.port, "#peer", "sopel", "!echo here")
        await _until_present(server.port, ROOM.target, "referee", "!ping")
        players = Players(server.port, folder / "data")
        # Two people in each room, so that the server has as much to pass on.
        asker, _onlooker = (Stopwatch(server.port, nick, "#peer") for nick in ("carol", "dave"))

        async def contest(what: str, ask: Callable[[], Awaitable[float]]) -> Figure:
            ours, theirs = [], []
            for number in range(SAMPLES):
                ours.append(await ask())
                await asyncio.sleep(PAUSE)
                theirs.append(asker.time(f"!echo {number}", "#peer", "sopel"))
            detail = f"{median(ours) * 1e3:.2f} ms against {median(theirs) * 1e3:.2f} ms"
            return Figure(f"{what} / Sopel's", median(ours) / median(theirs), "x", detail)

        for game in GAMES:
            figure = await contest(f"{game}: round trip", partial(players.move, game))
            yield figure._replace(at_most=1)
        yield await contest("for scale: our !ping, whose reply is saved", players.ping)
    yield Figure("for scale: a synced 4 kB write, after a pause", _sync_time(folder) * 1e3, "ms")


@_blocking
async def thinking(folder: Path) -> AsyncIterator[Figure]:
    """A round robin of twenty `hard` computers keeps ten matches thinking."""
    channels = [ROOM.target, "#bots", "#solo"]
    async with NgIrcd() as server, _served(folder, server, channels=channels) as referee:
        await referee.logged("irc joined", count=len(channels))
        players = Players(server.port, folder / "data")

        async def moves() -> float:
            return median([await players.move("sccg") for _ in range(SAMPLES // 3)])

        idle = await moves()
        async with Client(server.port, "olga", room="#bots") as olga:
            await olga.join()
            for line in ("new sccg format=round-robin", *["bot hard"] * 20, "start"):
                await olga.ask(f"!tournament {line}")
        await referee.logged("move", room="irc.test/#bots", count=22, timeout=120)
        busy = await moves()
        detail = f"{busy * 1e3:.2f} ms against {idle * 1e3:.2f} ms"
        yield Figure("a person's move while ten think / idle", busy / idle, "x", detail, 2)
        async with Client(server.port, "erin", room="#solo") as erin:
            await erin.join()
            turns = [seconds for _ in range(4) for seconds in await _turns_of_normal(erin)]
        detail = f"of {len(turns)}; the median is {median(turns):.2f} s"
        yield Figure("the longest turn of `normal` meanwhile", max(turns), "s", detail, 0.5)


async def _turns_of_normal(erin: Client) -> list[float]:
    erin.say("!new sccg; !bot; !start")
    await erin.hear("Robo fields")
    erin.say("pick Big, Zavok, Vector, Omega, Gamma; Big speed-defend 1")
    await erin.hear("erin has 3")
    times = []
    for _ in range(3):
        start = time.perf_counter()
        erin.say("end")
        prompt = await erin.hear("erin has 3")
        times.append(time.perf_counter() - start)
        if "must replace" in prompt:
            break
    await erin.ask("!resign")
    return times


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
            core.move(core.referee.engine.matches.read(match))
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
    """With a match open and its clock running."""
    async with NgIrcd() as server, _served(folder / "irc", server) as bot:
        await _until_present(server.port, ROOM.target, "referee", "!ping")
        players = Players(server.port, folder / "irc" / "data")
        await players.move("sccg")
        yield await _share_of_a_core("IRC", bot)

    synapse = Synapse(folder / "synapse")
    async with AsyncExitStack() as stack:
        stack.callback(synapse.kill)
        await synapse.start()
        account = await synapse.register("referee")
        bot = await stack.enter_async_context(MatrixReferee(folder / "matrix", account))
        alice = await stack.enter_async_context(Player(await synapse.register("alice"), bot.id))
        room = await open_table(bot, alice, encrypted=True)
        for line in ("!new sccg", "!bot", "!start"):
            await alice.ask(room, line)
        yield await _share_of_a_core("Matrix", bot)


async def _share_of_a_core(network: str, bot: Process, seconds: int = 60) -> Figure:
    def used() -> tuple[float, int]:
        nanoseconds, _, wakings = Path(f"/proc/{bot.pid}/schedstat").read_text().split()
        return int(nanoseconds) / 1e9, int(wakings)

    await asyncio.sleep(3)
    before = used()
    await asyncio.sleep(seconds)
    after = used()
    share = 100 * (after[0] - before[0]) / seconds
    detail = f"woken {after[1] - before[1]} times in {seconds} s"
    return Figure(f"idle on {network}: share of a core", share, "%", detail, 0.5)
