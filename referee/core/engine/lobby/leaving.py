"""Ways out of a match, and who may take them: leaving, cancelling, and losing a seat."""

from dataclasses import dataclass

from msgspec.structs import replace

from referee.core.engine.lobby.lobbies import Lobbies
from referee.core.engine.lobby.seating import Seats, check_not_reserved
from referee.core.engine.matches import Matches
from referee.core.engine.play.playing import Playing
from referee.core.engine.play.voting import Voting, check_seats_can_pass
from referee.core.engine.speech.presence import Presence
from referee.core.engine.speech.replies import Replies
from referee.core.match.disclosure import is_announced
from referee.core.match.live import LiveMatch
from referee.core.match.record import FREED
from referee.core.values.documents import Code, Line
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.records import Seat

_STALLED = 86400


@dataclass
class Leaving:
    matches: Matches
    replies: Replies
    presence: Presence
    lobbies: Lobbies
    seats: Seats
    play: Playing
    votes: Voting

    def leave(self, live: LiveMatch, seat: Seat, *, for_good: bool) -> None:
        """Leave a lobby, or resign a game and, `for_good`, the rest of its series too."""
        name = live.match.players[seat].name
        if live.match.stage == "lobby":
            news = "is no longer ready for" if live.match.series.tournament else "leaves"
            self.lobbies.unseat(live, seat, f"{name} {news} {live.title}.")
        else:
            self.play.remove_player(live, seat, f"{name} resigns.", for_good=for_good)

    def ask_to_cancel(self, live: LiveMatch, seat: Seat) -> None:
        match, players = live.match, live.match.players
        is_stalled = match.stage == "playing" and self._is_stalled(live, seat)
        stranded = [other for other in match.humans() if other != seat and live.is_stranded(other)]
        if stranded and match.series.tournament:
            news = f"{players[stranded[0]].name} cannot be reached, so the pairing is unrated."
            self.play.remove_player(live, stranded[0], news, counts=False)
        elif stranded:
            self.play.cancel(live, f"{players[stranded[0]].name} cannot be reached.")
        elif match.is_exposed:
            self.play.cancel(
                live, f"{players[seat].name} calls it off, as its secrets may be known."
            )
        elif match.series.tournament and is_stalled:
            news = f"{players[1 - seat].name} has not moved for a day."
            self.play.remove_player(live, 1 - seat, news)
        elif match.series.tournament:
            instead = (
                "Offer a !draw, or !resign." if match.has_started else "See !tournament leave."
            )
            raise Refusal(f"A pairing cannot be cancelled. {instead}")
        elif is_stalled:
            self.play.cancel(live, "Nobody has moved for a day.")
        elif match.stage == "playing":
            self.votes.propose(live, "cancel", players[seat].person)
        elif seat == match.lobby.creator:
            self.play.cancel(live)
        else:
            creator = players[match.lobby.creator].name
            raise Refusal(f"Only {creator}, who opened it, can cancel it. You can !leave.")

    def _is_stalled(self, live: LiveMatch, seat: Seat) -> bool:
        """Return whether a seat has waited a day for others to move, with no clock to make them."""
        if live.clocks.closes_at is None or live.match.paused or is_announced(live, seat):
            return False
        idle = self.matches.time.now(live.match.room) - live.clocks.moved_at
        return idle >= _STALLED and seat in live.contenders()

    def kick(self, live: LiveMatch, asker: Seat, seat: Seat) -> None:
        match, player = live.match, live.match.players[seat]
        if seat == asker:
            raise Refusal("To go yourself, type !leave.")
        is_gone, is_by_creator = self.presence.is_gone(match, player), asker == match.lobby.creator
        if match.stage == "lobby":
            check_not_reserved(live)
        if match.stage == "lobby" and (is_gone or not player.is_human or is_by_creator):
            if player.is_human and is_by_creator:
                match.lobby.barred.append(player.person.key)
            self.lobbies.unseat(live, seat, f"{player.name} is removed from {live.title}.")
        elif is_gone or seat in live.clocks.strikes or live.is_stranded(seat):
            self.votes.propose(live, "kick", match.players[asker].person, seat)
        else:
            raise Refusal(f"{player.name} is here and has not timed out, so cannot be kicked.")

    def claim(self, live: LiveMatch, claimant: Person, seat: Seat) -> None:
        player = live.match.players[seat]
        # A bridge may rename a player at any time, and never says that the old name is gone.
        if not (self.presence.is_gone(live.match, player) or player.person.is_relayed):
            raise Refusal(f"{player.name} is still here, so the seat cannot be claimed.")
        if live.match.stage == "lobby":
            raise Refusal(f"{live.title} has not started, so just !join it.")
        self.seats.check_free_to_sit(live, claimant)
        self.votes.propose(live, "claim", claimant, seat)

    def free(self, live: LiveMatch, seat: Seat) -> None:
        """Remove a player for an operator: from the lobby, or by offering their seat to others."""
        player = live.match.players[seat]
        if live.match.stage == "lobby":
            self.lobbies.unseat(live, seat, f"An operator frees {player.name}'s seat.")
        elif not player.is_human:
            raise Refusal(f"{player.name} is a computer player.")
        else:
            player.person = replace(player.person, id=player.person.id + FREED, reachable=False)
            live.match.vote = None
            self.vacate(live, seat)

    def vacate(self, live: LiveMatch, seat: Seat) -> None:
        """Offer a seat to whoever claims it."""
        check_seats_can_pass(live.match)
        player = live.match.players[seat]
        player.vacant = True
        offer = Line([f"{player.name}'s seat is free: ", Code(f"!claim {player.name}")])
        self.replies.announce(live.match, offer)
        self.matches.save(live)
