"""Starts what follows a match, in the transaction that closes it: another game, or another round.

Nothing that goes wrong here undoes that match's end. A series that cannot go on ends at its score,
and a tournament that cannot is cancelled.
"""

from collections.abc import Callable
from dataclasses import dataclass

from referee.core.engine.events.organising import Organiser
from referee.core.engine.guard import Guard
from referee.core.engine.lobby.lobbies import Lobbies
from referee.core.engine.lobby.seeking import Seeking
from referee.core.engine.speech.replies import Replies
from referee.core.match import series
from referee.core.match.live import LiveMatch
from referee.core.storage.database import DiskTrouble
from referee.core.values.errors import Overrun, Refusal


@dataclass
class Sequels:
    guard: Guard
    replies: Replies
    lobbies: Lobbies
    organiser: Organiser
    seeking: Seeking

    def follow(self, live: LiveMatch) -> None:
        match, tournament = live.match, live.match.series.tournament
        if match.lobby.is_challenge and not match.has_started:
            self.failure_of(lambda: self.seeking.note_closed(match))
        is_void = match.is_exposed and not (match.outcome or series.quitters(match))
        if series.goes_on(match) or (tournament and is_void):
            why = self.failure_of(lambda: self._start_next_game(live))
            if why is None:
                return
            self.replies.announce(match, f"The next game cannot start, so the series ends. {why}")
        if tournament and (why := self.failure_of(lambda: self.organiser.note_result(match))):
            self.organiser.cancel(self.organiser.tournaments.get(tournament), why)

    def _start_next_game(self, last: LiveMatch) -> None:
        following = self.lobbies.open_next_game(last)
        self.organiser.note_next_game(last.match, following.match)
        self.lobbies.start(following)

    def failure_of(self, step: Callable[[], None]) -> str | None:
        """Call `step`. Return `None` if it works, or else roll back its changes and return why."""
        try:
            with self.guard.transaction.part():
                step()
        except Refusal as refusal:
            return str(refusal) or "The game refuses."
        except DiskTrouble:
            raise
        except (Exception, Overrun, SystemExit) as error:
            self.guard.log_fault(error)
            return "It hit a bug. My operator's log has the details."
        return None
