"""A set of cards, indexed for the questions that the rules ask on every move."""

from collections import defaultdict
from functools import lru_cache
from typing import TypeVar

from referee import Cards, Deck
from smite2.card_types import GameCard, Location, Playable, Structure, UnitCard
from smite2.effects import Aimed, Aura, Empower, Price, Trigger, Triggered
from smite2.state import Unit

AnyEffect = TypeVar("AnyEffect")


class Pool:
    def __init__(self, cards: Cards) -> None:
        self.cards = cards.of(GameCard)
        self.units = cards.of(UnitCard)
        self.locations = cards.of(Location)
        self.decks = cards.of(Deck)
        self.by_hand = cards.by_hand
        self.playable = {card.name: card for card in cards if isinstance(card, Playable)}
        self.structures = sorted(cards.of(Structure).values(), key=lambda card: card.place)
        self.texts = {
            name: f"{card.text()} {card.reminder()}".strip() for name, card in self.playable.items()
        }

        self.auras = self._having(Aura)
        self.has_keyword_auras = any(a.keywords for each in self.auras.values() for a in each)
        self.prices = self._having(Price)
        self.empowerments = self._having(Empower)
        self.triggered: dict[Trigger, dict[str, list[Triggered]]] = defaultdict(dict)
        for name, effects in self._having(Triggered).items():
            for effect in effects:
                self.triggered[effect.when].setdefault(name, []).append(effect)
        # A card's chosen effects all share one target, so any of them can speak for the rest.
        self.choices = {
            name: effect
            for name, effects in self._having(Aimed).items()
            for effect in effects
            if effect.is_chosen
        }
        self._labels = {
            name: {label.casefold() for label in card.labels()} for name, card in self.cards.items()
        }
        for name in self.units:
            self._labels[name].add("unit")

    def fits(self, card: str, only: str) -> bool:
        """Return whether the card is of the kind, class or tribe `only`, or `only` is empty."""
        return not only or only.casefold() in self._labels[card]

    def fitting(self, units: list[Unit], only: str) -> list[Unit]:
        return [unit for unit in units if not only or self.fits(unit.card, only)]

    def _having(self, kind: type[AnyEffect]) -> dict[str, list[AnyEffect]]:
        found: dict[str, list[AnyEffect]] = {}
        for name, card in self.cards.items():
            for effect in card.effects:
                if isinstance(effect, kind):
                    found.setdefault(name, []).append(effect)
        return found


pool_of = lru_cache(maxsize=32)(Pool)
