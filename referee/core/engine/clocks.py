"""The players' clocks and the game's timer: when each is set and stopped, and a clock's warning."""

from referee.core.engine import holds
from referee.core.engine.engine import Engine
from referee.core.match import prompts
from referee.core.match.live import LiveMatch
from referee.core.match.record import IDLE_MATCH, WARNING_SHARE, Countdown, Hold, Match, Player
from referee.core.values.documents import Line, Strong
from referee.core.values.durations import spell_duration
from referee.core.values.messages import Subject
from referee.core.values.text import listing

_SHORTEST_TIMER = 1


def set_deadlines(engine: Engine, live: LiveMatch, afresh: bool) -> None:
    """A person gets a new clock with each new prompt, and with each answer to the one they have."""
    match, now = live.match, engine.time.now(live.match.room)
    has_clocks = bool(match.clock) and not match.paused
    could_idle = not has_clocks or all(prompt.optional for prompt in live.prompts)
    match.expires = now + IDLE_MATCH if could_idle else None
    answers = [(e.seat, e.hidden) for e in live.new_entries if e.is_move and not e.optional]
    for seat, player in enumerate(match.players):
        prompt = live.required_of(seat) if has_clocks and player.is_human else None
        moves = answers.count((seat, player.is_asked_in_secret))
        if player.deadline is not None:
            is_same = prompts.is_same(prompt, prompts.required(live.prompts_before, seat))
            if prompt and is_same and not (moves or afresh):
                continue
            _stop(engine, match, player, now, moves)
        if prompt:
            if player.total_left and any(
                (e.kind, e.seat) == ("undo", seat) for e in live.new_entries
            ):
                player.total_left = max(player.total_left - (match.increment or 0), 1)
            _start(match, player, now, in_secret=prompt.hidden)
    if not any(p.warned and p.deadline and not p.is_asked_in_secret for p in match.players):
        engine.replies.withdraw(engine.settings.linked(match.room), Subject(match.id, "warning"))


def _stop(engine: Engine, match: Match, player: Player, now: float, moves: int) -> None:
    if player.is_asked_in_secret:  # It costs nothing of a total, which the room can see.
        engine.replies.withdraw([player.person.address], Subject(match.id, "warning"))
    elif match.increment is not None:
        player.total_left = max(player.time_left(now), 0) + moves * match.increment
    player.deadline, player.hold, player.is_asked_in_secret = None, None, False


def _start(match: Match, player: Player, now: float, *, in_secret: bool) -> None:
    assert match.clock
    if match.increment is not None and player.total_left is None:
        player.total_left = match.clock
    seconds = match.clock if player.total_left is None else player.total_left
    # Someone who starts so short of time needs no warning: each turn tells them what is left.
    player.warned, player.is_asked_in_secret = seconds <= match.clock * WARNING_SHARE, in_secret
    holds.hold(player, now, Hold(seconds, announced=in_secret))


def set_timer(engine: Engine, live: LiveMatch) -> None:
    """Call this once all has been said, as a new timer waits for that to arrive."""
    match, wanted, running = live.match, live.timer, live.match.timer
    if wanted is None:
        match.timer = None
        return
    now = engine.time.now(match.room)
    if running is None or running.name != wanted.name:
        running = match.timer = Countdown(wanted.name, now + max(wanted.seconds, _SHORTEST_TIMER))
    elif not match.paused:
        return
    if match.paused or engine.replies.has_news_of(match):
        holds.hold(running, now, Hold(max(running.time_left(now), 0), announced=True))


def warn(engine: Engine, live: LiveMatch, now: float) -> None:
    match, late = live.match, {}
    for seat, player in enumerate(match.players):
        is_running = player.deadline is not None and not player.hold
        if is_running and not player.warned and match.alarm(player) <= now:
            player.warned, left = True, player.time_left(now)
            if not player.is_asked_in_secret:
                late[seat] = left
            elif left > 0:
                engine.replies.tell(match, seat, [_warning(player.name, left)], "warning")
    if late and min(late.values()) > 0:
        text = _warning(listing(match.players[seat].name for seat in late), min(late.values()))
        engine.replies.announce(
            match, text, kind="warning", mentions=engine.mentions.of(match, late)
        )


def _warning(names: str, left: float) -> Line:
    return Line([Strong(f"{names}: {spell_duration(left)} left to move.")])
