"""The score of a series. A single match is a series of one."""

from referee.core.contract.results import winners
from referee.core.match.record import Match, Player


def note_result(match: Match) -> None:
    sides = [player.side for player in match.players]
    won = winners(match.outcome, sides) if match.outcome else []
    for seat in won if len(won) < len(sides) else ():
        match.players[seat].games_won += 1


def score(match: Match) -> dict[str, int]:
    """By side, the leader first."""
    players = sorted(match.players, key=lambda player: -player.games_won)
    return {player.side: player.games_won for player in players}


def _quitters(match: Match) -> set[str]:
    """A match that is cancelled with only computers left was given up by those who left it."""
    is_cancelled = match.stage == "cancelled"
    return {p.side for p in match.players if p.has_quit or p.vacant or (p.left and is_cancelled)}


def goes_on(match: Match) -> bool:
    """Of a match that has ended. A drawn game counts as played."""
    conditions = match.conditions
    if match.stage != "finished" or _quitters(match) or len(score(match)) != 2:
        return False
    (most, fewest), left = score(match).values(), conditions.best_of - match.game_number
    return most - fewest <= left > 0 or (most == fewest and left + conditions.tie_breaks > 0)


def winner(match: Match) -> str | None:
    """The side that has won a series that does not go on."""
    standing = [(won, side) for side, won in score(match).items() if side not in _quitters(match)]
    is_level = len(standing) > 1 and standing[0][0] == standing[1][0]
    return standing[0][1] if standing and not is_level else None


def next_line_up(match: Match) -> list[Player]:
    """Turned round until another side is first."""
    players, first = match.players, match.players[0].side
    turn = next((seat for seat, player in enumerate(players) if player.side != first), 0)
    return [*players[turn:], *players[:turn]]


def summary(match: Match) -> str:
    """What to add to the news of a game's end."""
    if match.conditions.best_of == 1 and match.game_number == 1:
        return "A tie-break follows." * goes_on(match)
    (leader, most), *others = score(match).items()
    figures = "-".join(str(won) for won in score(match).values())
    if goes_on(match):
        is_level = most == others[0][1]
        return f"The series is level at {figures}." if is_level else f"{leader} leads {figures}."
    if (side := winner(match)) is None:
        return f"The series is drawn, {figures}."
    return f"{side} takes the series{' by forfeit' if _quitters(match) else f', {figures}'}."
