"""A busy evening on real servers at their default limits. The loads run side by side."""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.common import GAMES, Figure
from tests.harness.irc import Client
from tests.networks.evening import Evening, until

LINE, EVENT = 1.1, 5
"""Seconds for each, at the default pace on IRC and at Synapse's default limit."""
TOPICS = ("!help sccg", "!help smite2", "!help all", "!cards", "!rules sccg", "!help", "!games")


def busy_irc(folder: Path) -> Iterator[Figure]:
    async def loads() -> list[list[Figure]]:
        return await asyncio.gather(
            _irc(folder / "sccg", "sccg", 20, 3),
            _irc(folder / "smite2", "smite2", 20, 8),
            _irc(folder / "crowded", "smite2", 50, None),
            _crowd(folder / "crowd"),
        )

    return (figure for figures in asyncio.run(loads()) for figure in figures)


def busy_matrix(folder: Path) -> Iterator[Figure]:
    async def loads() -> list[list[Figure]]:
        return await asyncio.gather(*(_matrix(folder / game, game) for game in GAMES))

    return (figure for figures in asyncio.run(loads()) for figure in figures)


async def _irc(folder: Path, game: str, matches: int, target: float | None) -> list[Figure]:
    async with Evening(folder) as evening:
        await evening.on_irc(f"{game} clock=30s", matches)
        await evening.play(seconds := 240)
        what, delays = f"IRC, {matches} {game} matches in 2 channels", evening.delays
        detail = (
            f"the pace allows each channel a line in {2 * LINE:g} s; longest {max(delays):.0f} s; "
            f"{len(delays) / seconds * LINE:.1f} moves for each line allowed"
        )
        return [
            Figure(f"{what}: median reply", median(delays), "s", detail, target),
            _timeouts(evening),
        ]


async def _matrix(folder: Path, game: str) -> list[Figure]:
    async with Evening(folder) as evening:
        await evening.on_matrix(f"{game} clock=30s", rooms := 20)
        await evening.play(480)
        what, delays = f"Matrix, {rooms} {game} rooms: longest reply", evening.delays
        detail = f"the limit is a turn each in {rooms * EVENT} s; median {median(delays):.0f} s"
        return [Figure(what, max(delays), "s", detail, 125), _timeouts(evening)]


def _timeouts(evening: Evening) -> Figure:
    detail = f"in {len(evening.delays)} moves, with 30 s clocks"
    return Figure("  timeouts of players who answered in time", evening.timeouts, "", detail, 0)


async def _crowd(folder: Path) -> list[Figure]:
    """Each of 40 people asks for some help every ten seconds or so, half of them in private."""

    async def ask(client: Client, rng: Random, in_private: bool) -> None:
        while True:
            client.say(rng.choice(TOPICS), to="referee" if in_private else None)
            await asyncio.sleep(rng.uniform(5, 15))

    async def look() -> None:
        player = evening.people[0]
        while True:
            await asyncio.sleep(17)
            began, start = time.monotonic(), len(player.received)
            await player.say("!sheet")
            await until(
                lambda start=start: any(
                    line.startswith("ben0 (") for _, line in player.received[start:]
                )
            )
            sheets.append(time.monotonic() - began)

    sheets: list[float] = []
    async with Evening(folder) as evening:
        await evening.on_irc("sccg clock=30s", 1, channels=1)
        crowd = await asyncio.gather(*(evening.irc_client(f"fan{n}", "#room0") for n in range(40)))
        await evening.play(
            180, look(), *(ask(fan, Random(n), n % 2 == 0) for n, fan in enumerate(crowd))
        )
    detail = f"the pace allows a line in {LINE:g} s; median {median(evening.delays):.1f} s"
    return [
        Figure(
            "IRC, 40 people asking for help: longest reply to a move",
            max(evening.delays),
            "s",
            detail,
            3,
        ),
        Figure(
            "  median wait for a player's whole sheet",
            median(sheets),
            "s",
            f"longest {max(sheets):.1f} s",
            3,
        ),
    ]
