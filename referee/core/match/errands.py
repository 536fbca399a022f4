"""Work that the core asks of the rest of the program, because it is slow or needs files."""

from dataclasses import dataclass, field
from typing import NamedTuple

from referee.core.contract.game import Move
from referee.core.values.documents import Line
from referee.core.values.messages import Incoming
from referee.core.values.records import Seat


class Export(NamedTuple):
    asker: Incoming
    match: int | None = None
    tournament: int | None = None


class HintRequest(NamedTuple):
    asker: Incoming
    match: int
    seat: Seat


class Hint(NamedTuple):
    line: Line
    move: Move | None = None
    """What a yes would play."""


@dataclass
class Errands:
    """The requests that are waiting, oldest first."""

    reloads: list[Incoming] = field(default_factory=list)
    hints: list[HintRequest] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
