"""A tournament in words: its title, its rounds and its standings."""

from referee.core.tournament.bracket import Pairing, Tournament
from referee.core.tournament.ranking import TIE_BREAKS, champions, standings
from referee.core.values.documents import Block, Bullets, Columns, Either, Line
from referee.core.values.text import listing

_FORMATS = {"knockout": "knockout", "round-robin": "round robin", "swiss": "Swiss"}
_LAST_ROUNDS = ("the final", "the semi-finals", "the quarter-finals")


def title(tournament: Tournament, game: str) -> str:
    about = f"{game}, {_FORMATS[tournament.format]}"
    if tournament.given_name:
        return f"{tournament.given_name} (tournament {tournament.id}, {about})"
    return f"Tournament {tournament.id} ({about})"


def round_name(tournament: Tournament, number: int) -> str:
    """Return a name such as `the final` or `round 2 of 5`. `number` counts from 1."""
    left = tournament.planned_rounds - number
    if tournament.format == "knockout" and left < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[left]
    return f"round {number} of {tournament.planned_rounds}"


def pairing_text(tournament: Tournament, pairing: Pairing) -> str:
    """Return a pairing as text, such as `a v b` or `a beat b 2-1`; "" if nobody is left in it."""
    best_first = sorted(pairing.entrants, key=lambda entrant: -pairing.points_of(entrant))
    names = list(map(tournament.name, best_first))
    if not names:
        return ""
    if len(names) == 1:
        is_gone = tournament.entrants[best_first[0]].is_out and not any(pairing.points or ())
        return "" if is_gone else f"{names[0]} has a bye"
    if pairing.points is None:
        return " v ".join(names)
    if not any(pairing.points):
        return f"{listing(names)} both forfeit"
    if not pairing.is_played:
        return f"{names[0]} beat {names[1]} by forfeit"
    games = f" {max(pairing.games)}-{min(pairing.games)}" if sum(pairing.games) > 1 else ""
    if 1 in pairing.points:
        return f"{names[0]} beat {names[1]}{games}"
    text = f"{listing(names)} drew{games}"
    if tournament.format == "knockout":
        text += f", and {tournament.name(min(best_first))} went through as the better seed"
    return text


def round_list(tournament: Tournament, number: int, heading: str | Line = "") -> Bullets:
    texts = (pairing_text(tournament, pairing) for pairing in tournament.rounds[number - 1])
    heading = heading or round_name(tournament, number).capitalize()
    return Bullets(list(filter(None, texts)) or ["nobody is left"], heading)


def standings_table(tournament: Tournament, tie_breaks: int | None = None) -> Columns:
    headings = ["#", "Player", "Points", *TIE_BREAKS[tournament.format][:tie_breaks]]
    rows = []
    for row in standings(tournament):
        name = tournament.name(row.entrant)
        if tournament.entrants[row.entrant].is_out:
            name += " (out)" if row.place else " (dropped)"
        figures = (f"{figure:g}" for figure in (row.points, *row.tie_breaks[:tie_breaks]))
        rows.append([str(row.place or "-"), name, *figures])
    return Columns(headings, rows)


def standings_block(tournament: Tournament) -> Block:
    """Return the standings for chat, with only the two tie-breaks that fit on a phone."""
    table = standings_table(tournament, 2)
    brief = [
        f"{place}. {name} {points}".removeprefix("-. ") for place, name, points, *_ in table.rows
    ]
    return Either([table], [Bullets(list(brief), "Standings")])


def verdict(tournament: Tournament) -> str:
    if tournament.stage == "cancelled":
        return "cancelled"
    names = list(map(tournament.name, champions(tournament)))
    if len(names) != 1:
        return f"{listing(names, most=8)} share first place" if names else "nobody wins"
    best, next_best = standings(tournament)[:2]
    if tournament.format != "knockout" and next_best.place and best.points == next_best.points:
        return f"{names[0]} is the champion, on tie-breaks"
    return f"{names[0]} is the champion"
