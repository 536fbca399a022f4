"""What an operator can decide about the core."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import tzinfo
from typing import Annotated

import msgspec

from referee.core.values.durations import TimeControl
from referee.core.values.messages import Address
from referee.core.values.records import Record
from referee.core.values.times import read_zone

Limit = Annotated[int, msgspec.Meta(ge=0)]

_USUAL_CLOCK = TimeControl(600)


class Limits(Record):
    """The limits that an operator can set. In each, 0 is no limit."""

    commands_per_minute: Limit = 60
    line_length: Limit = 2000
    moves_in_chain: Limit = 20
    matches_per_room: Limit = 20
    matches_per_person: Limit = 10
    tournaments_per_room: Limit = 5
    outbox_per_room: Limit = 50


def over(count: int, limit: int) -> bool:
    return 0 < limit < count


class RoomSettings(Record):
    prefix: str | None = None
    games: list[str] | None = None
    timezone: str | None = None
    pictures: bool | None = None


class Pages(Record):
    """Where exported pages are written, and the address at which that folder is served."""

    folder: str
    url: str
    """The address. At the terminal it is empty, and a file is given by its path."""


@dataclass
class Settings:
    """The operator's choices. All parts of a referee share one, which a reload changes in place."""

    prefix: str = "!"
    limits: Limits = field(default_factory=Limits)
    rooms: Mapping[Address, RoomSettings] = field(default_factory=dict)
    links: Sequence[Sequence[Address]] = ()
    clock: TimeControl = _USUAL_CLOCK
    """The time control of a match that asks for none."""
    page_lines: int = 5
    """How much of a long answer a room gets at once; 0 is all of it."""
    roomy_networks: Collection[str] = ()
    """The networks on which a long message costs no more than a short one."""
    timezone: str = "UTC"
    rate_guests: bool = True
    keep_matches: float | None = None
    """Seconds for which a match is kept once it has ended."""
    pages: Pages | None = None
    file_networks: Collection[str] = ()
    """The networks to which a page or a picture can be uploaded."""
    one_screen: bool = False
    """Whether everyone sees the room, wherever they type."""
    seed: int | None = None
    """A number that makes every match's chance repeatable, and so unrated."""

    def become(self, other: "Settings") -> None:
        """Copy every value of `other` in place, so that all holders of this object see them."""
        for each in fields(self):
            setattr(self, each.name, getattr(other, each.name))

    def prefix_in(self, room: Address | None) -> str:
        own = self.rooms.get(room) if room else None
        return (own and own.prefix) or self.prefix

    def zone_in(self, room: Address) -> tzinfo:
        own = self.rooms.get(room)
        return read_zone((own and own.timezone) or self.timezone)

    def offers(self, room: Address, game: str) -> bool:
        own = self.rooms.get(room)
        return own is None or own.games is None or game in own.games

    def can_send_files(self, to: Address) -> bool:
        return self.pages is not None or to.network in self.file_networks

    def chosen_seed(self, match: int) -> bytes | None:
        if self.seed is None:
            return None
        return hashlib.sha256(f"{self.seed}/{match}".encode()).digest()

    def linked(self, room: Address) -> Sequence[Address]:
        """Return all the rooms that share their matches with this one, itself included."""
        return next((rooms for rooms in self.links if room in rooms), (room,))
