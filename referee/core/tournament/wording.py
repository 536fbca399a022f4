"""A tournament in words: its title, its rounds and its standings."""

from referee.core.tournament.ranking import TIE_BREAKS, champions, standings
from referee.core.tournament.record import Pairing, Tournament
from referee.core.values.documents import Block, Bullets, Columns, Either, Line
from referee.core.values.text import listing

_FORMATS = {"knockout": "knockout", "round-robin": "round robin", "swiss": "Swiss"}
_LAST_ROUNDS = ("the final", "the semi-finals", "the quarter-finals")


def title(tournament: Tournament, game: str) -> str:
    return f"Tournament {tournament.id} ({game}, {_FORMATS[tournament.format]})"


def round_name(tournament: Tournament, number: int) -> str:
    """`number` is from 1."""
    left = tournament.planned_rounds - number
    if tournament.format == "knockout" and left < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[left]
    return f"round {number} of {tournament.planned_rounds}"


def pairing_text(tournament: Tournament, pairing: Pairing) -> str:
    """Empty if there is nobody in it to speak of."""
    best_first = sorted(pairing.entrants, key=lambda entrant: -pairing.points_of(entrant))
    names = list(map(tournament.name, best_first))
    if len(names) < 2:
        is_in = names and not (
            tournament.entrants[best_first[0]].is_out and not any(pairing.points or ())
        )
        return f"{names[0]} has a bye" if is_in else ""
    if pairing.points is None:
        return " v ".join(names)
    if not any(pairing.points):
        return f"{listing(names)} both forfeit"
    if not pairing.is_played:
        return f"{names[0]} beat {names[1]} by forfeit"
    games = " {}-{}".format(*sorted(pairing.games, reverse=True)) * (sum(pairing.games) > 1)
    if 1 in pairing.points:
        return f"{names[0]} beat {names[1]}{games}"
    through = f", and {tournament.name(min(best_first))} went through as the better seed"
    return f"{listing(names)} drew{games}{through * (tournament.format == 'knockout')}"


def round_list(tournament: Tournament, number: int, heading: str | Line = "") -> Bullets:
    texts = (pairing_text(tournament, pairing) for pairing in tournament.rounds[number - 1])
    heading = heading or round_name(tournament, number).capitalize()
    return Bullets(list(filter(None, texts)) or ["nobody is left"], heading)


def standings_table(tournament: Tournament, tie_breaks: int | None = None) -> Columns:
    headings = ["#", "Player", "Points", *TIE_BREAKS[tournament.format][:tie_breaks]]
    rows = []
    for row in standings(tournament):
        name = tournament.name(row.entrant) + " (out)" * tournament.entrants[row.entrant].is_out
        figures = (f"{figure:g}" for figure in (row.points, *row.tie_breaks[:tie_breaks]))
        rows.append([str(row.place), name, *figures])
    return Columns(headings, rows)


def standings_block(tournament: Tournament) -> Block:
    """A phone has room for two tie-breaks."""
    table = standings_table(tournament, 2)
    brief = Bullets(
        [f"{place}. {name} {points}" for place, name, points, *_ in table.rows], "Standings"
    )
    return Either([table], [brief])


def verdict(tournament: Tournament) -> str:
    names = list(map(tournament.name, champions(tournament)))
    if len(names) != 1:
        return f"{listing(names, most=8)} share first place" if names else "nobody wins"
    best, next_best = standings(tournament)[:2]
    is_close = tournament.format != "knockout" and best.points == next_best.points
    return f"{names[0]} is the champion{', on tie-breaks' * is_close}"
