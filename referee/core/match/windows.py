"""Response windows: who may still answer in one, and which answers were meant for the last one.

People read and type slowly, so an answer that comes just after a new timer has been announced was
written before its writer saw that. It is refused once, if it would have fitted the timer before.
"""

from referee.core.contract.game import Move, Window
from referee.core.match.live import LiveMatch
from referee.core.match.pacing import would_answer
from referee.core.values.records import Seat

_PASS = "pass"
"""What stands for a pass among the names of moves."""
_TO_NOTICE = 2
"""The seconds after its announcement in which nobody can have answered a new timer."""
_TO_TYPE = 10
"""The seconds after a timer's end for which an answer to it may still be on its way."""


def open_in(live: LiveMatch) -> Window | None:
    timer = None if live.match.paused else live.timer
    return timer if isinstance(timer, Window) else None


def awaited(live: LiveMatch) -> list[Seat]:
    """Return the open window's seats that have not passed. A computer passes by not moving."""
    window, players = open_in(live), live.match.players
    seats = [s for s in (window.seats if window else ()) if s not in live.clocks.passed]
    thinking = {prompt.seat for prompt in live.prompts if would_answer(live, prompt)}
    return [s for s in seats if not players[s].left and (players[s].is_human or s in thinking)]


def unanswered(live: LiveMatch) -> dict[Seat, list[str]]:
    """Return the optional moves that each seat could have made before the latest steps.

    If another timer follows at once, only those count that are open under that one too.
    """
    moved = {entry.seat for entry in live.new_entries if entry.kind == "move"}
    could: dict[Seat, list[str]] = {}
    for prompt in live.prompts_before:
        if prompt.optional and prompt.seat not in (*moved, *live.clocks.passed):
            now = live.prompt_for(prompt.seat)
            kinds = [k for k in prompt.moves if live.timer is None or (now and k in now.moves)]
            could.setdefault(prompt.seat, [_PASS]).extend(kind.__name__ for kind in kinds)
    return could


def why_too_late(live: LiveMatch, seat: Seat, kind: type[Move] | None, typed_at: float) -> str:
    """Return the refusal of a move, or for `None` a pass, that was meant for the last timer."""
    move, has_fields = (kind.__name__, bool(kind.__struct_fields__)) if kind else (_PASS, False)
    ended, clock, timer = live.clocks.ended, live.clocks.of.get("timer"), live.timer
    if not (ended and clock and timer) or move not in ended.unanswered.get(seat, ()):
        return ""
    if not isinstance(timer, Window) and has_fields:  # It names what it is about.
        return ""
    is_seen = timer.seconds - clock.time_left(typed_at) >= _TO_NOTICE
    if is_seen or (clock.held is None and typed_at > ended.at + _TO_TYPE):
        return ""
    return f"That came too late for {ended.name}. If you mean it for {timer.name}, say it again."
