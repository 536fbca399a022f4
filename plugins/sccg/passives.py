"""What a character's notes or a piece of equipment do all the time, as a card file says it."""

from typing import Annotated, Literal

from msgspec import Meta

from referee import CardName, Record
from sccg.categories import Amount, Element, Positive, PositivePercent, Restriction, amounts


class _Passive(Record, tag_field="do", tag=str.lower, rename="kebab", kw_only=True):
    to: Literal["self", "allies"] = "self"
    only: Restriction | None = None
    while_ally: CardName | None = None

    def benefit(self) -> str:
        raise NotImplementedError

    def describe(self) -> str:
        text = self.benefit()
        if self.to == "allies":
            text += (
                f" given to allied {self.only.describe()}"
                if self.only
                else " given to each other ally"
            )
        elif self.only:
            text += f" for {self.only.describe()}"
        return f"{text} while an allied {self.while_ally} lives" if self.while_ally else text


class Bonus(_Passive):
    """Extra maximum HP or AP. `sp` is here only so that a card which has it is told why not."""

    hp: Amount = 0
    ap: Annotated[int, Meta(ge=-999, le=999)] = 0
    sp: Amount = 0

    def benefit(self) -> str:
        return amounts("+", HP=self.hp, AP=self.ap)


class Armour(_Passive):
    amount: Positive

    def benefit(self) -> str:
        return f"{self.amount} less damage from each hit"


class Resist(_Passive):
    element: Element
    percent: PositivePercent = 100

    def benefit(self) -> str:
        return f"{'no' if self.percent == 100 else f'{self.percent}% less'} {self.element} damage"


class Weakness(_Passive):
    element: Element
    percent: PositivePercent = 50

    def benefit(self) -> str:
        return f"{self.percent}% more {self.element} damage taken"


class Regenerate(_Passive):
    """HP or MP back each turn. `sp` is here only so that a card which has it is told why not."""

    hp: Amount = 0
    mp: Amount = 0
    sp: Amount = 0

    def benefit(self) -> str:
        return f"{amounts(HP=self.hp, MP=self.mp)} back each turn"


class Thorns(_Passive):
    amount: Positive

    def benefit(self) -> str:
        return f"thorns that cost a basic attacker {self.amount} HP"


class Steadfast(_Passive):
    against: Literal["paralysis", "poison"] = "paralysis"

    def benefit(self) -> str:
        return f"immunity to {self.against}"


class Empower(_Passive):
    """More damage from a character's own powers, or from those of one element."""

    amount: Positive
    element: Element | None = None

    def benefit(self) -> str:
        return " ".join(
            filter(None, ["its", self.element, f"powers deal {self.amount} more damage"])
        )


Passive = Bonus | Armour | Resist | Weakness | Regenerate | Thorns | Steadfast | Empower
