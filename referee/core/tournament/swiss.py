"""Pairs a Swiss round: the best whole pairing after which the later rounds need no repeat."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random

from referee.core.tournament.bracket import Tournament
from referee.core.tournament.starts import Starts

Edge = tuple[int, int]
"""Two places in the order of the standings, the higher first. A last, extra place is the bye."""

# The costs of a pair. Each outweighs all of those below it.
_REPEAT = 10**16
_THIRD_IN_A_ROW = 10**14
_FAR_AHEAD_IN_STARTS = 10**12
_SCORE_GAP = 10**6
_SAME_NEED_TO_START = 10**4

_TRIES_OF_A_ROUND = 4
_MOST_OTHER_PAIRINGS = 8
_LAST_EFFORT = 20
"""How much harder to look for the schedule that the last round was paired to leave."""


def swiss_pairs(
    tournament: Tournament, starts: Mapping[int | None, Starts], lot: Random
) -> list[tuple[int | None, int | None]]:
    """Return the next round's pairs, leaders first."""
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
        gap, ones, others = halves[one] - halves[other], starts[one], starts[other]
        # Among equals the top half meets the bottom half; otherwise, neighbours meet.
        apart = 1 if gap else level_with[halves[one]] // 2
        return (
            _REPEAT * met[frozenset([one, other])]
            + _THIRD_IN_A_ROW * (ones.run * others.run > 0)
            + _FAR_AHEAD_IN_STARTS * (ones.must * others.must > 0)
            + _SCORE_GAP * gap**2
            + _SAME_NEED_TO_START * max(ones.lead * others.lead, 0)
            + abs(low - high - apart)
        )

    places: list[int | None] = [*order, None] if len(order) % 2 else [*order]
    costs = {edge: cost(*edge) for edge in combinations(range(len(places)), 2)}
    later = tournament.planned_rounds - len(tournament.rounds) - 1
    return [(places[a], places[b]) for a, b in _best_with_a_future(costs, len(places), later, lot)]


def _best_with_a_future(
    costs: Mapping[Edge, int], size: int, later: int, lot: Random
) -> list[Edge]:
    """Return the cheapest pairing that is found to leave `later` more rounds with no repeat."""
    best, unmet = _cheapest(costs, size), {edge for edge, cost in costs.items() if cost < _REPEAT}

    def has_a_future(pairs: Sequence[Edge]) -> bool:
        left = unmet.difference(pairs)
        fewest = min(sum(place in edge for edge in left) for place in range(size))
        # By Dirac's theorem, a round can be paired while each can still meet half of the field.
        is_sure = not later or fewest - (later - 1) >= size / 2
        return is_sure or _schedule(left, size, later, lot) is not None

    if has_a_future(best) or not (whole := _schedule(unmet, size, later + 1, lot, _LAST_EFFORT)):
        return best
    others = [_cheapest({**costs, edge: _REPEAT}, size) for edge in best] + whole
    others.sort(key=lambda pairs: sum(costs[edge] for edge in pairs))
    tried = (
        p
        for n, p in enumerate(others)
        if p in whole or (n < _MOST_OTHER_PAIRINGS and has_a_future(p))
    )
    return next(pairs for pairs in tried if unmet.issuperset(pairs))


def _schedule(
    unmet: set[Edge], size: int, rounds: int, lot: Random, effort: int = 1
) -> list[list[Edge]] | None:
    """Return some rounds with no repeat, or `None` if a bounded random search finds none."""
    steps = effort * (2 * rounds + 50)

    def search(left: set[Edge], wanted: int) -> list[list[Edge]] | None:
        nonlocal steps
        if not wanted:
            return []
        for _ in range(_TRIES_OF_A_ROUND):
            steps -= 1
            pairs = _cheapest({edge: lot.randrange(1000) for edge in sorted(left)}, size)
            if steps < 0 or 2 * len(pairs) < size:
                return None
            if (rest := search(left.difference(pairs), wanted - 1)) is not None:
                return [pairs, *rest]
        return None

    while steps > 0:
        if (found := search(unmet, rounds)) is not None:
            return found
    return None


def _cheapest(costs: Mapping[Edge, int], size: int) -> list[Edge]:
    """Return the cheapest of the largest sets of pairs that share no place."""
    import rustworkx  # Slow to import, and most runs never need it.

    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from([(a, b, 100 * _REPEAT - cost) for (a, b), cost in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matched)
