"""Small things that are kept for one person, such as their decks and their settings."""

from typing import NamedTuple, TypeVar

from referee.core.storage.store import Store, person_scope
from referee.core.values.messages import Person

T = TypeVar("T")


class Notes(NamedTuple):
    store: Store
    person: Person

    def get(self, key: str, kind: type[T]) -> T | None:
        return self.store.recall(person_scope(self.person), key, kind)

    def put(self, key: str, value: object) -> None:
        """Keep a value, or with `None` forget it."""
        self.store.remember(person_scope(self.person), key, value)
