"""Whether a player is still in the room, as the transports see it."""

from collections.abc import Callable

from referee.core.match.record import Match, Player
from referee.core.match.settings import Settings
from referee.core.values.messages import Address, Person


class Presence:
    """`is_in` is given a room and a person's id."""

    def __init__(self, settings: Settings, is_in: Callable[[Address, str], bool]) -> None:
        self._settings = settings
        self._is_in = is_in
        self.out_of_reach: set[Address] = set()
        """People whose private messages wait for something that only they can do."""

    def can_watch(self, match: Match, person: Person) -> bool:
        """Whether the person is in the match's room, or in one that is linked to it."""
        rooms = (r for r in self._settings.linked(match.room) if r.network == person.network)
        return any(self._is_in(room, person.id) for room in rooms if not room.private)

    def is_gone(self, match: Match, player: Player) -> bool:
        if player.vacant or not player.is_human or match.room.private:
            return player.vacant
        return not self.can_watch(match, player.person)
