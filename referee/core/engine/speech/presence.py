"""Who is in a room, what they are called, who has spoken lately, and so whom to mention."""

import math
from collections.abc import Callable, Iterable, Sequence

from referee.core.match.disclosure import may_treat_players_apart
from referee.core.match.record import Match, Player
from referee.core.match.settings import Settings
from referee.core.storage.store import Notes, Store
from referee.core.values.messages import Address, Person
from referee.core.values.person_names import PersonNames, person_names
from referee.core.values.records import Seat

NOTIFY_NOTE = "notify"
_QUIET = 60
"""Seconds without a word, after which a player may have looked away."""
_MOST_REMEMBERED = 5000


class Rooms:
    """What the transports know of their rooms. These answers suit a host that knows nothing."""

    def is_present(self, room: Address, person: str) -> bool:
        return True

    def people(self, room: Address, name: str) -> Iterable[Person]:
        """Return those in the room who may have this name. It may give others too."""
        return ()

    def name_of(self, room: Address, person: str) -> str | None:
        return None


class Presence:
    def __init__(
        self, store: Store, settings: Settings, rooms: Rooms, wall: Callable[[], float]
    ) -> None:
        self._store = store
        self._settings = settings
        self._rooms = rooms
        self._wall = wall
        self._speakers: dict[str, tuple[Person, Address, float]] = {}
        """Where and when each person last spoke, the earliest first."""
        self.out_of_reach: set[Address] = set()
        """The people whose private messages wait for something that only they can do."""

    def heard_from(self, person: Person, where: Address) -> float:
        """Note that a person has spoken, and return how long they had been silent."""
        now = self._wall()
        _, _, before = self._speakers.pop(person.key, (person, where, -math.inf))
        self._speakers[person.key] = person, where, now
        if len(self._speakers) > _MOST_REMEMBERED:
            del self._speakers[next(iter(self._speakers))]
        return now - before

    def to_mention_in(
        self, match: Match, seats: Iterable[Seat], *, if_quiet: bool = False
    ) -> list[Person]:
        people = (match.players[seat].person for seat in seats if seat in match.humans())
        return self.to_mention(people, if_quiet=if_quiet and may_treat_players_apart(match))

    def to_mention(self, people: Iterable[Person], *, if_quiet: bool = False) -> list[Person]:
        """Return who wants notifying. `if_quiet` omits recent speakers whose setting is `auto`."""
        wanting = []
        for person in people:
            choice = Notes(self._store, person).get(NOTIFY_NOTE, str) or "auto"
            spoke_at = self._speakers[person.key][2] if person.key in self._speakers else -math.inf
            is_watching = if_quiet and spoke_at > self._wall() - _QUIET
            if person.reachable and (choice == "on" or (choice == "auto" and not is_watching)):
                wanting.append(person)
        return wanting

    def called(self, name: str, room: Address, *, must_be_exact: bool) -> list[Person]:
        """Return those who have that name in the room, or in one that is linked to it.

        Someone behind a bridge is known only from having spoken.
        """
        rooms = self._settings.linked(room)
        speakers = [
            person
            for person, where, _ in self._speakers.values()
            if where in rooms and self._rooms.is_present(where, person.id)
        ]
        listed = [person for each in rooms for person in self._rooms.people(each, name)]
        people = list({person.key: person for person in (*speakers, *listed)}.values())
        names = PersonNames([person.name for person in people])
        return [people[at] for at in (names.exactly if must_be_exact else names.nearly)(name)]

    def names_in(self, match: Match) -> PersonNames:
        return self.names_of(match.players, match.room)

    def names_of(self, players: Sequence[Player], table: Address) -> PersonNames:
        """Return an index for finding players by their name in the match or their current nick."""
        nicks = tuple(self._nick_of(player, table) for player in players)
        return person_names(tuple(player.name for player in players), nicks)

    def seat_named(self, match: Match, name: str, *, must_be_exact: bool) -> Seat:
        """Return the seat of the player with this name, or raise `Refusal`."""
        return self.names_in(match).one(name, f"match {match.id}", must_be_exact=must_be_exact)

    def _nick_of(self, player: Player, table: Address) -> str:
        person = player.person
        for room in self._settings.linked(table):
            if room.network == person.network and (nick := self._rooms.name_of(room, person.id)):
                return nick
        latest, _, _ = self._speakers.get(person.key, (person, table, 0))
        return latest.name

    def is_at(self, table: Address, person: Person) -> bool:
        """Return whether the person is in that room, or in one that is linked to it."""
        rooms = (r for r in self._settings.linked(table) if r.network == person.network)
        return any(self._rooms.is_present(room, person.id) for room in rooms if not room.private)

    def is_gone(self, match: Match, player: Player) -> bool:
        if player.vacant or not player.is_human or match.room.private:
            return player.vacant
        return not self.is_at(match.room, player.person)
