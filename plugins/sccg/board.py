"""A state read together with its cards and teams: who is where, and what their stats come to."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from referee import Cards, Seat, Table
from sccg.kinds import Action, Character, Equipment, Form, Item, Power, Spell, Super
from sccg.passives import Bonus, Passive
from sccg.state import Fighter, FighterId, Options, State
from sccg.terms import Restriction

Aura = tuple[Fighter, str, Passive]
"""A passive that reaches allies, with who has it and from which card."""


class Pool:
    """One set of cards, by kind and name."""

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


pool_of = lru_cache(maxsize=16)(Pool)


class Board:
    __slots__ = ("pool", "state", "table")

    def __init__(self, state: State, table: Table[Options]) -> None:
        self.state = state
        self.table = table
        self.pool = pool_of(table.cards)

    def fighter(self, seat: Seat, character: str) -> Fighter:
        for fighter in self.state.players[seat].field:
            if fighter.character == character:
                return fighter
        raise KeyError(character)

    def find(self, wanted: FighterId) -> Fighter | None:
        """The fighter, unless it has been replaced or its owner has resigned."""
        return next((f for f in self.state.players[wanted[0]].field if f.id == wanted), None)

    def everyone(self) -> list[Fighter]:
        return [fighter for player in self.state.players for fighter in player.field]

    def allies(self, seat: Seat) -> list[Fighter]:
        """The fighters on the seat's side, living or dead, its own among them."""
        sides = self.table.sides
        side = sides[seat]
        return [f for player in self.state.players for f in player.field if sides[f.seat] == side]

    def enemies(self, seat: Seat) -> list[Fighter]:
        sides = self.table.sides
        side = sides[seat]
        return [f for player in self.state.players for f in player.field if sides[f.seat] != side]

    def are_allies(self, one: Fighter, other: Fighter) -> bool:
        return self.table.sides[one.seat] == self.table.sides[other.seat]

    def has_ally(self, fighter: Fighter, name: str) -> bool:
        return any(
            ally.hp and ally is not fighter and name in (ally.name, ally.character)
            for ally in self.allies(fighter.seat)
        )

    def card(self, fighter: Fighter) -> Form:
        return self.pool.forms[fighter.name]

    def super_of(self, fighter: Fighter) -> Super | None:
        card = self.card(fighter)
        return self.pool.supers[card.super] if isinstance(card, Character) and card.super else None

    def action(self, user: Fighter, name: str) -> Action:
        """One of the user's powers, a chaotic spell or a standard item."""
        pool = self.pool
        return pool.powers[user.name].get(name) or pool.spells.get(name) or pool.items[name]

    def spent_spells(self, caster: Fighter) -> list[str]:
        """The list that a chaotic spell joins when it is cast, and may not be in already."""
        if self.table.options.chaotic == "player":
            return self.state.players[caster.seat].used
        return caster.spells_cast

    def fits(self, fighter: Fighter, restriction: Restriction | None) -> bool:
        if restriction is None:
            return True
        card = self.card(fighter)
        return (
            restriction.name in (None, fighter.name, fighter.character)
            and restriction.alliance in (None, card.alliance)
            and restriction.class_ in (None, card.class_)
            and restriction.element in (None, *(power.element for power in card.powers))
        )

    def auras(self, seat: Seat) -> list[Aura]:
        """What the living on the seat's side give to their allies."""
        return [
            (ally, card.name, passive)
            for ally in self.allies(seat)
            if ally.hp
            for card in self._cards_on(ally)
            for passive in card.passives
            if passive.to == "allies"
        ]

    def passives(self, fighter: Fighter, auras: Iterable[Aura] | None = None) -> list[Passive]:
        """All that works on the fighter now. `auras` saves finding its side's over again."""
        found = [
            passive
            for card in self._cards_on(fighter)
            for passive in card.passives
            if passive.to == "self" and self._holds(passive, fighter, fighter)
        ]
        received = []
        for holder, source, passive in self.auras(fighter.seat) if auras is None else auras:
            is_copy = (source, passive) in received
            if holder is not fighter and not is_copy and self._holds(passive, holder, fighter):
                received.append((source, passive))
                found.append(passive)
        return found

    def _cards_on(self, fighter: Fighter) -> list[Form | Equipment]:
        pool = self.pool
        return [pool.forms[fighter.name], *map(pool.equipment.__getitem__, fighter.equipment)]

    def _holds(self, passive: Passive, holder: Fighter, receiver: Fighter) -> bool:
        return self.fits(receiver, passive.only) and (
            passive.while_ally is None or self.has_ally(holder, passive.while_ally)
        )

    def max_hp(self, fighter: Fighter) -> int:
        return self.card(fighter).hp + fighter.bonus_hp

    def ap(self, fighter: Fighter, passives: Iterable[Passive] | None = None) -> int:
        ap = self.card(fighter).ap + fighter.ap_change
        for passive in self.passives(fighter) if passives is None else passives:
            if isinstance(passive, Bonus):
                ap += passive.ap
        return max(0, ap)

    def slots_used(self, fighter: Fighter) -> int:
        return sum(self.pool.equipment[name].slots for name in fighter.equipment)

    def health(self, fighter: Fighter) -> str:
        return f"HP {fighter.hp}/{self.max_hp(fighter)}"

    def title(self, fighter: Fighter, among: Iterable[Fighter] | None = None) -> str:
        """The fighter's name, with its owner if it has a namesake: by default, anywhere."""
        for other in self.everyone() if among is None else among:
            if other.name == fighter.name and other is not fighter:
                return f"{self.table.names[fighter.seat]}'s {fighter.name}"
        return fighter.name

    def target_title(self, user: Fighter, target: Fighter) -> str:
        """As `title`, but an attack can only mean an enemy, and help only an ally."""
        if target is user:
            return user.name
        friendly = self.are_allies(user, target)
        return self.title(target, self.allies(user.seat) if friendly else self.enemies(user.seat))
