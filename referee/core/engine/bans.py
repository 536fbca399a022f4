"""People whom an operator has told the referee not to hear."""

from collections.abc import Callable

from referee.core.storage.store import Store
from referee.core.values.messages import Incoming
from referee.core.values.people import Who
from referee.core.values.records import Record

_NOTE = ("referee", "bans")


class Ban(Record):
    who: Who
    typed: str
    """How the operator named them."""
    until: float | None

    def covers(self, network: str, *ids: str) -> bool:
        return any(self.who.fits(network, id) for id in ids)


class Bans:
    def __init__(self, store: Store, wall: Callable[[], float]) -> None:
        self._store = store
        self._wall = wall
        self._known: list[Ban] | None = None

    def in_force(self) -> list[Ban]:
        if self._known is None:
            self._known = self._store.recall(*_NOTE, list[Ban]) or []
        return [ban for ban in self._known if ban.until is None or ban.until > self._wall()]

    def replace(self, bans: list[Ban]) -> None:
        """Store these bans in place of all others. They are read again once that is committed."""
        self._store.remember(*_NOTE, bans or None)
        self._known = None

    def cover(self, incoming: Incoming) -> bool:
        """Return whether a message's writer is banned. An operator never is."""
        person = incoming.person
        bans = () if incoming.operator else self.in_force()
        return any(ban.covers(person.network, person.id, *incoming.also_known_as) for ban in bans)
