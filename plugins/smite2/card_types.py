"""The kinds of card: one class for each `[[table]]` of a card file."""

from typing import Annotated, Literal

from msgspec import Meta, field

from referee import Card, Cards, listing, plural
from smite2.effects import Count, Effect, Summon, rules_text
from smite2.selectors import TO_HOLDER, Keyword, Voice, spelt

MAX_LEVEL = 20
STRUCTURES = 4

Cost = Annotated[int, Meta(ge=0, le=MAX_LEVEL)]
Role = Literal["Mage", "Warrior", "Guardian", "Hunter", "Assassin"]


class GameCard(Card, kw_only=True):
    effects: Annotated[tuple[Effect, ...], Meta(max_length=8)] = ()

    def labels(self) -> tuple[str, ...]:
        """Return the card's categories, such as "God", to which an effect can be restricted."""
        return ()

    def heading(self) -> str:
        raise NotImplementedError

    def text(self, voice: Voice = TO_HOLDER) -> str:
        return rules_text(self.effects, voice)

    def describe(self, cards: Cards) -> str:
        summoned = dict.fromkeys(e.token for e in self.effects if isinstance(e, Summon))
        tokens = (cards.of(Token)[name] for name in summoned)
        notes = (token.note() for token in tokens)
        return " ".join(filter(None, [f"{self.heading()}.", self.text(), *notes]))


class UnitCard(GameCard, kw_only=True):
    atk: Annotated[int, Meta(ge=0, le=99)]
    hp: Annotated[int, Meta(ge=1, le=99)]
    keywords: tuple[Keyword, ...] = ()

    def text(self, voice: Voice = TO_HOLDER) -> str:
        return f"{self.keyword_text()} {super().text(voice)}".strip()

    def keyword_text(self) -> str:
        return " ".join(f"{spelt(keyword).capitalize()}." for keyword in self.keywords)

    def heading(self) -> str:
        cost = f", cost {self.cost}" if isinstance(self, God | Minion) else ""
        return f"{', '.join(filter(None, self.labels()))}{cost}, ATK {self.atk} HP {self.hp}"


class God(UnitCard, kw_only=True):
    cost: Cost
    role: Role = field(name="class")

    def labels(self) -> tuple[str, ...]:
        return ("God", self.role)


class Minion(UnitCard, kw_only=True):
    cost: Cost
    tribe: str = ""

    def labels(self) -> tuple[str, ...]:
        return ("Minion", self.tribe)


class Token(UnitCard, kw_only=True):
    tribe: str = ""

    def labels(self) -> tuple[str, ...]:
        return ("Token", self.tribe)

    def note(self) -> str:
        keywords = f" with {listing(map(spelt, self.keywords))}" if self.keywords else ""
        return f"{self.name} is a {self.atk}/{self.hp} token{keywords}."


class Item(GameCard, kw_only=True):
    cost: Cost
    type: Literal["Spell", "Relic", "Active"] | None = None
    stays: Count | Literal["forever"] | None = None
    """The number of its owner's turns that the item stays, after the one that it is played in."""

    def labels(self) -> tuple[str, ...]:
        return ("Item", self.type) if self.type else ("Item",)

    def heading(self) -> str:
        return f"{', '.join(self.labels())}, cost {self.cost}"

    def text(self, voice: Voice = TO_HOLDER) -> str:
        if not self.stays:
            return rules_text(self.effects, voice, at_once=True)
        span = "in play" if self.stays == "forever" else f"for {plural(self.stays, 'more turn')}"
        return f"Stays {span}. {rules_text(self.effects, voice)}".strip()


class Location(GameCard, kw_only=True):
    default: bool = False
    """Whether this is among the five locations that a list with none gets."""

    def heading(self) -> str:
        return "Location, for both players"

    def text(self, voice: Voice = TO_HOLDER) -> str:
        return rules_text(self.effects, voice, shared=True)


class Structure(GameCard, kw_only=True):
    place: Annotated[int, Meta(ge=1, le=STRUCTURES)]
    hp: Annotated[int, Meta(ge=1, le=999)] | None = None
    """The structure's HP. The last has none of its own: the `titan` option gives it."""

    def labels(self) -> tuple[str, ...]:
        return ("Structure",)

    def heading(self) -> str:
        strength = f"HP {self.hp}" if self.hp else "the first hit on it wins"
        return f"Structure {self.place} of {STRUCTURES}, {strength}"

    def text(self, voice: Voice = TO_HOLDER) -> str:
        powers = rules_text(self.effects, voice)
        return f"Works while it is active. {powers}" if powers else ""


Playable = God | Minion | Item
