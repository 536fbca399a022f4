"""What happens when time runs out: a default move, a forfeit, the end of a vote or a lobby."""

from referee.core.engine import clocks, recaps, votes
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance, cancel, remove_player
from referee.core.match.disclosure import public_name
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat

TIMEOUTS_TO_FORFEIT = 3

_SLACK = 0.001  # Converting between the wall's time and a room's can round.


def do_what_is_due(engine: Engine, live: LiveMatch) -> None:
    match = live.match
    now = engine.time.now(match.room) + _SLACK
    recaps.check_holds(engine, live, now)
    proved = min(now, engine.listening.proved_until(match.room) + _SLACK)
    if match.expires is not None and match.expires <= proved:
        cancel(engine, live, f"Nobody has {'moved in' if match.snapshot else 'started'} it.")
    if match.vote and not match.vote.hold and match.vote.expires <= proved:
        votes.expire(engine, live)
    for seat, player in enumerate(match.players):
        is_running = match.is_open and player.deadline is not None and not player.hold
        if is_running and player.time_left(proved) <= 0:
            _time_out(engine, live, seat)
    if match.is_open:
        clocks.warn(engine, live, now)
    engine.matches.save(live)
    if match.is_open and (due := match.next_due()) is not None and proved < due <= now:
        engine.listening.wait_for_proof(match)


def _time_out(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    player, prompt = live.match.players[seat], live.prompt_for(seat)
    if prompt is None:
        player.deadline = None
        return
    if prompt.turn is None or prompt.turn != player.timed_out_in or not player.timeouts:
        player.timeouts += 1
    player.timed_out_in, name = prompt.turn, public_name(live, seat)
    if player.timeouts >= TIMEOUTS_TO_FORFEIT:
        why = f"{name} has run out of time in {player.timeouts} turns running, and forfeits."
        remove_player(engine, live, seat, why)
    else:
        live.play(seat, live.default_move(prompt), timeout=True)
        count = f"{player.timeouts} of {TIMEOUTS_TO_FORFEIT} to forfeit"
        advance(engine, live, f"{name} is out of time ({count}).")
