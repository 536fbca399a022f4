"""A set of cards, indexed for the questions that the rules ask on every move."""

from collections.abc import Mapping
from functools import lru_cache

from referee import Cards
from sccg.card_types import Character, Equipment, Form, Item, Power, Spell, Super
from sccg.passives import Bonus


class Pool:
    def __init__(self, cards: Cards) -> None:
        self.forms = cards.of(Form)
        self.characters = cards.of(Character)
        self.supers = cards.of(Super)
        self.items = cards.of(Item)
        self.spells = cards.of(Spell)
        self.equipment = cards.of(Equipment)
        self.powers: Mapping[str, Mapping[str, Power]] = {
            name: {power.name: power for power in form.powers} for name, form in self.forms.items()
        }
        self.equipment_giving_hp = {
            name
            for name, card in self.equipment.items()
            if any(isinstance(passive, Bonus) and passive.hp for passive in card.passives)
        }
        self.aliases = {name: form.aliases for name, form in self.forms.items()}
        for name, character in self.characters.items():
            if character.super:  # It still answers to the name of its character.
                self.aliases[character.super] = (name, *self.aliases[character.super])


pool_of = lru_cache(maxsize=16)(Pool)
