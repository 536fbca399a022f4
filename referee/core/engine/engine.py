"""The parts that the engine's functions work with. Each has one job, and a file beside this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.core.contract.game import Move
from referee.core.contract.results import Result
from referee.core.engine.bans import Bans
from referee.core.engine.health import Health
from referee.core.engine.listening import Listening
from referee.core.engine.matches import Matches
from referee.core.engine.mentions import Mentions
from referee.core.engine.presence import Presence
from referee.core.engine.replies import Replies
from referee.core.engine.room_time import RoomTime
from referee.core.engine.transaction import Transaction
from referee.core.match.live import LiveMatch
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Settings
from referee.core.storage.outbox import Outbox
from referee.core.storage.store import Store
from referee.core.values.documents import Line
from referee.core.values.messages import Incoming


class Export(NamedTuple):
    asker: Incoming
    match: int | None = None
    tournament: int | None = None


class HintRequest(NamedTuple):
    asker: Incoming
    match: int
    seat: int


class Hint(NamedTuple):
    line: Line
    move: Move | None = None
    """What a yes would play."""


@dataclass(frozen=True)
class Engine:
    settings: Settings
    games: Mapping[str, Rulebook]
    store: Store
    time: RoomTime
    listening: Listening
    outbox: Outbox
    replies: Replies
    matches: Matches
    presence: Presence
    mentions: Mentions
    transaction: Transaction
    health: Health
    bans: Bans
    on_finished: Callable[[Result], None]
    after_match: Callable[["Engine", LiveMatch], None]
    """Starts what follows a match that has closed. That needs all of the engine, so it is given."""
    reloads: list[Incoming] = field(default_factory=list)
    """Like `hints` and `exports`, these are requests that wait for work done outside the core."""
    hints: list[HintRequest] = field(default_factory=list)
    exports: list[Export] = field(default_factory=list)
