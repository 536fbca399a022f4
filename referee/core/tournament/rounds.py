"""Who meets whom in the next round, and who starts."""

import math
from collections.abc import Mapping
from random import Random

from referee.core.tournament.bracket import Format, Pairing, Tournament
from referee.core.tournament.starts import Starts, starts_in
from referee.core.tournament.swiss import swiss_pairs

Pair = tuple[int | None, int | None]

_FEWEST_SWISS_ROUNDS = 3


def most_rounds(entrants: int) -> int:
    """Return how many rounds there can be before someone must meet an opponent again."""
    return entrants - 1 + entrants % 2


def usual_rounds(format: Format, entrants: int) -> int:
    halvings = math.ceil(math.log2(entrants))
    if format == "swiss":
        return min(max(halvings, _FEWEST_SWISS_ROUNDS), most_rounds(entrants))
    return halvings if format == "knockout" else most_rounds(entrants)


def next_round(tournament: Tournament, lot: Random) -> list[Pairing]:
    """Return the next round, with its byes and forfeits scored; or nothing if it is all over."""
    is_short = tournament.format == "swiss" and len(tournament.still_in()) < 2
    if len(tournament.rounds) >= tournament.planned_rounds or is_short:
        return []
    starts, is_swiss = starts_in(tournament), tournament.format == "swiss"
    if tournament.format == "round-robin":
        pairs = _round_robin(len(tournament.entrants), len(tournament.rounds))
    else:
        met = swiss_pairs(tournament, starts, lot) if is_swiss else _bracket(tournament)
        pairs = [_in_order(pair, starts, lot) for pair in met]
    return [_pairing(tournament, pair) for pair in pairs]


def _pairing(tournament: Tournament, pair: Pair) -> Pairing:
    first, second = (each is not None and not tournament.entrants[each].is_out for each in pair)
    if None in pair and tournament.format == "round-robin":
        return Pairing(*pair, (0, 0))  # Everyone sits out once.
    return Pairing(*pair, None if first and second else (int(first), int(second)))


def _bracket(tournament: Tournament) -> list[Pair]:
    """Return the next knockout pairs, seeded so the best get byes and the top two meet last."""
    if tournament.rounds:
        places = [pairing.goes_through for pairing in tournament.rounds[-1]]
    else:
        seeds = [0]
        while len(seeds) < len(tournament.entrants):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        places = [seed if seed < len(tournament.entrants) else None for seed in seeds]
    return list(zip(places[::2], places[1::2], strict=True))


def _round_robin(entrants: int, number: int) -> list[Pair]:
    """Return the pairs of round `number` (from 0), balancing who moves first; `None` is a bye."""
    circle = most_rounds(entrants)
    pivot: Pair = (number, circle if circle < entrants else None)
    pairs = [pivot[::-1] if number % 2 else pivot]
    for step in range(1, circle // 2 + 1):
        pair = (number + step) % circle, (number - step) % circle
        pairs.append(pair if step % 2 else pair[::-1])
    return pairs


def _in_order(pair: Pair, starts: Mapping[int | None, Starts], lot: Random) -> Pair:
    first, second = sorted(pair, key=lambda each: (each is None, starts[each], lot.random()))
    return first, second
