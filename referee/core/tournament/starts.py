"""Who has had the first move, and so who should have it next."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from referee.core.tournament.bracket import Tournament


class Starts(NamedTuple):
    """One entrant's played pairings. In each figure a start is +1, and going second is -1.

    Of two entrants, the one whose record is less should start.
    """

    run: int = 0
    """The side that they have had twice running, if any."""
    must: int = 0
    """That side, or else the one that they have had at least two times more than the other."""
    lead: int = 0
    latest: int = 0


def starts_in(tournament: Tournament) -> Mapping[int | None, Starts]:
    sides: dict[int | None, list[int]] = defaultdict(list)
    for pairing in (pairing for pairing in tournament.pairings() if pairing.is_played):
        sides[pairing.first].append(1)
        sides[pairing.second].append(-1)
    return defaultdict(Starts, {seed: _starts(own) for seed, own in sides.items()})


def _starts(sides: list[int]) -> Starts:
    run, lead = sides[-1] if sides[-2:] == [sides[-1]] * 2 else 0, sum(sides)
    far_ahead = 0 if abs(lead) < 2 else lead // abs(lead)
    return Starts(run, run or far_ahead, lead, sides[-1])
