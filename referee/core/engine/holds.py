"""A clock does not start when its player is asked, but when they have been told.

Until then it has a `Hold`, which `release` lifts once the room has had the prompt and nothing more
is on its way to the player. A hand that waits for the player alone does not count as on its way, so
nobody can stall by refusing theirs. A hidden prompt's clock waits for no room. A vote's clock and a
game's timer are held in the same way.
"""

from collections.abc import Sequence

from referee.core.engine.engine import Engine
from referee.core.engine.room_time import SLACK
from referee.core.match.record import Countdown, Hold, Match, Player, Vote
from referee.core.values.messages import Address, Kind

Timed = Player | Vote | Countdown

_CHECK_AFTER = 60


def hold(timed: Timed, now: float, hold: Hold) -> None:
    timed.hold = hold
    _set(timed, now + _CHECK_AFTER)


def timed_in(match: Match) -> list[Timed]:
    """All that has a time, held or running."""
    players = [player for player in match.players if player.deadline is not None]
    timer = None if match.paused else match.timer
    everything: list[Timed | None] = [match.vote, timer, *players]
    return [timed for timed in everything if timed and match.is_open]


def held(match: Match) -> list[tuple[Timed, Hold]]:
    return [(timed, timed.hold) for timed in timed_in(match) if timed.hold]


def rooms_of(engine: Engine, match: Match, timed: Timed) -> Sequence[Address]:
    """Where it must be announced."""
    rooms = engine.settings.linked(match.room)
    if not isinstance(timed, Player):
        return rooms
    if timed.is_asked_in_secret:
        return ()
    return [room for room in rooms if room.network == timed.person.network] or rooms


def announced_by(timed: Timed) -> tuple[Kind, ...]:
    return ("vote" if isinstance(timed, Vote) else "prompt", "recap")


def is_on_its_way(engine: Engine, match: Match, timed: Timed) -> bool:
    kinds, players = announced_by(timed), []
    if isinstance(timed, Player):
        kinds, players = (*kinds, "secret"), [timed]  # In a room, that is how to get one.
    elif isinstance(timed, Countdown) and not is_to_be_checked(timed, engine.time.now(match.room)):
        players = match.players  # But not for long, or a stream of secrets could stall it.
    has, out_of_reach = engine.outbox.has, engine.presence.out_of_reach
    people = (player.person.address for player in players)
    return any(has(room, match.id, kinds) for room in rooms_of(engine, match, timed)) or any(
        to not in out_of_reach and has(to, match.id, ("hand", "secret")) for to in people
    )


def is_to_be_checked(timed: Timed, now: float) -> bool:
    return ((timed.deadline or 0) if isinstance(timed, Player) else timed.expires) <= now + SLACK


def release(engine: Engine, match: Match) -> None:
    for timed, hold in held(match):
        if hold.announced and not is_on_its_way(engine, match, timed):
            timed.hold = None
            _set(timed, engine.time.now(match.room) + hold.seconds)


def _set(timed: Timed, deadline: float) -> None:
    if isinstance(timed, Player):
        timed.deadline = deadline
    else:
        timed.expires = deadline
