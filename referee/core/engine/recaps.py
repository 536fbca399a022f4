"""Telling a room again where its matches stand, when its players may have missed that."""

from referee.core.engine import holds, private_news, votes
from referee.core.engine.engine import Engine
from referee.core.match.disclosure import announced
from referee.core.match.live import LiveMatch
from referee.core.match.record import WARNING_SHARE, Countdown, Hold, Match, Player, Vote
from referee.core.match.wording import hand_of, situation, suggestion
from referee.core.storage import runs
from referee.core.storage.store import room_key
from referee.core.values.documents import Line, Span
from referee.core.values.durations import spell_duration
from referee.core.values.messages import Address, Subject
from referee.core.values.text import sentence

_TIME_TO_RETYPE = 15


def recap_room(engine: Engine, room: Address, opening: str) -> None:
    """One message for all of its matches. Their clocks wait for it, and then have some time at
    least, since a move that was typed meanwhile must be typed again."""
    threads: dict[str | None, list[LiveMatch]] = {}
    for live in engine.matches.open_in(room):
        if live.match.stage == "playing" and not live.match.is_between_computers:
            thread = live.match.thread if live.match.room == room else None
            threads.setdefault(thread, []).append(live)
    for thread, running in threads.items():
        _recap(engine, room, thread, running, opening)


def tell_of_restore(engine: Engine, room: Address) -> bool:
    """Gives whether the room had yet to hear. Hands are sent again, as they too have gone back."""
    restore = runs.latest_restore(engine.store)
    if restore is None or room_key(room) not in restore.untold:
        return False
    runs.note_told(engine.store, restore, room_key(room))
    age = f" from {spell_duration(engine.time.wall() - restore.as_of)} ago" if restore.as_of else ""
    news = f"I have been restored from a backup{age}, so whatever happened since is lost."
    engine.replies.post(room, [news], urgent=True)
    recap_room(engine, room, "Now:")
    for live in engine.matches.open_in(room):
        for seat in live.match.humans() if live.match.room == room and live.match.snapshot else ():
            if hand := hand_of(live, seat):
                document = private_news.with_context(engine, live, seat, hand)
                engine.replies.tell(live.match, seat, document, "hand")
    return True


def _recap(
    engine: Engine, room: Address, thread: str | None, running: list[LiveMatch], opening: str
) -> None:
    spans: list[Span] = [opening]
    for live in running:
        match, now = live.match, engine.time.now(room)
        for timed in holds.timed_in(match):
            seconds = max(timed.time_left(now), _least_time(match, timed))
            if room in holds.rooms_of(engine, match, timed):
                holds.hold(timed, now, Hold(seconds))
            elif isinstance(timed, Player) and timed.person.network == room.network:
                holds.hold(timed, now, Hold(seconds, announced=True))
                private_news.ask_in_secret(engine, live, match.players.index(timed))
        spans += [" " if live is running[0] else " | ", _standing(engine, live)]
        spans += suggestion(live, announced(live.prompts)) if len(running) == 1 else []
        subject = Subject(match.id, "recap")
        engine.replies.withdraw([room], subject)
        document = [Line(spans)] if live is running[-1] else []
        engine.replies.post(room, document, urgent=True, subject=subject, thread=thread)
        engine.matches.save(live)


def _least_time(match: Match, timed: holds.Timed) -> float:
    if isinstance(timed, Vote):
        return 0
    if isinstance(timed, Countdown) or match.increment is not None:
        return _TIME_TO_RETYPE
    return (match.clock or 0) * WARNING_SHARE


def check_holds(engine: Engine, live: LiveMatch, now: float) -> None:
    """If what a clock waits for was lost on its way, say it again."""
    match, is_lost = live.match, False
    holds.release(engine, match)
    for timed, hold in holds.held(match):
        if holds.is_to_be_checked(timed, now):
            is_lost |= not holds.is_on_its_way(engine, match, timed)
            holds.hold(timed, now, hold)
    if is_lost:
        engine.replies.announce(match, _standing(engine, live), kind="recap")


def _standing(engine: Engine, live: LiveMatch) -> str:
    vote = f" {votes.describe(engine, live, live.match.vote)}" if live.match.vote else ""
    return f"{live.title}: {sentence(situation(live))}{vote}"
