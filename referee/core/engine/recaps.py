"""Telling a room again where its matches stand, when its players may have missed that."""

from referee.core.engine import clocks, votes
from referee.core.engine.engine import Engine
from referee.core.match.disclosure import public_prompts
from referee.core.match.live import LiveMatch
from referee.core.match.record import WARNING_SHARE, Hold, Player, Vote
from referee.core.match.wording import situation, suggestion
from referee.core.values.documents import Line, Span
from referee.core.values.messages import Address, Subject
from referee.core.values.text import sentence


def recap_room(engine: Engine, room: Address, opening: str) -> None:
    """One message for all of its matches. Their clocks wait for it, and then have at least the
    time of a warning, since a move that was typed meanwhile must be typed again."""
    threads: dict[str | None, list[LiveMatch]] = {}
    for live in engine.matches.open_in(room):
        if live.prompts:
            thread = live.match.thread if live.match.room == room else None
            threads.setdefault(thread, []).append(live)
    for thread, running in threads.items():
        _recap(engine, room, thread, running, opening)


def _recap(
    engine: Engine, room: Address, thread: str | None, running: list[LiveMatch], opening: str
) -> None:
    spans: list[Span] = [opening]
    for live in running:
        match, now = live.match, engine.time.now(room)
        timed: list[Player | Vote | None] = [p for p in match.players if p.deadline is not None]
        for each in filter(None, [*timed, match.vote]):
            if room in clocks.rooms_of(engine, match, each):
                least = (match.clock or 0) * WARNING_SHARE if isinstance(each, Player) else 0
                clocks.hold(each, now, Hold(max(each.time_left(now), least)))
        spans += [" " if live is running[0] else " | ", _standing(engine, live)]
        spans += suggestion(live, public_prompts(live)) if len(running) == 1 else []
        subject = Subject(match.id, "recap")
        engine.replies.withdraw([room], subject)
        document = [Line(spans)] if live is running[-1] else []
        engine.replies.post(room, document, urgent=True, subject=subject, thread=thread)
        engine.matches.save(live)


def check_holds(engine: Engine, live: LiveMatch, now: float) -> None:
    """If what a clock waits for was lost on its way, say it again."""
    match, is_lost = live.match, False
    clocks.release(engine, match)
    for timed, hold in clocks.held(match):
        if (timed.expires if isinstance(timed, Vote) else timed.deadline or 0) <= now:
            is_lost |= not clocks.is_on_its_way(engine, match, timed)
            clocks.hold(timed, now, hold)
    if is_lost:
        engine.replies.announce(match, _standing(engine, live), kind="recap")


def _standing(engine: Engine, live: LiveMatch) -> str:
    vote = f" {votes.describe(engine, live, live.match.vote)}" if live.match.vote else ""
    return f"{live.title}: {sentence(situation(live))}{vote}"
