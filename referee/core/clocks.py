"""What happens when time runs out: a warning, a default move, a forfeit; a vote or a lobby ends."""

from referee.core import votes
from referee.core.desk import Desk
from referee.core.durations import spell_duration
from referee.core.match import warning_time
from referee.core.narrator import cancel, settle
from referee.core.records import Seat
from referee.core.sitting import Sitting
from referee.core.words import listing

TIMEOUTS_TO_FORFEIT = 3

_SLACK = 0.001  # Converting between the wall's time and a room's can round.


def look_at(desk: Desk, sitting: Sitting) -> None:
    """Do all that is due in this match, and save when it is next due."""
    match = sitting.match
    now = desk.now(match) + _SLACK
    if match.expires is not None and match.expires <= now:
        cancel(desk, sitting, f"Nobody has {'moved in' if match.snapshot else 'started'} it.")
    if match.vote and match.vote.expires <= now:
        votes.expire(desk, sitting)
    for seat, player in enumerate(match.players):
        if match.is_open and player.deadline is not None and player.deadline <= now:
            _time_out(desk, sitting, seat)
    if match.is_open and match.clock:
        _warn(desk, sitting, now, warning_time(match.clock))
    desk.save(sitting)


def _warn(desk: Desk, sitting: Sitting, now: float, notice: float) -> None:
    late = {
        player.name: player.deadline - now
        for player in sitting.match.players
        if player.deadline is not None and not player.warned and player.deadline - now <= notice
    }
    for player in sitting.match.players:
        player.warned |= player.name in late
    if late:
        left = spell_duration(min(late.values()))
        desk.announce(sitting.match, [f"{listing(late)}: {left} left to move."])


def _time_out(desk: Desk, sitting: Sitting, seat: Seat) -> None:
    player, prompt = sitting.match.players[seat], sitting.prompt_for(seat)
    if prompt is None:
        player.deadline = None
        return
    if prompt.turn is None or prompt.turn != player.timed_out_in or not player.timeouts:
        player.timeouts += 1
    player.timed_out_in = prompt.turn
    if player.timeouts >= TIMEOUTS_TO_FORFEIT:
        why = f"{player.name} has run out of time in {player.timeouts} turns running, and forfeits."
        votes.remove_player(desk, sitting, seat, why)
    else:
        sitting.play(seat, sitting.default_move(prompt), timeout=True)
        count = f"{player.timeouts} of {TIMEOUTS_TO_FORFEIT} to forfeit"
        settle(desk, sitting, f"{player.name} is out of time ({count}).")
