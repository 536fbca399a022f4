"""A Swiss round, as the cheapest perfect matching. Each cost outweighs all of those below it."""

from collections import Counter
from itertools import combinations

from referee.core.tournament.record import Tournament

_REPEAT = 10**13
_SCORE_GAP = 10**6
_SAME_NEED_TO_START = 10**4


def pairs(tournament: Tournament, lead: Counter[int | None]) -> list[tuple[int | None, int | None]]:
    """`lead` is how many more times each has started than not. The leaders' pair comes first."""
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
            return (
                _REPEAT * met[frozenset([seed])] + _SCORE_GAP * halves[seed] ** 2 + 2 * (low - high)
            )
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

    places: list[int | None] = [*order, *[None] * (len(order) % 2)]
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(places)
    everyone = combinations(range(len(places)), 2)
    graph.add_edges_from([(a, b, 100 * _REPEAT - cost(a, b)) for a, b in everyone])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(places[a], places[b]) for a, b in sorted(map(sorted, matched))]
