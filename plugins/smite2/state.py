"""A match's options and state: a board that everyone sees, and each player's face-down piles."""

from collections.abc import Hashable, Iterable
from typing import Annotated, Literal

from msgspec import Meta

from referee import CardName, Record, Seat
from smite2.selectors import Keyword

SEATS = (0, 1)


def other(seat: Seat) -> Seat:
    return 1 - seat


def round_of(turn: int) -> int:
    return (turn + 1) // 2


class Options(Record, rename="kebab"):
    first: Annotated[Literal["random", "creator"], Meta(description="who goes first")] = "random"
    location: Annotated[CardName | None, Meta(description="the opening location")] = None
    mulligan: Annotated[bool, Meta(description="one redraw of the opening hand")] = False
    copies: Annotated[int, Meta(description="most copies of a card in a deck", ge=1, le=40)] = 40
    strike_back: Annotated[bool, Meta(description="an attacked unit hits its attacker")] = False
    board: Annotated[int, Meta(description="most units on a side", ge=1, le=50)] = 20
    titan: Annotated[int, Meta(description="the Titan's HP", ge=1, le=999)] = 1
    stalemate: Annotated[
        int, Meta(description="quiet rounds that draw once the decks are empty", ge=1, le=100)
    ] = 10


class InPlay(Record):
    card: str
    owner: Seat
    id: int
    """A number that counts up through the match, so the oldest card has the lowest."""


class Boon(Record, frozen=True):  # type: ignore[misc]
    """What a unit loses again at the end of a turn."""

    last_turn: int
    atk: int
    hp: int
    keywords: tuple[Keyword, ...]


class Unit(InPlay, omit_defaults=True):
    tag: int
    """The number that tells this unit from its owner's others of the same name."""
    damage: int = 0
    extra_atk: int = 0
    extra_hp: int = 0
    resting: Literal["new", "attacked", "stunned"] | None = None
    """The reason why the unit cannot attack, or None if it can."""
    keywords: tuple[Keyword, ...] = ()
    """Its card's keywords and those that it was given, less any that it has used up."""
    boons: tuple[Boon, ...] = ()
    is_silenced: bool = False
    has_struck: bool = False
    """Whether it has windfury, and has made the first of this turn's two attacks."""

    def likeness(self) -> Hashable:
        """Return all that can differ between copies of the same card."""
        figures = self.damage, self.extra_atk, self.extra_hp
        return figures, self.resting, self.keywords, self.boons, self.is_silenced, self.has_struck

    def use_up(self, keyword: Keyword) -> bool:
        """Take a keyword away, and return whether the unit had it."""
        had_it = keyword in self.keywords
        self.keywords = tuple(each for each in self.keywords if each != keyword)
        return had_it


class LastingItem(InPlay):
    last_turn: int | None = None


class Building(InPlay):
    """A structure on the board."""

    hp: int
    max_hp: int
    lowest_hp: int


class Player(Record):
    structures: list[Building]
    units: list[Unit] = []
    items: list[LastingItem] = []
    discards: list[str] = []
    level: int = 0
    spent: int = 0

    @property
    def budget(self) -> int:
        return self.level - self.spent

    @property
    def titan(self) -> Building:
        return self.structures[-1]

    @property
    def active_structure(self) -> Building:
        for structure in self.structures:
            if structure.hp:
                return structure
        return self.titan

    def ready_units(self) -> list[Unit]:
        return [
            unit for unit in self.units if not (unit.resting or "cannot-attack" in unit.keywords)
        ]

    def units_by_id(self, ids: Iterable[int]) -> list[Unit]:
        units = {unit.id: unit for unit in self.units}
        return [units[number] for number in ids]


class Board(Record):
    """The public part of a match's state."""

    players: list[Player]
    phase: Literal["decks", "mulligan", "play", "combat", "over"] = "decks"
    choosing: list[Seat] = []
    """The seats that have yet to choose a deck, or whether to mulligan."""
    turn: int = 0
    on_turn: Seat = 0
    location: InPlay | None = None
    attackers: list[int] = []
    """The units whose attack on a structure waits for the defender's answer."""
    last_id: int = 0
    last_lively_turn: int = 0
    """The last turn that does not count towards a stalemate."""
    winner: Seat | None = None

    @property
    def attacker(self) -> Player:
        return self.players[self.on_turn]

    @property
    def defender(self) -> Player:
        return self.players[other(self.on_turn)]

    def new_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def units(self) -> list[Unit]:
        return self.players[0].units + self.players[1].units

    def effect_sources(self, seat: Seat) -> list[InPlay]:
        """Return the cards whose effects serve this seat. The location serves both."""
        player = self.players[seat]
        units = [unit for unit in player.units if not unit.is_silenced]
        cards: list[InPlay] = [player.active_structure, *units, *player.items]
        if self.location:
            cards.append(self.location)
        return cards


class Piles(Record):
    """One player's secret cards. The top of a deck is the end of its list."""

    hand: list[str] = []
    deck: list[str] = []
    locations: list[str] = []


class State(Record):
    board: Board
    piles: list[Piles]
