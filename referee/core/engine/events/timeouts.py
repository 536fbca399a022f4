"""What happens when time runs out: a default move or a forfeit; a timer, vote or lobby ends."""

from dataclasses import dataclass

from referee.core.engine.events.outages import Outages
from referee.core.engine.events.recaps import Recaps
from referee.core.engine.lobby.lobbies import Lobbies
from referee.core.engine.matches import Matches
from referee.core.engine.play.playing import Playing
from referee.core.engine.play.voting import Voting
from referee.core.engine.time.listening import Listening
from referee.core.engine.time.room_time import SLACK
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.match.clocks import Owner
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat
from referee.core.values.text import listing

_STRIKES_TO_FORFEIT = 3


@dataclass
class Timeouts:
    matches: Matches
    listening: Listening
    outages: Outages
    timekeeper: Timekeeper
    recaps: Recaps
    lobbies: Lobbies
    play: Playing
    votes: Voting

    def do_what_is_due(self, live: LiveMatch) -> None:
        """Handle a match's expired deadlines, once its networks are known to have been working."""
        match, closes_at, check_at = live.match, live.clocks.closes_at, live.clocks.check_at
        now = self.matches.time.now(match.room) + SLACK
        self.outages.follow(live)
        if self.timekeeper.check_holds(live, now):
            self.recaps.repeat(live)
        proved = min(now, self.listening.proved_until(match.room) + SLACK)
        if closes_at is not None and closes_at <= proved:
            what = "moved in" if match.has_started else "started"
            self.play.cancel(live, f"Nobody has {what} it.")
        elif check_at is not None and check_at <= proved:
            self.lobbies.close_if_deserted(live)
        # Of clocks that end together, the game's timer goes first.
        for owner, clock in sorted(live.active_clocks(), key=lambda c: (c[1].due, c[0] != "timer")):
            # An earlier one's end may have stopped this clock, or set it again.
            is_running = (owner, clock) in live.active_clocks() and clock.held is None
            if is_running and clock.due <= proved and self.outages.may_run_out(live, owner):
                self._run_out(live, owner)
        self.timekeeper.warn(live, now)
        self.matches.save_clocks(live)
        if (due := live.next_due()) is not None and proved < due <= now:
            self.listening.wait_for_proof(match)
        elif due is not None and due <= now:
            self.outages.wait_for_probe(live)

    def _run_out(self, live: LiveMatch, owner: Owner) -> None:
        if owner == "vote":
            self.votes.expire(live)
        elif live.match.stage == "lobby":
            late = [player.name for player in live.match.awaited()]
            self.play.cancel(live, f"{listing(late)} {'were' if late[1:] else 'was'} not ready.")
        elif owner == "timer":
            live.time_up()
            self.play.advance(live)
        else:
            self._time_out(live, owner)

    def _time_out(self, live: LiveMatch, seat: Seat) -> None:
        name, prompt = live.match.players[seat].name, live.required_of(seat)
        if prompt is None:
            self.timekeeper.clear(live, seat)
        elif prompt.hidden:
            live.play(seat, live.default_move(prompt), timeout=True)
            self.play.advance(live)
        elif live.match.terms.time.increment is not None:
            self.play.count("forfeits")
            news = f"{name} has run out of time, and loses."
            self.play.remove_player(live, seat, news, for_good=False)
        elif (strikes := self.timekeeper.strike(live, prompt)) >= _STRIKES_TO_FORFEIT:
            self.play.count("forfeits")
            news = f"{name} has run out of time in {strikes} turns running, and forfeits."
            self.play.remove_player(live, seat, news)
        else:
            live.play(seat, live.default_move(prompt), timeout=True)
            news = f"{name} is out of time ({strikes} of {_STRIKES_TO_FORFEIT} to forfeit)."
            self.play.advance(live, news)
