"""A state read together with its cards and teams: who is where, and what their stats come to."""

from collections.abc import Iterable, Iterator, Sequence

from referee import Seat, Table
from sccg.card_types import Action, Character, Form, Super
from sccg.pool import pool_of
from sccg.state import Fighter, FighterId, Options, State
from sccg.traits import Traits, traits_of


class Board:
    def __init__(self, state: State, table: Table[Options]) -> None:
        self.state = state
        self.table = table
        self.pool = pool_of(table.cards)

    def fighter(self, seat: Seat, character: str) -> Fighter:
        for fighter in self.state.players[seat].field:
            if fighter.character == character:
                return fighter
        raise KeyError(character)

    def newcomer(self, seat: Seat, name: str) -> Fighter:
        card = self.pool.characters[name]
        return Fighter(seat, name, name, card.hp, card.mp, card.sp, lowest_hp=card.hp)

    def find(self, wanted: FighterId) -> Fighter | None:
        """Return the fighter, or None if it has been replaced or its owner has resigned."""
        return next((f for f in self.state.players[wanted[0]].field if f.id == wanted), None)

    def everyone(self) -> list[Fighter]:
        return [fighter for player in self.state.players for fighter in player.field]

    def allies(self, seat: Seat) -> list[Fighter]:
        """Return the fighters on the seat's side, living or dead, its own among them."""
        sides = self.table.sides
        side, found = sides[seat], []
        for other, player in enumerate(self.state.players):
            if sides[other] == side:
                found += player.field
        return found

    def enemies(self, seat: Seat) -> list[Fighter]:
        sides = self.table.sides
        side, found = sides[seat], []
        for other, player in enumerate(self.state.players):
            if sides[other] != side:
                found += player.field
        return found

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
        """Return the user's power, the chaotic spell or the standard item of this name."""
        pool = self.pool
        return pool.powers[user.name].get(name) or pool.spells.get(name) or pool.items[name]

    def spent_spells(self, caster: Fighter) -> list[str]:
        """Return the live list of spells already cast: the player's or caster's, by the options."""
        if self.table.options.chaotic == "player":
            return self.state.players[caster.seat].used
        return caster.spells_cast

    def with_traits(self, side: Sequence[Fighter]) -> Iterator[tuple[Fighter, Traits]]:
        """Pair each fighter with its traits. `side` must be all the fighters of one side."""
        line_up = tuple([(f.name, f.character, f.hp > 0, tuple(f.equipment)) for f in side])
        return zip(side, traits_of(self.table.cards, line_up), strict=True)

    def traits(self, fighter: Fighter) -> Traits:
        for ally, traits in self.with_traits(self.allies(fighter.seat)):
            if ally is fighter:
                return traits
        raise KeyError(fighter.name)

    def max_hp(self, fighter: Fighter) -> int:
        return self.card(fighter).hp + fighter.bonus_hp

    def ap(self, fighter: Fighter) -> int:
        return max(0, self.traits(fighter).ap + fighter.ap_change)

    def slots_used(self, fighter: Fighter) -> int:
        return sum(self.pool.equipment[name].slots for name in fighter.equipment)

    def health(self, fighter: Fighter) -> str:
        return f"HP {fighter.hp}/{self.max_hp(fighter)}"

    def title(self, fighter: Fighter, among: Iterable[Fighter] | None = None) -> str:
        """Return the name, as `Bob's Sonic` if another in `among` (default: everyone) shares it."""
        for other in self.everyone() if among is None else among:
            if other.name == fighter.name and other is not fighter:
                return f"{self.table.names[fighter.seat]}'s {fighter.name}"
        return fighter.name

    def target_title(self, user: Fighter, target: Fighter) -> str:
        """Return the target's name, with its owner if the user or a target's ally shares it."""
        if target is user:
            return user.name
        side = self.allies(user.seat) if self.are_allies(user, target) else self.enemies(user.seat)
        return self.title(target, [user, *side])
