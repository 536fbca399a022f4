"""The score of a series. A single match is a series of one."""

from referee.core.contract.results import winners
from referee.core.match.record import Match, Player, Series
from referee.core.values.records import Seat


def note_result(match: Match) -> None:
    sides, wins = [player.side for player in match.players], match.series.wins
    won = winners(match.outcome, sides) if match.outcome else []
    if len(won) < len(sides):
        wins.update({seat: wins.get(seat, 0) + 1 for seat in won})


def give_up(match: Match, seat: Seat) -> None:
    """Note that a player forfeits the rest of the series, and not only this game."""
    match.series.quitters.append(seat)


def part_from_tournament(match: Match) -> None:
    match.series.tournament = None


def score(match: Match) -> dict[str, int]:
    """Return the games that each side has won, the leader first."""
    wins = [(p.side, match.series.wins.get(seat, 0)) for seat, p in enumerate(match.players)]
    return dict(sorted(wins, key=lambda each: -each[1]))


def quitters(match: Match) -> set[str]:
    """Return the sides that have given up the series. To leave a cancelled match does that too."""
    return {
        player.side
        for seat, player in enumerate(match.players)
        if seat in match.series.quitters or player.vacant or (player.left and not match.outcome)
    }


def goes_on(match: Match) -> bool:
    """Return whether another game follows one that has ended. A drawn game counts as played."""
    conditions = match.terms.conditions
    if match.stage != "finished" or quitters(match) or len(score(match)) != 2:
        return False
    (most, fewest), left = score(match).values(), conditions.best_of - match.series.number
    return most - fewest <= left > 0 or (most == fewest and left + conditions.tie_breaks > 0)


def winner(match: Match) -> str | None:
    """Return the side that won a finished series, or `None` if it is level or all have quit."""
    standing = [(won, side) for side, won in score(match).items() if side not in quitters(match)]
    is_level = len(standing) > 1 and standing[0][0] == standing[1][0]
    return standing[0][1] if standing and not is_level else None


def following(match: Match) -> tuple[list[Player], Series]:
    """Return the players and series state for the next game, rotated so another side starts.

    A game that was cancelled is played again as it was.
    """
    players, old = match.players, match.series
    seats, number = list(range(len(players))), old.number
    if match.outcome:
        turn = next((seat for seat in seats if players[seat].side != players[0].side), 0)
        seats, number = [*seats[turn:], *seats[:turn]], number + 1
    wins = {new: old.wins[seat] for new, seat in enumerate(seats) if seat in old.wins}
    return [players[seat].afresh() for seat in seats], Series(number, old.tournament, wins)


def summary(match: Match) -> str:
    """Return a sentence on the series' score, result or tie-break; "" for a single game."""
    if match.terms.conditions.best_of == 1 and match.series.number == 1:
        return "A tie-break follows." if goes_on(match) else ""
    (leader, most), *others = score(match).items()
    figures = "-".join(str(won) for won in score(match).values())
    if goes_on(match):
        is_level = most == others[0][1]
        return f"The series is level at {figures}." if is_level else f"{leader} leads {figures}."
    if (side := winner(match)) is None:
        return f"The series is drawn, {figures}."
    return f"{side} takes the series{' by forfeit' if quitters(match) else f', {figures}'}."
