"""The players' clocks: when each starts and stops, and its warning.

A clock does not start when its player is asked, but when they have been told. Until then it has a
`Hold`, which `release` lifts once the room has had the prompt and nothing more is on its way to the
player. A hand that waits for the player alone does not count as on its way, so nobody can stall by
refusing theirs. A vote's clock is held in the same way.
"""

from collections.abc import Sequence

from referee.core.engine.engine import Engine
from referee.core.match.disclosure import public_name
from referee.core.match.live import LiveMatch
from referee.core.match.record import IDLE_MATCH, Hold, Match, Player, Vote
from referee.core.values.documents import Line, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.messages import Address, Kind, Subject
from referee.core.values.text import listing

_CHECK_HOLD_AFTER = 60


def set_deadlines(engine: Engine, live: LiveMatch, afresh: bool) -> None:
    """A person gets a new clock when they are asked, and again with each of their moves."""
    match, now = live.match, engine.time.now(live.match.room)
    match.expires = now + IDLE_MATCH if match.paused or not match.clock else None
    asked = {prompt.seat for prompt in live.prompts}
    moved = {turn.seat for turn in live.turns}
    for seat, player in enumerate(match.players):
        if seat not in asked or not match.clock or match.paused or not player.is_human:
            player.deadline, player.hold, player.warned = None, None, False
        elif afresh or seat in moved or player.deadline is None:
            player.warned = False
            hold(player, now, Hold(match.clock))
    if not any(player.warned for player in match.players):
        engine.replies.withdraw(engine.settings.linked(match.room), Subject(match.id, "warning"))


def hold(timed: Player | Vote, now: float, hold: Hold) -> None:
    timed.hold = hold
    _set(timed, now + _CHECK_HOLD_AFTER)


def held(match: Match) -> list[tuple[Player | Vote, Hold]]:
    everything: list[Player | Vote | None] = [*match.players, match.vote]
    return [(timed, timed.hold) for timed in everything if timed and timed.hold and match.is_open]


def rooms_of(engine: Engine, match: Match, timed: Player | Vote) -> Sequence[Address]:
    """Where it must be announced."""
    rooms = engine.settings.linked(match.room)
    if isinstance(timed, Vote):
        return rooms
    return [room for room in rooms if room.network == timed.person.network] or rooms


def announced_by(timed: Player | Vote) -> tuple[Kind, ...]:
    return ("vote" if isinstance(timed, Vote) else "prompt", "recap")


def is_on_its_way(engine: Engine, match: Match, timed: Player | Vote) -> bool:
    has, rooms = engine.outbox.has, rooms_of(engine, match, timed)
    if isinstance(timed, Vote):
        return any(has(room, match.id, announced_by(timed)) for room in rooms)
    # In a room, "secret" is the advice on how to get one.
    return any(has(room, match.id, (*announced_by(timed), "secret")) for room in rooms) or (
        timed.person.address not in engine.presence.out_of_reach
        and has(timed.person.address, match.id, ("hand", "secret"))
    )


def release(engine: Engine, match: Match) -> None:
    for timed, hold in held(match):
        if hold.announced and not is_on_its_way(engine, match, timed):
            timed.hold = None
            _set(timed, engine.time.now(match.room) + hold.seconds)


def warn(engine: Engine, live: LiveMatch, now: float) -> None:
    match, late = live.match, {}
    for seat, player in enumerate(match.players):
        is_running = player.deadline is not None and not player.hold
        if is_running and not player.warned and match.alarm(player) <= now:
            player.warned, late[seat] = True, player.time_left(now)
    if late and min(late.values()) > 0:
        names = listing(public_name(live, seat) for seat in late)
        text = Line([Strong(f"{names}: {spell_duration(min(late.values()))} left to move.")])
        engine.replies.announce(
            match, text, kind="warning", mentions=engine.mentions.of(match, late)
        )


def _set(timed: Player | Vote, deadline: float) -> None:
    if isinstance(timed, Vote):
        timed.expires = deadline
    else:
        timed.deadline = deadline
