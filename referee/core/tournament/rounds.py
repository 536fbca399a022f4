"""Who meets whom in the next round, and who starts."""

import math
from collections import Counter
from random import Random

from referee.core.tournament import swiss
from referee.core.tournament.record import Format, Pairing, Tournament

Pair = tuple[int | None, int | None]

_FEWEST_SWISS_ROUNDS = 3


def most_rounds(entrants: int) -> int:
    """Before someone must meet an opponent again."""
    return entrants - 1 + entrants % 2


def usual_rounds(format: Format, entrants: int) -> int:
    halvings = math.ceil(math.log2(entrants))
    if format == "swiss":
        return min(max(halvings, _FEWEST_SWISS_ROUNDS), most_rounds(entrants))
    return halvings if format == "knockout" else most_rounds(entrants)


def next_round(tournament: Tournament, lot: Random) -> list[Pairing]:
    """With byes and the forfeits of those who are out already scored; empty if it is over."""
    is_short = tournament.format == "swiss" and len(tournament.still_in()) < 2
    if len(tournament.rounds) >= tournament.planned_rounds or is_short:
        return []
    lead = _starts_in_hand(tournament)
    if tournament.format == "round-robin":
        pairs = _round_robin(len(tournament.entrants), len(tournament.rounds))
    else:
        met = (
            swiss.pairs(tournament, lead) if tournament.format == "swiss" else _bracket(tournament)
        )
        pairs = [_in_order(pair, lead, lot) for pair in met]
    return [_pairing(tournament, pair) for pair in pairs]


def _pairing(tournament: Tournament, pair: Pair) -> Pairing:
    first, second = (each is not None and not tournament.entrants[each].is_out for each in pair)
    if None in pair and tournament.format == "round-robin":
        return Pairing(*pair, (0, 0))  # Everyone sits out once.
    return Pairing(*pair, None if first and second else (int(first), int(second)))


def _bracket(tournament: Tournament) -> list[Pair]:
    """The best seeds get the byes, and the best two can meet only in the final."""
    if tournament.rounds:
        places = [pairing.goes_through for pairing in tournament.rounds[-1]]
    else:
        seeds = [0]
        while len(seeds) < len(tournament.entrants):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        places = [seed if seed < len(tournament.entrants) else None for seed in seeds]
    return list(zip(places[::2], places[1::2], strict=True))


def _round_robin(entrants: int, number: int) -> list[Pair]:
    """The circle method. Each has every place in the circle once, so starts come out even."""
    circle = most_rounds(entrants)
    pivot: Pair = (number, circle if circle < entrants else None)
    pairs = [pivot[::-1] if number % 2 else pivot]
    for step in range(1, circle // 2 + 1):
        pair = (number + step) % circle, (number - step) % circle
        pairs.append(pair if step % 2 else pair[::-1])
    return pairs


def _starts_in_hand(tournament: Tournament) -> Counter[int | None]:
    """How many more times each has started than not."""
    played = [pairing for pairing in tournament.pairings() if pairing.is_played]
    lead = Counter(pairing.first for pairing in played)
    lead.subtract(pairing.second for pairing in played)
    return lead


def _in_order(pair: Pair, lead: Counter[int | None], lot: Random) -> Pair:
    first, second = sorted(pair, key=lambda each: (each is None, lead[each], lot.random()))
    return first, second
