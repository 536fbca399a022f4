"""The kinds of card, and the rules text that each makes from its own data."""

from typing import Literal

import msgspec

from referee import Card, CardName, Cards, Record, listing, plural
from sccg.categories import (
    Alliance,
    Amount,
    Class,
    Element,
    Positive,
    PositiveCount,
    Restriction,
    amounts,
)
from sccg.effects import Damage, Effect
from sccg.passives import Passive

Target = Literal["enemy", "all-enemies", "self", "own", "ally", "all-allies", "dead-ally", "anyone"]

_TARGETS: dict[Target, str] = {
    "enemy": "one enemy",
    "all-enemies": "all enemies",
    "self": "its user",
    "own": "one of your characters",
    "ally": "one ally",
    "all-allies": "all allies",
    "dead-ally": "one dead ally",
}


class Action(Card, kw_only=True):
    """The base of powers, standard items and chaotic spells."""

    target: Target
    effects: tuple[Effect, ...] = ()
    element: Element | Literal["defensive"] | None = None
    item_points: Amount = 0
    mp: Amount = 0
    sp: Amount = 0
    recoil: Amount = 0
    boostable: bool = False
    charging: bool = False
    user_must_be: Restriction | None = None
    target_must_be: Restriction | None = None

    @property
    def is_attack(self) -> bool:
        return self.target in ("enemy", "all-enemies")

    @property
    def is_area(self) -> bool:
        return self.target in ("all-enemies", "all-allies")

    @property
    def damage(self) -> Damage | None:
        for effect in self.effects:
            if isinstance(effect, Damage):
                return effect
        return None

    def price(self) -> str:
        points = plural(self.item_points, "item point") if self.item_points else ""
        return listing(filter(None, [points, amounts(MP=self.mp), amounts(SP=self.sp)]))

    def rules_text(self) -> str:
        """Return a text such as `(fire, 6 MP) on one enemy: 18 damage, boostable`."""
        element = "Defensive" if self.element == "defensive" else self.element
        heading = ", ".join(filter(None, [element, self.price() or "free"]))
        clauses = (
            *(effect.rules_text() for effect in self.effects),
            self.boostable and "boostable",
            self.charging and "charges until your next turn",
            self.recoil and f"the user loses {self.recoil} HP",
            self.user_must_be and f"only for {self.user_must_be.describe()}",
            self.target_must_be and f"only on {self.target_must_be.describe()}",
        )
        text = ", ".join(clause for clause in clauses if clause)
        if self.target == "anyone":
            return f"({heading}): {text}" if text else f"({heading})"
        return f"({heading}) on {_TARGETS[self.target]}: {text or 'no automatic effect'}"


class Power(Action, kw_only=True):
    """An action on a character's own card. `points` overrides the point budget's formula."""

    points: Amount | None = None

    def rules_text(self) -> str:
        return f"{super().rules_text()}. {self.reminder()}".rstrip(". ")


class Item(Action, kw_only=True):
    item_points: Amount = 1

    def describe(self, cards: Cards) -> str:
        return f"Standard item {self.rules_text()}."


class Spell(Action, kw_only=True):
    item_points: Amount = 1

    def describe(self, cards: Cards) -> str:
        return f"Chaotic spell {self.rules_text()}."


BASIC_ATTACK = Action(
    name="A basic attack", target="enemy", effects=(Damage(ap_percent=100),), boostable=True
)


class Equipment(Card, kw_only=True):
    slots: PositiveCount = 1
    passives: tuple[Passive, ...] = ()
    user_must_be: Restriction | None = None

    def rules_text(self) -> str:
        return ", ".join(passive.describe() for passive in self.passives) or "no effect of its own"

    def describe(self, cards: Cards) -> str:
        limit = f", only for {self.user_must_be.describe()}" if self.user_must_be else ""
        text = f"Equipment ({plural(self.slots, 'slot')}): {self.rules_text()}{limit}."
        supers = cards.of(Super).values()
        unlocked = [form.name for form in supers if form.requires.equipment == self.name]
        return f"{text} Needed for {listing(unlocked)}." if unlocked else text


class Form(Card, kw_only=True):
    """A card that stands on the field: a character, or its Super."""

    alliance: Alliance
    class_: Class = msgspec.field(name="class")
    hp: Positive
    mp: Amount
    ap: Amount
    sp: Positive
    eq: PositiveCount
    powers: tuple[Power, ...] = ()
    passives: tuple[Passive, ...] = ()

    @property
    def has_text_by_hand(self) -> bool:
        return any(card.by_hand for card in (self, *self.powers))

    def fits(self, restriction: Restriction | None, character: str) -> bool:
        """Return whether this card, picked as `character`, meets the restriction.

        A Super answers to the name of the character that it came from, as well as to its own.
        """
        return restriction is None or (
            restriction.name in (None, self.name, character)
            and restriction.alliance in (None, self.alliance)
            and restriction.class_ in (None, self.class_)
            and restriction.element in [None, *[power.element for power in self.powers]]
        )

    def rules_text(self) -> str:
        sentences = [
            f"{self.alliance}, {self.class_} class",
            f"HP {self.hp} MP {self.mp} AP {self.ap} SP {self.sp} EQ {self.eq}",
            *(f"{power.name} {power.rules_text()}" for power in self.powers),
        ]
        if self.passives:
            sentences.append(f"Notes: {', '.join(passive.describe() for passive in self.passives)}")
        return f"{'. '.join(sentences)}."


class Requirement(Record, rename="kebab"):
    """The conditions that must all hold before a character can become a Super."""

    equipment: CardName | None = None
    ally: CardName | None = None
    hp_at_most: Positive | None = None
    from_round: Positive | None = None

    def describe(self) -> str:
        needs = (
            self.equipment and f"{self.equipment} equipped",
            self.ally and f"an allied {self.ally} alive on the field",
            self.hp_at_most and f"{self.hp_at_most} HP or less",
            self.from_round and f"round {self.from_round} or later",
        )
        return listing(need for need in needs if need)


class Super(Form, kw_only=True):
    requires: Requirement = msgspec.field(default_factory=Requirement)

    def describe(self, cards: Cards) -> str:
        bases = [card.name for card in cards.of(Character).values() if card.super == self.name]
        return f"Super of {listing(bases) or 'nobody'}{self.condition()}. {self.rules_text()}"

    def condition(self) -> str:
        needs = self.requires.describe()
        return f", which needs {needs}" if needs else ""


class Character(Form, kw_only=True):
    super: CardName | None = None

    def describe(self, cards: Cards) -> str:
        if self.super is None:
            return self.rules_text()
        return f"{self.rules_text()} Super: {self.super}{cards.of(Super)[self.super].condition()}."
