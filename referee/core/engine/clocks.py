"""The players' clocks: when each starts and stops, and its warning."""

from referee.core.engine.replies import Replies
from referee.core.match.disclosure import public_name
from referee.core.match.live import LiveMatch
from referee.core.match.record import IDLE_MATCH
from referee.core.values.durations import spell_duration
from referee.core.values.text import listing


def set_deadlines(live: LiveMatch, now: float, afresh: bool) -> None:
    """A person's clock starts when they are asked, and starts again with each of their moves."""
    match = live.match
    match.expires = now + IDLE_MATCH if match.paused or not match.clock else None
    asked = {prompt.seat for prompt in live.prompts}
    moved = {turn.seat for turn in live.turns}
    for seat, player in enumerate(match.players):
        if seat not in asked or not match.clock or match.paused or not player.is_human:
            player.deadline, player.warned = None, False
        elif afresh or seat in moved or player.deadline is None:
            player.deadline, player.warned = now + match.clock, False


def warn(replies: Replies, live: LiveMatch, now: float) -> None:
    match, late = live.match, {}
    for seat, player in enumerate(match.players):
        if player.deadline is not None and not player.warned and match.alarm(player) <= now:
            player.warned, late[public_name(live, seat)] = True, player.deadline - now
    if late:
        left = spell_duration(min(late.values()))
        replies.announce(match, f"{listing(late)}: {left} left to move.")
