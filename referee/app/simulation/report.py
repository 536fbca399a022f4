"""A balance report: win rates with confidence intervals, worked out from many matches."""

import math
import statistics
from collections.abc import Iterable, Sequence

import msgspec

_Z = statistics.NormalDist().inv_cdf(0.975)


class Played(msgspec.Struct):
    """What is kept of one simulated match."""

    winners: list[int]
    is_draw: bool
    first: int | None
    """The seat that had the first move, once decks and rosters were chosen."""
    moves: int
    tallies: set[tuple[int, str, str]]


class Rate(msgspec.Struct):
    """`wins` out of `matches`, with its 95% Wilson interval."""

    wins: int
    matches: int
    rate: float
    low: float
    high: float


class Length(msgspec.Struct):
    mean: float
    shortest: int
    median: float
    longest: int


class Report(msgspec.Struct):
    game: str
    options: str
    level: str
    seed: int
    matches: int
    draws: Rate
    moves: Length
    first_player: Rate
    seats: list[Rate]
    tallies: dict[str, dict[str, Rate]]
    """How often a seat that used a thing went on to win, by the thing's kind and name."""
    unused: list[str]
    """Cards that no seat was tallied as using."""


def rate(outcomes: Iterable[bool]) -> Rate:
    trials = list(outcomes)
    wins, count = sum(trials), len(trials)
    if not count:
        return Rate(0, 0, 0.0, 0.0, 1.0)
    share, spread = wins / count, _Z**2 / count
    middle = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Rate(wins, count, *(round(x, 4) for x in (share, middle - margin, middle + margin)))


def tally_rates(played: Sequence[Played]) -> dict[str, dict[str, Rate]]:
    outcomes: dict[str, dict[str, list[bool]]] = {}
    for match in played:
        for seat, kind, name in sorted(match.tallies):
            outcomes.setdefault(kind, {}).setdefault(name, []).append(seat in match.winners)
    return {
        kind: dict(sorted(((n, rate(o)) for n, o in names.items()), key=lambda row: -row[1].rate))
        for kind, names in sorted(outcomes.items())
    }


def length(played: Sequence[Played]) -> Length:
    moves = [match.moves for match in played]
    mean = round(statistics.mean(moves), 1)
    return Length(mean, min(moves), statistics.median(moves), max(moves))
