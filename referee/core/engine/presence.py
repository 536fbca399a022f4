"""Who is in a room, as the transports see it, and who has spoken lately."""

import math
from collections.abc import Callable, Iterable, Sequence

from referee.core.match.record import Match, Player
from referee.core.match.settings import Settings
from referee.core.values.messages import Address, Person
from referee.core.values.person_names import PersonNames, person_names
from referee.core.values.records import Seat

_MOST_REMEMBERED = 5000


class Presence:
    """Asks the transports about people.

    `is_in` and `name_of` are given a room and a person's id. `people_in` is given a room and the
    name that is looked for, and may give others too.
    """

    def __init__(
        self,
        settings: Settings,
        is_in: Callable[[Address, str], bool],
        people_in: Callable[[Address, str], Iterable[Person]],
        name_of: Callable[[Address, str], str | None],
    ) -> None:
        self._settings = settings
        self._is_in = is_in
        self._people_in = people_in
        self._name_of = name_of
        self._speakers: dict[str, tuple[Person, Address, float]] = {}
        """Where and when each last spoke, the earliest first."""
        self.out_of_reach: set[Address] = set()
        """People whose private messages wait for something that only they can do."""

    def heard_from(self, person: Person, where: Address, now: float) -> float:
        """Gives how long they had been silent."""
        _, _, before = self._speakers.pop(person.key, (person, where, -math.inf))
        self._speakers[person.key] = person, where, now
        if len(self._speakers) > _MOST_REMEMBERED:
            del self._speakers[next(iter(self._speakers))]
        return now - before

    def spoke_at(self, person: Person) -> float:
        return self._speakers[person.key][2] if person.key in self._speakers else -math.inf

    def called(self, name: str, room: Address, *, must_be_exact: bool) -> list[Person]:
        """Return those who have that name in the room, or in one that is linked to it.

        Someone behind a bridge is known only from having spoken.
        """
        rooms = self._settings.linked(room)
        speakers = [
            person
            for person, where, _ in self._speakers.values()
            if where in rooms and self._is_in(where, person.id)
        ]
        listed = [person for each in rooms for person in self._people_in(each, name)]
        people = list({person.key: person for person in (*speakers, *listed)}.values())
        names = PersonNames([person.name for person in people])
        return [people[at] for at in (names.exactly if must_be_exact else names.nearly)(name)]

    def names_in(self, match: Match) -> PersonNames:
        return self.names_of(match.players, match.room)

    def names_of(self, players: Sequence[Player], table: Address) -> PersonNames:
        """Return the players' names, together with the nicks that they have now."""
        nicks = tuple(self._nick_of(player, table) for player in players)
        return person_names(tuple(player.name for player in players), nicks)

    def seat_named(self, match: Match, name: str, *, must_be_exact: bool) -> Seat:
        """Return the seat that a command names, or raise `Refusal`."""
        return self.names_in(match).one(name, f"match {match.id}", must_be_exact=must_be_exact)

    def _nick_of(self, player: Player, table: Address) -> str:
        person = player.person
        for room in self._settings.linked(table):
            if room.network == person.network and (nick := self._name_of(room, person.id)):
                return nick
        latest, _, _ = self._speakers.get(person.key, (person, table, 0))
        return latest.name

    def is_at(self, table: Address, person: Person) -> bool:
        """Whether the person is in that room, or in one that is linked to it."""
        rooms = (r for r in self._settings.linked(table) if r.network == person.network)
        return any(self._is_in(room, person.id) for room in rooms if not room.private)

    def is_gone(self, match: Match, player: Player) -> bool:
        if player.vacant or not player.is_human or match.room.private:
            return player.vacant
        return not self.is_at(match.room, player.person)
