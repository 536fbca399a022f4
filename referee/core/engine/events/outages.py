"""What a match does while a player's server is cut off: their clock waits, but not for ever."""

from dataclasses import dataclass

from referee.core.engine.speech.replies import Replies
from referee.core.engine.time.remote_servers import RemoteServers
from referee.core.engine.time.room_time import SLACK
from referee.core.engine.time.timekeeper import Timekeeper
from referee.core.match.clocks import Owner
from referee.core.match.live import LiveMatch
from referee.core.values.durations import spell_duration
from referee.core.values.records import Seat


@dataclass
class Outages:
    servers: RemoteServers
    timekeeper: Timekeeper
    replies: Replies

    def follow(self, live: LiveMatch) -> None:
        """Hold or release each remote player's clock, by what is now known of their server."""
        match, time = live.match, self.timekeeper.time
        for seat in [owner for owner in live.clocks.of if isinstance(owner, int)]:
            person, clock = match.players[seat].person, live.clocks.of[seat]
            if not person.server:
                continue
            since = self.servers.cut_off_since(person, match.room)
            # The room cannot be told of a hidden prompt, so in the end it times out as usual.
            if since is None or (clock.is_secret and live.has_waited_enough(seat)):
                self._end_wait(live, seat)
            else:
                self.timekeeper.wait_for_server(live, seat, time.from_wall(match.room, since))
                self._tell_of_wait(live, seat)
            self.servers.watch(person, match.id, clock.time_left(time.now(match.room)))

    def may_run_out(self, live: LiveMatch, owner: Owner) -> bool:
        """Return whether a move that was typed before a clock's end would have arrived by now."""
        if not isinstance(owner, int):
            return True
        person, clock = live.match.players[owner].person, live.clocks.of[owner]
        heard = self.timekeeper.time.from_wall(live.match.room, self.servers.heard_until(person))
        return clock.due <= heard or (clock.is_secret and live.has_waited_enough(owner))

    def wait_for_probe(self, live: LiveMatch) -> None:
        """Let a match sleep, if a clock in it is overdue until a probe says that it may end."""
        now = self.timekeeper.time.now(live.match.room) + SLACK
        overdue = (owner for owner, clock in live.active_clocks() if clock.time_left(now) <= 0)
        if not all(self.may_run_out(live, owner) for owner in overdue):
            self.servers.sleep(live.match.id)

    def _tell_of_wait(self, live: LiveMatch, seat: Seat) -> None:
        name, wait = live.match.players[seat].name, live.clocks.waits[seat]
        stage = 2 if live.has_waited_enough(seat) else 1
        if live.clocks.of[seat].is_secret or stage <= wait.told:
            return
        news = f"I have lost touch with {name}'s server, so their clock waits."
        if stage == 2:
            result = "take the pairing" if live.match.series.tournament else "end the match"
            news = f"I have waited {spell_duration(wait.seconds, 1)} for {name}'s server. "
            news += f"The others can wait on, or !cancel to {result}, unrated."
        self.timekeeper.note_told_of_wait(live, seat, stage)
        self.replies.announce(live.match, news)

    def _end_wait(self, live: LiveMatch, seat: Seat) -> None:
        wait, clock = live.clocks.waits.get(seat), live.clocks.of[seat]
        if wait and wait.told and wait.counted_at is not None and not clock.is_secret:
            name, left = live.match.players[seat].name, spell_duration(clock.held or 0)
            self.replies.announce(live.match, f"{name}'s server is back. They have {left} to move.")
        if wait:
            self.timekeeper.end_wait(live, seat)
