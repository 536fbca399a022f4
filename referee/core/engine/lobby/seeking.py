"""Finds a match for people who have asked for one, and calls them to it.

A seek waits while its lobby does, and is used up once that starts. If the lobby closes instead, the
seek is in force again, unless its owner closed it or never answered.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from referee.core.engine.lobby.lobbies import Lobbies, invite
from referee.core.engine.lobby.seating import Seats, check_reachable
from referee.core.engine.matches import Matches
from referee.core.engine.speech.presence import Presence
from referee.core.match.record import Match, Player, distinct_name
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import Terms, with_todays_cards
from referee.core.storage.seeks import Seek, Seeks
from referee.core.values.errors import Refusal
from referee.core.values.messages import Address, Person
from referee.core.values.text import listing

MOST_SEEKS = 5


def players_needed(rulebook: Rulebook, terms: Terms) -> int:
    least, most = rulebook.info.seats
    return terms.conditions.players or min(max(least, 2), most)


@dataclass
class Seeking:
    matches: Matches
    presence: Presence
    lobbies: Lobbies
    seats: Seats

    @property
    def _seeks(self) -> Seeks:
        return Seeks(self.matches.store)

    def _stage_of(self, seek: Seek) -> str:
        """Return `waiting`, `called` or `over`."""
        match = self.matches.store.match(seek.lobby) if seek.lobby else None
        if match and match.stage == "lobby":
            return "called"
        is_used = seek.lobby and (match is None or match.has_started)
        return "over" if is_used or seek.expires_at <= self.matches.time.wall() else "waiting"

    def waiting_in(self, room: Address) -> list[Seek]:
        rooms, games = self.matches.settings.linked(room), self.matches.games
        here = (seek for seek in self._seeks.all() if seek.room in rooms and seek.game in games)
        return [seek for seek in here if self._stage_of(seek) == "waiting"]

    def add(self, seek: Seek) -> bool:
        """Keep a seek, in place of any for the same thing. Return whether it has been called."""
        check_reachable(self.matches.games[seek.game], seek.person)
        own = [each for each in self._seeks.of(seek.person) if self._stage_of(each) != "over"]
        rooms = self.matches.settings.linked(seek.room)
        same = [each for each in own if each.room in rooms and each.wants_the_same_as(seek)]
        for each in (each for each in same if self._stage_of(each) == "called"):
            raise Refusal(f"You have been called to match {each.lobby}: !accept or !decline.")
        if len(own) - len(same) >= MOST_SEEKS:
            raise Refusal(f"You have your limit of {MOST_SEEKS} seeks. !unseek withdraws them.")
        self._seeks.keep(seek.person, [*(each for each in own if each not in same), seek])
        return self._call_up(seek, is_asking=True)

    def withdraw(self, person: Person, is_meant: Callable[[Seek], bool]) -> list[Seek]:
        own = [each for each in self._seeks.of(person) if self._stage_of(each) != "over"]
        self._seeks.keep(person, [each for each in own if not is_meant(each)])
        return list(filter(is_meant, own))

    def call_off(self, withdrawn: Iterable[Seek]) -> None:
        """Close the lobbies that were waiting for these seeks."""
        for seek in withdrawn:
            if seek.lobby and self._stage_of(seek) == "called":
                self.lobbies.play.cancel(self.matches.load(seek.lobby))

    def note_closed(self, lobby: Match) -> None:
        """End the seeks of those for whom a lobby did not start, and look again for the others."""
        speaker = self.matches.replies.answering
        called = [player.person for player in lobby.lobby.invited]
        closers = [person for person in called if speaker and person.key == speaker.person.key]
        for person in closers or [player.person for player in lobby.awaited()]:
            self.withdraw(person, lambda seek: seek.lobby == lobby.id)
        self.look_again(lobby.room)

    def look_again(self, room: Address) -> None:
        """Call any seekers who are now enough, as when one has come back or a lobby has closed."""
        for seek in self.waiting_in(room):
            with suppress(Refusal):  # The room is full of matches, or a set has gone.
                if seek in self.waiting_in(room):
                    self._call_up(seek, is_asking=False)

    def look_again_for(self, person: Person) -> None:
        for room in {seek.room for seek in self._seeks.of(person)}:
            self.look_again(room)

    def _call_up(self, seek: Seek, *, is_asking: bool) -> bool:
        """Open a lobby for a seek and the oldest like it, if enough of their people are here.

        Only someone who `is_asking` just now is seated without being asked.
        """
        rulebook, is_at = self.matches.games[seek.game], self.presence.is_at
        alike = (each for each in self.waiting_in(seek.room) if each.wants_the_same_as(seek))
        others = [s for s in alike if s.person.key != seek.person.key and is_at(s.room, s.person)]
        needed = players_needed(rulebook, seek.terms)
        if len(others) + 1 < needed or not (is_asking or is_at(seek.room, seek.person)):
            return False
        called, line_up = [*others[: needed - 1], seek], list[Player]()
        terms = with_todays_cards(rulebook, seek.terms, self.matches.sets.pool_for)
        live = self.lobbies.open(seek.room, rulebook, terms, None)
        for person in (each.person for each in called):
            line_up.append(Player(person, distinct_name(person.name, (p.name for p in line_up))))
        invite(live.match, line_up)
        live.match.lobby.is_challenge = True
        if is_asking:
            self.seats.seat_person(live, seek.person)
        for each in called:
            own = self._seeks.of(each.person)
            self._seeks.keep(
                each.person, [replace(s, lobby=live.match.id) if s == each else s for s in own]
            )
        names = listing((player.name for player in line_up), most=8)
        self.lobbies.wait_for_players(live, f"{live.title} is for {names}, who sought one.")
        return True
