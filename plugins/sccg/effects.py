"""What a power, item or spell can do to a target, as a card file says it."""

from typing import Literal, get_args

from referee import Record, listing, plural
from sccg.categories import (
    Amount,
    Count,
    Element,
    Percent,
    Positive,
    PositiveCount,
    PositivePercent,
    Restriction,
    amounts,
)

Ailment = Literal["paralysis", "poison", "lost-ap"]


class _Effect(
    Record, tag_field="do", tag=str.lower, rename="kebab", kw_only=True, omit_defaults=True
):
    chance: PositivePercent = 100
    on: Literal["target", "user"] = "target"

    def describe(self) -> str:
        raise NotImplementedError

    def rules_text(self) -> str:
        text = f"on its user {self.describe()}" if self.on == "user" else self.describe()
        return f"with a {self.chance}% chance {text}" if self.chance < 100 else text


def _for(turns: int) -> str:
    return f" for {plural(turns, 'turn')}" if turns else ""


class Otherwise(Record):
    """Another amount of damage, for a target that fits."""

    amount: Positive
    health: Literal["below-half", "full"] | None = None
    target: Restriction | None = None

    def describe(self) -> str:
        states = {"below-half": "below half HP", "full": "at full HP", None: ""}
        kind = self.target.describe().removesuffix(" characters") if self.target else ""
        state = listing(filter(None, [states[self.health], kind]))
        return f"or {self.amount} if the target is {state}"


class Damage(_Effect):
    """A hit for the sum of `amount`, a share of the user's AP and a share of the target's HP."""

    amount: Amount = 0
    ap_percent: Amount = 0
    hp_percent: Percent = 0
    leech_percent: Percent = 0
    round_up: bool = False
    otherwise: Otherwise | None = None

    def describe(self) -> str:
        parts = (
            self.amount and str(self.amount),
            self.ap_percent and f"{self.ap_percent}% of AP",
            self.hp_percent and f"{self.hp_percent}% of the target's HP",
        )
        total = " + ".join(part for part in parts if part)
        text = f"{total} as damage" if self.ap_percent or self.hp_percent else f"{total} damage"
        if self.round_up:
            text += " (rounded up)"
        if self.otherwise:
            text += f", {self.otherwise.describe()}"
        if self.leech_percent:
            text += f", of which the user gains {self.leech_percent}% as HP"
        return text


class Heal(_Effect):
    """A gain of HP or MP. `sp` is here only so that a card which has it is told why it cannot."""

    hp: Amount = 0
    hp_percent: Percent = 0
    mp: Amount = 0
    sp: Amount = 0
    round_up: bool = False

    def describe(self) -> str:
        parts = (_share_of_maximum(self.hp_percent, self.round_up), amounts(HP=self.hp, MP=self.mp))
        return f"restores {' and '.join(filter(None, parts))}"


class Revive(_Effect):
    hp: Amount = 0
    hp_percent: Percent = 0
    full_sp: bool = False
    round_up: bool = False

    def describe(self) -> str:
        parts = (
            _share_of_maximum(self.hp_percent, self.round_up),
            amounts(HP=self.hp),
            "full SP" if self.full_sp else "",
        )
        return f"revives with {' and '.join(filter(None, parts))}"


class Shield(_Effect):
    """A guard against damage. It lasts for `hits` or `turns`, whichever given runs out first."""

    element: Element | None = None
    percent: PositivePercent = 100
    hits: Count = 0
    turns: Count = 0
    amount: Amount = 0
    """What it takes off each hit, in place of a percentage."""

    def describe(self) -> str:
        if self.amount:
            return f"takes {self.amount} less damage from each hit for {self.duration()}"
        share = "all" if self.percent == 100 else f"{self.percent}% of"
        kind = f"{self.element} damage" if self.element else "damage"
        return f"blocks {share} {kind} for {self.duration()}"

    def duration(self) -> str:
        limits = (self.hits, "hit"), (self.turns, "turn")
        return " or ".join(plural(count, unit) for count, unit in limits if count)


class Paralyse(_Effect):
    turns: PositiveCount = 1

    def describe(self) -> str:
        return f"paralyses for {plural(self.turns, 'turn')}"


class Drain(_Effect):
    mp: Amount = 0
    ap: Amount = 0
    sp: Amount = 0
    turns: Count = 0
    """How many of its victim's turns the AP stays lost, if not for good."""

    def describe(self) -> str:
        return f"takes away {amounts(MP=self.mp, AP=self.ap, SP=self.sp)}{_for(self.turns)}"


class Poison(_Effect):
    """A loss of HP as each of its victim's turns starts: for `turns`, or else until it is cured."""

    amount: Positive
    turns: Count = 0

    def describe(self) -> str:
        return f"poisons for {self.amount} HP each turn{_for(self.turns)}"


class Strengthen(_Effect):
    ap: Amount
    turns: Count = 0

    def describe(self) -> str:
        return f"gives +{self.ap} AP{_for(self.turns)}"


class Cure(_Effect):
    only: tuple[Ailment, ...] = ()
    """The ailments that it ends, if not all."""

    def ends(self, ailment: Ailment) -> bool:
        return not self.only or ailment in self.only

    def describe(self) -> str:
        return f"cures {listing(self.only or get_args(Ailment)).replace('lost-ap', 'lost AP')}"


class Unequip(_Effect):
    def describe(self) -> str:
        return "removes all equipment"


Effect = Damage | Heal | Revive | Shield | Paralyse | Drain | Poison | Strengthen | Cure | Unequip

HARMFUL = (Damage, Paralyse, Drain, Poison)
HELPFUL = (Heal, Revive, Shield, Strengthen, Cure)


def _share_of_maximum(percent: int, round_up: bool) -> str:
    if not percent:
        return ""
    return f"{percent}% of maximum HP{' (rounded up)' if round_up else ''}"
