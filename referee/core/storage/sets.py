"""Players' own sets of cards, each of which is one of its owner's notes."""

from collections.abc import Iterable
from typing import NamedTuple

from referee.core.contract.card_english import CardData
from referee.core.storage.store import Notes, Store
from referee.core.values.messages import Person
from referee.core.values.records import Record
from referee.core.values.text import key

_NOTE = "card set "


class CardSet(Record):
    """A set holds its cards as they were understood, so no later reader of English changes them."""

    name: str
    game: str
    owner: Person
    cards: list[list[CardData]] = []
    """The cards that were read, each followed by any that it brings, such as tokens."""

    def names(self) -> list[str]:
        return [own["name"] for own, *_ in self.cards]

    def without(self, names: Iterable[str]) -> "CardSet":
        gone = set(map(key, names))
        cards = [group for group in self.cards if key(group[0]["name"]) not in gone]
        return CardSet(self.name, self.game, self.owner, cards)


class Sets(NamedTuple):
    store: Store

    def all(self) -> list[CardSet]:
        return sorted(self.store.recall_by_prefix(_NOTE, CardSet), key=lambda each: key(each.name))

    def find(self, name: str) -> CardSet | None:
        return next(iter(self.store.recall_of_everyone(_NOTE + key(name), CardSet).values()), None)

    def save(self, cards: CardSet) -> None:
        Notes(self.store, cards.owner).put(_NOTE + key(cards.name), cards)

    def delete(self, cards: CardSet) -> None:
        Notes(self.store, cards.owner).put(_NOTE + key(cards.name), None)
