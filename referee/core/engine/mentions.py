"""Whom a message should notify: those who must act, and may not be watching."""

from collections.abc import Callable, Iterable

from referee.core.engine.presence import Presence
from referee.core.match.record import Match
from referee.core.storage.store import Store, person_scope
from referee.core.values.messages import Person
from referee.core.values.records import Seat

NOTE = "notify"
QUIET = 60
"""Seconds without a word, after which a player may have looked away."""


class Mentions:
    def __init__(self, store: Store, presence: Presence, wall: Callable[[], float]) -> None:
        self._store = store
        self._presence = presence
        self._wall = wall

    def of(self, match: Match, seats: Iterable[Seat], *, if_quiet: bool = False) -> list[Person]:
        people = (match.players[seat].person for seat in seats if seat in match.humans())
        return self.wanting(people, if_quiet=if_quiet and not match.has_hidden_prompts)

    def wanting(self, people: Iterable[Person], *, if_quiet: bool = False) -> list[Person]:
        return [person for person in people if person.reachable and self._wants(person, if_quiet)]

    def _wants(self, person: Person, if_quiet: bool) -> bool:
        choice = self._store.recall(person_scope(person), NOTE, str) or "auto"
        is_watching = self._presence.spoke_at(person) > self._wall() - QUIET
        return choice == "on" or (choice == "auto" and not (if_quiet and is_watching))
