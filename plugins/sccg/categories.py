"""Alliances, classes and elements, restrictions by them, and the bounds of a card's numbers."""

from typing import Annotated, Literal

import msgspec

from referee import CardName, Record, listing

Alliance = Literal["Covenant of Light", "Dark Collective", "Yin-Yang"]
Class = Literal[
    "Fire", "Water", "Wind", "Lightning", "Metal", "Heart", "Angel", "Demonic", "Nature"
]
Element = Literal["fire", "wind", "earth", "electrical", "water", "shadow", "light"]

EXCLUSIVE_CLASSES: dict[Class, Alliance] = {
    "Angel": "Covenant of Light",
    "Demonic": "Dark Collective",
    "Nature": "Yin-Yang",
}

Amount = Annotated[int, msgspec.Meta(ge=0, le=999)]
Positive = Annotated[int, msgspec.Meta(ge=1, le=999)]
Count = Annotated[int, msgspec.Meta(ge=0, le=9)]
PositiveCount = Annotated[int, msgspec.Meta(ge=1, le=9)]
Percent = Annotated[int, msgspec.Meta(ge=0, le=100)]
PositivePercent = Annotated[int, msgspec.Meta(ge=1, le=100)]


class Restriction(Record):
    """A limit on which characters something is for. They must fit every part that is given."""

    name: CardName | None = None
    alliance: Alliance | None = None
    class_: Class | None = msgspec.field(default=None, name="class")
    element: Element | None = None

    def describe(self) -> str:
        """Return who qualifies, such as `Sonic` or `Metal-class characters with fire powers`."""
        words = (
            self.alliance,
            self.class_ and f"{self.class_}-class",
            self.name or "characters",
            self.element and f"with {self.element} powers",
        )
        return " ".join(filter(None, words))


def amounts(sign: str = "", **by_stat: int) -> str:
    """Return `5 HP and 3 MP`, leaving out zeros. A `sign` of "+" gives `+5 HP and -3 AP`."""
    return listing([f"{amount:{sign}} {stat}" for stat, amount in by_stat.items() if amount])
