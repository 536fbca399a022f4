"""Who is in a room, as the transports see it, and who has spoken lately."""

import math
from collections.abc import Callable, Iterable

from referee.core.match.record import Match, Player
from referee.core.match.settings import Settings
from referee.core.values.messages import Address, Person
from referee.core.values.text import key

_MOST_REMEMBERED = 5000


class Presence:
    """`is_in` is given a room and a person's id. `people_in` is given a room and the name that
    is looked for, and may give others too."""

    def __init__(
        self,
        settings: Settings,
        is_in: Callable[[Address, str], bool],
        people_in: Callable[[Address, str], Iterable[Person]],
    ) -> None:
        self._settings = settings
        self._is_in = is_in
        self._people_in = people_in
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

    def called(self, name: str, room: Address) -> list[Person]:
        """Those of that name in the room or one linked to it. Someone behind a bridge is known
        only from having spoken."""
        rooms = self._settings.linked(room)
        people = [person for each in rooms for person in self._people_in(each, name)]
        speakers = (
            s for s in self._speakers.values() if s[1] in rooms and key(s[0].name) == key(name)
        )
        people += [person for person, where, _ in speakers if self._is_in(where, person.id)]
        named = list({p.key: p for p in people if key(p.name) == key(name) != ""}.values())
        return [person for person in named if person.name == name] or named

    def is_at(self, table: Address, person: Person) -> bool:
        """Whether the person is in that room, or in one that is linked to it."""
        rooms = (r for r in self._settings.linked(table) if r.network == person.network)
        return any(self._is_in(room, person.id) for room in rooms if not room.private)

    def is_gone(self, match: Match, player: Player) -> bool:
        if player.vacant or not player.is_human or match.room.private:
            return player.vacant
        return not self.is_at(match.room, player.person)
