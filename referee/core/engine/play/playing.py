"""Takes a match on from each change: to its next prompts, or to its end and the records."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import structlog

from referee.core.contract.game import Move, Outcome, Prompt
from referee.core.contract.results import Result
from referee.core.engine.health import Event, Health
from referee.core.engine.matches import Matches
from referee.core.engine.speech.announcements import Announcer, Story
from referee.core.engine.speech.illustrations import Illustrator
from referee.core.engine.speech.private_news import PrivateNews
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.engine.transaction import Transaction
from referee.core.match import coaching, pacing, prompts, rating, series, windows
from referee.core.match.lessons import next_lesson
from referee.core.match.live import LiveMatch
from referee.core.match.rating import RATED_IN_A_DAY
from referee.core.match.record import Match, Player
from referee.core.match.settings import Settings
from referee.core.storage.histories import Results
from referee.core.storage.standings import Standings
from referee.core.values.errors import Refusal
from referee.core.values.records import Seat
from referee.core.values.text import listing, sentence

_DAY = 86400
log = structlog.get_logger()

_MOST_OF_A_RUN = 5
_LONGEST_UNWATCHED = 2000


@dataclass
class Settler:
    settings: Settings
    transaction: Transaction
    wall: Callable[[], float]
    on_finished: Callable[[Result], None]

    def settle(self, live: LiveMatch, outcome: Outcome) -> str:
        """Record a match's result and ratings. Return why it unexpectedly went unrated, or ""."""
        match, store, now = live.match, self.transaction.store, self.wall()
        log, results = [*store.log(match.id), *live.new_entries], Results(store.db)
        placings, absent = rating.placings_of(match, outcome), rating.absent_sides(match, log)
        people = [placing.person for placing in placings if placing.person]
        was_rated, why = rating.is_rated(live, self.settings), ""
        if match.recorded and not rating.was_played(live, log):
            # An agreed draw harms nobody, but would make the ratings surer of both.
            match.recorded = not isinstance(live.status, Outcome)
            if was_rated or not match.recorded:
                what = "rating" if match.recorded else "record or rating"
                why = f"Not everyone had played, so no {what} changes."
        elif was_rated and results.most_meetings(match.game, people, now - _DAY) >= RATED_IN_A_DAY:
            why = f"It is unrated, as you have met {RATED_IN_A_DAY} times in a day."
        match.rated = was_rated and not why
        result = Result(match.id, match.game, str(match.room), match.rated, placings)
        Standings(store).add(result, counts=match.recorded, absent=absent)
        results.add(match, placings, absent, now)
        self.transaction.afterwards(partial(self.on_finished, result))
        return why


def make_move(live: LiveMatch, seat: Seat, move: Move, *, in_private: bool = False) -> None:
    """Apply a person's move unless a tutorial forbids it. Call `advance` after one or several."""
    if (lesson := next_lesson(live)) and (lesson.step.seat, lesson.move) != (seat, move):
        instead = f"Try: {lesson.step.move}" if lesson.step.seat == seat else "Wait a moment."
        raise Refusal(f"The tutorial has another move in mind; !tutorial stop frees you. {instead}")
    prompt = prompts.opening(live.prompts, seat, move)
    live.play(seat, move)
    coaching.note_move(live, prompt, move)
    if not live.new_entries[-1].hidden:
        player = live.match.players[seat]
        player.vacant, player.in_private = False, in_private


@dataclass
class Playing:
    matches: Matches
    transaction: Transaction
    timekeeper: Timekeeper
    announcer: Announcer
    news: PrivateNews
    illustrator: Illustrator
    settler: Settler
    health: Health
    after_match: Callable[[LiveMatch], None]
    """What starts the next game or round, once a match has closed."""

    def make_computer_move(self, live: LiveMatch, prompt: Prompt, move: Move | None) -> None:
        """Play a computer player's move or, for `None`, record that it passed up its chance."""
        pacing.note_chance(live.match, prompt)
        if move is not None:
            live.play(prompt.seat, move)
        if move is not None or live.match.is_between_computers:
            self.advance(live)
        else:
            self.matches.save(live)
            self._close_spent_window(live)

    def adjust(self, live: LiveMatch, seat: Seat, adjustment: Move) -> None:
        live.adjust(seat, adjustment)
        was_rated, live.match.rated = live.match.rated, False
        if was_rated:
            live.turns[-1].say("The match is now unrated. Another player can !object.")
        self.advance(live)

    def pass_window(self, live: LiveMatch, seat: Seat) -> None:
        """Note that a player has no answer in the open window, and close it if none is awaited."""
        self.timekeeper.note_pass(live, seat)
        news = f"{live.match.players[seat].name} passes."
        if awaited := windows.awaited(live):
            names = listing((live.match.players[each].name for each in awaited), most=6)
            self.announcer.replies.announce(live.match, f"{news} Waiting for {names}.")
            self.matches.save(live)
        else:
            live.time_up()
            self.advance(live, news)

    def _close_spent_window(self, live: LiveMatch) -> None:
        if windows.open_in(live) and not windows.awaited(live):
            live.time_up()
            self.advance(live)

    def advance(self, live: LiveMatch, *news: str, afresh: bool = False) -> None:
        """Announce and save what has changed, then end the match or ask for the next moves.

        `news` is said first. With `afresh` every prompt counts as new, and gets a new clock.
        """
        match, untold = live.match, live.match.pace.untold
        said = [*untold, *news, *(" ".join(turn.said) for turn in live.turns if turn.reports)]
        said += _end_vote_if_overtaken(live)
        story = Story(said, is_a_turn=bool(untold), has_news=bool(news))
        pacing.keep_untold(match, [])
        leaves_tutorial = match.is_guided and next_lesson(live) is None
        for entry in live.new_entries:
            self._log(match, entry.kind, seat=None if entry.hidden else entry.seat)
            if entry.is_move:
                self.count("moves" if entry.kind == "move" else "timeouts")
        if isinstance(live.status, Outcome):
            self.finish(live, live.status, story)
        elif match.is_between_computers:
            self._go_on_unwatched(live)
        elif not match.humans():
            self.cancel(live, *said, "Only computer players are left.")
        else:
            match.is_guided = match.is_guided and not leaves_tutorial
            self._go_on(live, story, afresh=afresh)
        if leaves_tutorial:
            self.announcer.end_of_tutorial(live)
        live.mark_told()
        self._close_spent_window(live)

    def _go_on(self, live: LiveMatch, story: Story, *, afresh: bool) -> None:
        pacing.note_new_entries(live)
        coaching.note_timeouts(live)
        if why := pacing.reason_to_pause(live.match):
            live.match.paused = True
            story = Story([*story.said[-_MOST_OF_A_RUN:], why], has_news=True)
        self.timekeeper.time_prompts(live, afresh=afresh)
        asked = self.announcer.progress(live, story, afresh=afresh)
        if asked is None:
            pacing.keep_untold(live.match, story.said)
        self.news.send(live, asked or [], afresh=afresh)
        if asked and not any(prompt.preparing for prompt in live.prompts):
            self.illustrator.note_turn(live)
        self.timekeeper.set_timer(live)
        self.matches.save(live)

    def _go_on_unwatched(self, live: LiveMatch) -> None:
        """Save a match between computers, or end it as a draw if it is stuck or too long."""
        pacing.note_new_entries(live)
        can_go_on = pacing.next_for_computer(live) or live.timer
        if live.match.play.entries > _LONGEST_UNWATCHED or not can_go_on:
            self.finish(live, Outcome(reason="The computer players could not end it"))
        else:
            self.timekeeper.set_timer(live)
            self.matches.save(live)

    def set_paused(self, live: LiveMatch, is_paused: bool, news: str) -> None:
        live.match.paused = is_paused
        self.advance(live, news, afresh=not is_paused)

    def end_tutorial(self, live: LiveMatch) -> None:
        live.match.is_guided = False
        self.advance(live, "The rest of the match is yours to play.", afresh=True)

    def add_player(self, live: LiveMatch, news: str) -> None:
        """Bring the player who has just taken the last seat into a running match.

        Call `advance` afterwards.
        """
        live.match.vote = None  # Its voters have changed.
        self.matches.bring_score(live, live.match.players[-1])
        live.join(news)

    def remove_player(
        self, live: LiveMatch, seat: Seat, news: str, *, for_good: bool = True, counts: bool = True
    ) -> None:
        """Take a player out of this game and, `for_good`, out of the rest of the series.

        Unless it `counts`, the match changes nobody's record.
        """
        match = live.match
        match.vote, match.recorded = None, match.recorded and counts
        if for_good:
            series.give_up(match, seat)
        live.leave(seat, news)
        self.advance(live)

    def replace_player(self, live: LiveMatch, seat: Seat, successor: Player) -> None:
        """Give a seat, its score and its total time to `successor`. The match is then unrated."""
        match, former = live.match, live.match.players[seat]
        match.recorded = False
        if former.is_human:
            match.former_holders.append(former.person.key)
        live.reseat(seat, successor)
        self.timekeeper.clear(live, seat)
        self.advance(
            live, f"{successor.name} takes {former.name}'s seat, and the match is unrated."
        )
        if match.is_open:
            self.news.send_hand(live, seat)

    def finish(self, live: LiveMatch, outcome: Outcome, story: Story | None = None) -> None:
        match = live.match
        match.close(outcome)
        series.note_result(match)
        notes = [series.summary(match), self.settler.settle(live, outcome)]
        story = story or Story(match.pace.untold, is_a_turn=bool(match.pace.untold))
        self._close(live, story._replace(said=[*story.said, sentence(outcome.reason)]), *notes)

    def cancel(self, live: LiveMatch, *said: str) -> None:
        live.match.close(None)
        self._close(live, Story(list(said)))

    def _close(self, live: LiveMatch, story: Story, *notes: str) -> None:
        self.timekeeper.clear(live)
        self._log(live.match, f"match {live.match.stage}")
        self.announcer.ending(live, story, notes)
        if live.match.outcome:
            self.illustrator.note_turn(live)
        self.matches.save(live)
        self.after_match(live)

    def _log(self, match: Match, event: str, **details: object) -> None:
        line = partial(log.info, event, match=match.id, room=str(match.room), **details)
        self.transaction.afterwards(line)

    def count(self, event: Event) -> None:
        self.transaction.afterwards(partial(self.health.count, event))


def _end_vote_if_overtaken(live: LiveMatch) -> list[str]:
    """Cancel a vote on an undo or an adjustment if play has gone on, or one on a draw if an awaited
    voter has moved.

    Return what the room is to be told of that.
    """
    match, vote = live.match, live.match.vote
    if vote and vote.motion in ("undo", "adjustment") and live.new_entries:
        match.vote = None
    if vote and vote.motion == "draw" and not isinstance(live.status, Outcome):
        for entry in live.new_entries:
            if entry.kind == "move" and not entry.hidden and entry.seat in vote.waiting:
                match.vote = None
                return [f"{match.players[entry.seat].name} plays on, so there is no draw."]
    return []
