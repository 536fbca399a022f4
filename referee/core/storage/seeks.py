"""People's standing wishes for a match, which are among their own notes."""

from typing import NamedTuple

from referee.core.match.terms import Terms
from referee.core.storage.store import Notes, Store
from referee.core.values.messages import Address, Person
from referee.core.values.records import Record

_NOTE = "seeks"


class Seek(Record):
    person: Person
    room: Address
    game: str
    terms: Terms
    made_at: float
    expires_at: float
    lobby: int | None = None
    """The match that it was last called to."""

    def wants_the_same_as(self, other: "Seek") -> bool:
        """Return whether two seeks are for one match. Both would get the cards of that day."""
        ours, theirs = (
            (s.game, s.terms.options, s.terms.time, s.terms.conditions) for s in (self, other)
        )
        return ours == theirs


class Seeks(NamedTuple):
    store: Store

    def all(self) -> list[Seek]:
        """Return everyone's, the oldest first, even those that have run out."""
        everyones = self.store.recall_of_everyone(_NOTE, list[Seek]).values()
        return sorted((seek for own in everyones for seek in own), key=lambda seek: seek.made_at)

    def of(self, person: Person) -> list[Seek]:
        return Notes(self.store, person).get(_NOTE, list[Seek]) or []

    def keep(self, person: Person, seeks: list[Seek]) -> None:
        Notes(self.store, person).put(_NOTE, seeks or None)
