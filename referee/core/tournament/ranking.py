"""Standings, which follow from the results alone.

In a Swiss, unplayed rounds count in tie-breaks as article 16 of FIDE's 2023 regulations says.
"""

from collections.abc import Sequence
from typing import NamedTuple

from referee.core.tournament.bracket import Row, Tournament

TIE_BREAKS = {
    "knockout": (),
    "round-robin": ("Direct", "SB", "Wins"),
    "swiss": ("Buchholz", "SB", "Wins"),
}


class _Round(NamedTuple):
    """What one round was for one entrant."""

    points: float = 0
    opponent: int | None = None
    is_played: bool = False


def _rounds_of(tournament: Tournament) -> list[list[_Round]]:
    """Return each entrant's decided rounds. One that they were not paired in is worth nothing."""
    own: list[list[_Round]] = [[] for _ in tournament.entrants]
    for pairings in tournament.rounds:
        paired = {seed for pairing in pairings for seed in pairing.entrants}
        for pairing in (pairing for pairing in pairings if pairing.points):
            for seed in pairing.entrants:
                is_knockout = tournament.format == "knockout"
                got = (
                    float(pairing.goes_through == seed) if is_knockout else pairing.points_of(seed)
                )
                own[seed].append(_Round(got, pairing.opponent_of(seed), pairing.is_played))
        for seed in set(range(len(own))) - paired:
            own[seed].append(_Round())
    return own


def _as_an_opponent(rounds: Sequence[_Round]) -> float:
    """Return a score for others' tie-breaks: each round after its player's last is a draw."""
    attended = [at for at, each in enumerate(rounds, 1) if each.is_played or each.points == 1]
    last = max(attended, default=0)
    return sum(each.points for each in rounds[:last]) + (len(rounds) - last) / 2


def standings(tournament: Tournament) -> list[Row]:
    """Return the rows, best first. Those whom the organiser dropped come last, with no place."""
    if tournament.final_standings is not None:
        return tournament.final_standings
    own = _rounds_of(tournament)
    points = [sum(each.points for each in rounds) for rounds in own]
    worth = list(map(_as_an_opponent, own))

    def opposition(seed: int, each: _Round) -> float:
        if tournament.format != "swiss":
            return 0 if each.opponent is None else points[each.opponent]
        # An unplayed round is a game against someone with one's own score.
        return (
            worth[each.opponent] if each.is_played and each.opponent is not None else points[seed]
        )

    def tie_breaks(seed: int) -> tuple[float, ...]:
        met = [(opposition(seed, each), each.points) for each in own[seed]]
        figures = {
            "Direct": sum(got for theirs, got in met if theirs == points[seed]),
            "Buchholz": sum(theirs for theirs, _ in met),
            "SB": sum(theirs * got for theirs, got in met),
            "Wins": sum(each.is_played and each.points == 1 for each in own[seed]),
        }
        return tuple(figures[name] for name in TIE_BREAKS[tournament.format])

    merits = {seed: (points[seed], tie_breaks(seed)) for seed in range(len(own))}
    dropped = [seed for seed in merits if tournament.entrants[seed].is_barred]
    placed = {seed: merit for seed, merit in merits.items() if seed not in dropped}
    places = {
        seed: 1 + sum(other > merit for other in placed.values()) for seed, merit in placed.items()
    }
    rows = sorted(Row(place, seed, *merits[seed]) for seed, place in places.items())
    return rows + [Row(0, seed, *merits[seed]) for seed in dropped]


def champions(tournament: Tournament) -> list[int]:
    """Return the entrant indices of a finished tournament's winners, which may be none."""
    if tournament.format == "knockout":
        winner = tournament.rounds[-1][0].goes_through
        return [] if winner is None else [winner]
    return [row.entrant for row in standings(tournament) if row.place == 1 and row.points]
