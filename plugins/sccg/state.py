"""All that is stored of a match. Cards are referred to by name."""

from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Meta

from referee import Record, Seat
from sccg.effects import Poison, Shield

FighterId = tuple[Seat, str]
"""An owner and the character as picked, which no roster has twice."""

_hp = attrgetter("hp")


class Options(Record, rename="kebab"):
    field: Annotated[int, Meta(description="characters on each field", ge=1, le=8)] = 3
    reserves: Annotated[int, Meta(description="characters in each reserve", ge=0, le=8)] = 2
    items: Annotated[int, Meta(description="item points for each player", ge=0, le=99)] = 10
    chaotic: Annotated[
        Literal["character", "player"], Meta(description="who may cast each chaotic spell once")
    ] = "character"
    stalemate: Annotated[
        int, Meta(description="rounds without progress that draw the match", ge=2, le=100)
    ] = 10


class Charge(Record):
    """A power or spell that is paid for, and fires when its owner's next turn starts."""

    action: str
    target: FighterId | None
    boost: int


class TimedChange(Record):
    """A part of a fighter's `ap_change` that is taken back after so many of its owner's turns."""

    ap: int
    turns: int


class Fighter(Record, omit_defaults=True):
    """A character on the field, living or dead."""

    seat: Seat
    character: str
    name: str
    """The card on top: the character, or its Super."""
    hp: int
    mp: int
    sp: int
    lowest_hp: int
    bonus_hp: int = 0
    """The bonus to maximum HP that `hp` has been adjusted for."""
    equipment: list[str] = []
    spells_cast: list[str] = []
    defence: int = 0
    paralysis: int = 0
    """The number of its owner's turns that it has still to sit out, counting one that has begun."""
    ap_change: int = 0
    shields: dict[str, Shield] = {}
    """The remainder of each shield, by the name of the card that gave it."""
    charges: list[Charge] = []
    poison: Poison | None = None
    timed_changes: list[TimedChange] = []

    @property
    def id(self) -> FighterId:
        return self.seat, self.character

    def clear_statuses(self) -> None:
        self.defence = self.paralysis = self.ap_change = 0
        self.shields = {}
        self.charges = []
        self.poison, self.timed_changes = None, []

    def change_ap(self, ap: int, turns: int) -> None:
        self.ap_change += ap
        if turns and ap:
            self.timed_changes.append(TimedChange(ap, turns))


class Player(Record, omit_defaults=True):
    item_points: int
    field: list[Fighter] = []
    reserves: list[str] = []
    used: list[str] = []
    """The cards that work once per player, and that this player has used."""
    resigned: bool = False

    @property
    def is_picking(self) -> bool:
        return not (self.field or self.resigned)

    @property
    def has_living(self) -> bool:
        return any(map(_hp, self.field))

    @property
    def is_in(self) -> bool:
        return bool(self.reserves) or self.has_living or self.is_picking


class State(Record):
    players: list[Player]
    round: int = 0
    """The number of the round, which is 0 while the players pick."""
    seat: Seat = 0
    moves_left: int = 0
    eventful_round: int = 0
    """The last round in which a character died or reached a new lowest HP."""
    fallen: list[list[Seat]] = []
    """The seats of the sides that are out, grouped by when they went, the earliest first."""
    over: bool = False
