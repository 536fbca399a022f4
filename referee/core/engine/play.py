"""A match from its first move to its end."""

import structlog

from referee.core.contract.game import Move, Outcome, Prompt
from referee.core.engine import announcements, clocks, private_news, records
from referee.core.engine.announcements import Story
from referee.core.engine.engine import Engine
from referee.core.engine.health import Event
from referee.core.match import pacing, series
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.match.record import Match
from referee.core.values.errors import Refusal
from referee.core.values.messages import Subject
from referee.core.values.records import Seat
from referee.core.values.text import sentence

log = structlog.get_logger()

_MOST_OF_A_RUN = 5
_LONGEST_UNWATCHED = 2000


def make_move(live: LiveMatch, seat: Seat, move: Move, *, in_private: bool = False) -> None:
    """Play what a person chose. Several moves may come before one `advance`."""
    if (lesson := next_lesson(live)) and (lesson.step.seat, lesson.move) != (seat, move):
        instead = f"Try: {lesson.step.move}" if lesson.step.seat == seat else "Wait a moment."
        raise Refusal(f"The tutorial has another move in mind; !tutorial stop frees you. {instead}")
    live.play(seat, move)
    if not live.new_entries[-1].hidden:
        player = live.match.players[seat]
        player.timeouts, player.vacant, player.in_private = 0, False, in_private


def make_computer_move(engine: Engine, live: LiveMatch, prompt: Prompt, move: Move | None) -> None:
    """With no move, it lets an optional prompt go by."""
    pacing.note_offer(live.match.players[prompt.seat], prompt)
    if move is not None:
        live.play(prompt.seat, move)
    if move is not None or live.match.is_between_computers:
        advance(engine, live)
    else:
        live.match.computer_to_move = pacing.next_for_computer(live) is not None
        engine.matches.save(live)


def advance(engine: Engine, live: LiveMatch, *news: str, afresh: bool = False) -> None:
    """Go on from whatever has changed: to the end, or to the next prompts, timed and announced.

    `news` is said first. With `afresh` every prompt counts as new, and gets a new clock.
    """
    match = live.match
    said = [*match.untold, *news, *(" ".join(turn.said) for turn in live.turns if turn.said)]
    said += _end_vote_if_overtaken(live)
    story = Story(said, is_a_turn=bool(match.untold), has_news=bool(news))
    match.untold, was_guided = [], match.is_guided
    is_guided = next_lesson(live) is not None
    match.is_guided = was_guided if isinstance(live.status, Outcome) else is_guided
    for entry in live.new_entries:
        _log(engine, match, entry.kind, seat=None if entry.hidden else entry.seat)
    if isinstance(live.status, Outcome):
        finish(engine, live, live.status, story)
    elif match.is_between_computers:
        _go_on_unwatched(engine, live)
    elif not match.humans():
        cancel(engine, live, *said, "Only computer players are left.")
    else:
        pacing.note_new_entries(live)
        if why := pacing.pause_if_running_alone(live):
            story = Story([*said[-_MOST_OF_A_RUN:], why], has_news=True)
        match.computer_to_move = pacing.next_for_computer(live) is not None
        match.moved_at = engine.time.now(match.room)
        clocks.set_deadlines(engine, live, afresh)
        asked = announcements.progress(engine, live, story, afresh=afresh)
        private_news.send(engine, live, asked, afresh=afresh)
        clocks.set_timer(engine, live)
        engine.matches.save(live)
    if was_guided and not is_guided:
        announcements.end_of_tutorial(engine.replies, live)
    live.turns, live.prompts_before = [], live.prompts


def _end_vote_if_overtaken(live: LiveMatch) -> list[str]:
    """Any step ends a vote to undo, and a move by a player who was asked declines a draw.

    Return what the room is to be told of that.
    """
    match, vote = live.match, live.match.vote
    if vote and vote.motion == "undo" and live.new_entries:
        match.vote = None
    if vote and vote.motion == "draw" and not isinstance(live.status, Outcome):
        for entry in live.new_entries:
            if entry.kind == "move" and not entry.hidden and entry.seat in vote.waiting:
                match.vote = None
                return [f"{match.players[entry.seat].name} plays on, so there is no draw."]
    return []


def _go_on_unwatched(engine: Engine, live: LiveMatch) -> None:
    """Nobody would resume it, so where another match would be paused or wait, it is drawn."""
    match = live.match
    pacing.note_new_entries(live)
    match.computer_to_move = pacing.next_for_computer(live) is not None
    if match.entries > _LONGEST_UNWATCHED or not (match.computer_to_move or live.timer):
        finish(engine, live, Outcome(reason="The computer players could not end it"))
    else:
        clocks.set_timer(engine, live)
        engine.matches.save(live)


def remove_player(engine: Engine, live: LiveMatch, seat: Seat, announcement: str) -> None:
    """Any open vote ends too, since its voters have changed."""
    live.match.vote = None
    live.leave(seat, announcement)
    advance(engine, live)


def finish(engine: Engine, live: LiveMatch, outcome: Outcome, story: Story | None = None) -> None:
    match = live.match
    match.stage, match.outcome = "finished", outcome
    series.note_result(match)
    notes = [series.summary(match), records.settle(engine, live, outcome)]
    story = story or Story(match.untold, is_a_turn=bool(match.untold))
    _close(engine, live, story._replace(said=[*story.said, sentence(outcome.reason)]), *notes)


def cancel(engine: Engine, live: LiveMatch, *said: str) -> None:
    live.match.stage = "cancelled"
    _close(engine, live, Story(list(said)))


def _close(engine: Engine, live: LiveMatch, story: Story, *notes: str) -> None:
    match = live.match
    match.undo, match.vote, match.untold, match.paused = None, None, [], False
    match.timer = None
    _log(engine, match, f"match {match.stage}")
    engine.replies.withdraw(engine.settings.linked(match.room), Subject(match.id, "warning"))
    for kind in ("hand", "welcome"):
        engine.replies.withdraw((p.person.address for p in match.players), Subject(match.id, kind))
    announcements.ending(engine.replies, live, story, notes)
    engine.matches.save(live)
    engine.after_match(engine, live)


def _log(engine: Engine, match: Match, event: str, **details: object) -> None:
    room = str(match.room)
    engine.transaction.afterwards(lambda: log.info(event, match=match.id, room=room, **details))
    if event in ("move", "timeout"):
        count(engine, "moves" if event == "move" else "timeouts")


def count(engine: Engine, event: Event) -> None:
    engine.transaction.afterwards(lambda: engine.health.count(event))
