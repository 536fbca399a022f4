"""Who meets whom in the next round, and who starts."""

import math
from collections import Counter
from itertools import combinations
from random import Random

from referee.core.tournament.bracket import Format, Pairing, Tournament

Pair = tuple[int | None, int | None]

_FEWEST_SWISS_ROUNDS = 3
# The costs of a Swiss pairing. Each outweighs all of those below it.
_REPEAT = 10**13
_SCORE_GAP = 10**6
_SAME_NEED_TO_START = 10**4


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
    lead = _starts_in_hand(tournament)
    if tournament.format == "round-robin":
        pairs = _round_robin(len(tournament.entrants), len(tournament.rounds))
    else:
        met = _swiss(tournament, lead) if tournament.format == "swiss" else _bracket(tournament)
        pairs = [_in_order(pair, lead, lot) for pair in met]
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


def _swiss(tournament: Tournament, lead: Counter[int | None]) -> list[Pair]:
    """Return the next Swiss pairs, leaders first, favouring equal scores and avoiding rematches.

    `lead` is how many more times each entrant has started than not.
    """
    import rustworkx  # Slow to import, and most runs never need it.

    halves: Counter[int] = Counter()
    met: Counter[frozenset[int]] = Counter()
    for pairing in tournament.pairings():
        met[frozenset(pairing.entrants)] += 1
        halves.update({each: int(2 * pairing.points_of(each)) for each in pairing.entrants})
    order = sorted(tournament.still_in(), key=lambda seed: (-halves[seed], seed))
    level_with = Counter(halves[seed] for seed in order)

    def cost(high: int, low: int) -> int:
        if low == len(order):  # The bye, for the lowest who has had none.
            seed = order[high]
            byes = met[frozenset([seed])]
            return _REPEAT * byes + _SCORE_GAP * halves[seed] ** 2 + 2 * (low - high)
        one, other = order[high], order[low]
        gap = halves[one] - halves[other]
        # Among equals the top half meets the bottom half; otherwise, neighbours meet.
        apart = 1 if gap else level_with[halves[one]] // 2
        return (
            _REPEAT * met[frozenset([one, other])]
            + _SCORE_GAP * gap**2
            + _SAME_NEED_TO_START * max(lead[one] * lead[other], 0)
            + abs(low - high - apart)
        )

    places: list[int | None] = [*order, None] if len(order) % 2 else [*order]
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(places)
    everyone = combinations(range(len(places)), 2)
    graph.add_edges_from([(a, b, 100 * _REPEAT - cost(a, b)) for a, b in everyone])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(places[a], places[b]) for a, b in sorted(map(sorted, matched))]


def _starts_in_hand(tournament: Tournament) -> Counter[int | None]:
    """Return, for each entrant, the pairings played going first minus those going second."""
    played = [pairing for pairing in tournament.pairings() if pairing.is_played]
    lead = Counter(pairing.first for pairing in played)
    lead.subtract(pairing.second for pairing in played)
    return lead


def _in_order(pair: Pair, lead: Counter[int | None], lot: Random) -> Pair:
    first, second = sorted(pair, key=lambda each: (each is None, lead[each], lot.random()))
    return first, second
