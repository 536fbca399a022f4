"""Standings, which follow from the results alone."""

from typing import NamedTuple

from referee.core.tournament.bracket import Pairing, Tournament


class Row(NamedTuple):
    place: int
    """The place, from 1. Entrants whom no tie-break parts share one."""
    entrant: int
    points: float
    """The entrant's score. In a knockout, it is the rounds that they have got through."""
    tie_breaks: tuple[float, ...]


TIE_BREAKS = {
    "knockout": (),
    "round-robin": ("Direct", "SB", "Wins"),
    "swiss": ("Buchholz", "SB", "Wins"),
}


def standings(tournament: Tournament) -> list[Row]:
    own: list[list[Pairing]] = [[] for _ in tournament.entrants]
    for pairing in tournament.pairings():
        if pairing.points:
            for entrant in pairing.entrants:
                own[entrant].append(pairing)
    if tournament.format == "knockout":
        points = [float(sum(p.goes_through == seed for p in own[seed])) for seed in range(len(own))]
    else:
        points = [sum(p.points_of(seed) for p in own[seed]) for seed in range(len(own))]

    def tie_breaks(seed: int) -> tuple[float, ...]:
        met = [(o, p.points_of(seed)) for p in own[seed] if (o := p.opponent_of(seed)) is not None]
        figures = {
            "Direct": sum(got for other, got in met if points[other] == points[seed]),
            "Buchholz": sum(points[other] for other, _ in met),
            "SB": sum(points[other] * got for other, got in met),
            "Wins": sum(p.is_played and p.points_of(seed) == 1 for p in own[seed]),
        }
        return tuple(figures[name] for name in TIE_BREAKS[tournament.format])

    merits = [(points[seed], tie_breaks(seed)) for seed in range(len(own))]
    places = [1 + sum(other > merit for other in merits) for merit in merits]
    return sorted(Row(places[seed], seed, *merit) for seed, merit in enumerate(merits))


def champions(tournament: Tournament) -> list[int]:
    """Return the entrant indices of a finished tournament's winners, which may be none."""
    if tournament.format == "knockout":
        winner = tournament.rounds[-1][0].goes_through
        return [] if winner is None else [winner]
    return [row.entrant for row in standings(tournament) if row.place == 1 and row.points]
