"""What happens when time runs out: a default move, a forfeit; a timer, vote or lobby ends."""

from referee.core.contract.game import Prompt
from referee.core.engine import clocks, holds, lobby, recaps, votes
from referee.core.engine.engine import Engine
from referee.core.engine.play import advance, cancel, count, remove_player
from referee.core.engine.room_time import SLACK
from referee.core.match.live import LiveMatch
from referee.core.match.record import Countdown, Vote
from referee.core.values.records import Seat
from referee.core.values.text import listing

TIMEOUTS_TO_FORFEIT = 3


def do_what_is_due(engine: Engine, live: LiveMatch) -> None:
    match = live.match
    now = engine.time.now(match.room) + SLACK
    recaps.check_holds(engine, live, now)
    proved = min(now, engine.listening.proved_until(match.room) + SLACK)
    if match.expires is not None and match.expires <= proved:
        cancel(engine, live, f"Nobody has {'moved in' if match.snapshot else 'started'} it.")
    elif match.check_at is not None and match.check_at <= proved:
        lobby.close_if_deserted(engine, live)
    for timed in sorted(holds.timed_in(match), key=lambda timed: timed.time_left(proved)):
        # An earlier one's end may have stopped it, or set it again.
        if timed not in holds.timed_in(match) or timed.hold or timed.time_left(proved) > 0:
            continue
        if isinstance(timed, Vote):
            votes.expire(engine, live)
        elif match.stage == "lobby":
            late = [player.name for player in match.awaited()]
            cancel(engine, live, f"{listing(late)} {'were' if late[1:] else 'was'} not ready.")
        elif isinstance(timed, Countdown):
            live.time_up()
            advance(engine, live)
        else:
            _time_out(engine, live, match.players.index(timed))
    if match.is_open:
        clocks.warn(engine, live, now)
    engine.matches.save(live)
    if match.is_open and (due := match.next_due()) is not None and proved < due <= now:
        engine.listening.wait_for_proof(match)


def _time_out(engine: Engine, live: LiveMatch, seat: Seat) -> None:
    player, prompt = live.match.players[seat], live.required_of(seat)
    if prompt is None:
        player.deadline = None
    elif prompt.hidden:
        live.play(seat, live.default_move(prompt), timeout=True)
        advance(engine, live)
    elif live.match.increment is not None:
        count(engine, "forfeits")
        remove_player(engine, live, seat, f"{player.name} has run out of time, and loses.")
    else:
        _strike(engine, live, prompt)


def _strike(engine: Engine, live: LiveMatch, prompt: Prompt) -> None:
    seat, player = prompt.seat, live.match.players[prompt.seat]
    if prompt.turn is None or prompt.turn != player.timed_out_in or not player.timeouts:
        player.timeouts += 1
    player.timed_out_in, name = prompt.turn, player.name
    if player.timeouts >= TIMEOUTS_TO_FORFEIT:
        why = f"{name} has run out of time in {player.timeouts} turns running, and forfeits."
        player.has_quit = True
        count(engine, "forfeits")
        remove_player(engine, live, seat, why)
    else:
        live.play(seat, live.default_move(prompt), timeout=True)
        strikes = f"{player.timeouts} of {TIMEOUTS_TO_FORFEIT} to forfeit"
        advance(engine, live, f"{name} is out of time ({strikes}).")
