"""A tournament as it is stored. Once it starts, an entrant is known by their seed, from 0."""

from collections.abc import Iterator
from typing import Any, Literal

from referee.core.match.record import Player
from referee.core.match.terms import Conditions, Terms
from referee.core.values.durations import TimeControl
from referee.core.values.messages import Address, Person
from referee.core.values.records import Record

Format = Literal["knockout", "round-robin", "swiss"]

FEWEST_ENTRANTS, MOST_ENTRANTS = 3, 64


class Entrant(Record, omit_defaults=True):
    player: Player
    is_out: bool = False
    """Whether they have dropped out, or been dropped."""
    is_barred: bool = False
    """Whether the organiser dropped them, so that they cannot come back."""


class Pairing(Record, omit_defaults=True):
    """Two entrants in one round, of whom `first` starts. An empty place is a bye for the other."""

    first: int | None
    second: int | None
    points: tuple[float, float] | None = None
    games: tuple[int, int] = (0, 0)
    is_played: bool = False
    """Whether it was decided by play, rather than by a bye or a forfeit."""
    match: int | None = None
    """The id of the latest match of its series."""

    @property
    def entrants(self) -> list[int]:
        return [entrant for entrant in (self.first, self.second) if entrant is not None]

    def opponent_of(self, entrant: int) -> int | None:
        return self.second if entrant == self.first else self.first

    def points_of(self, entrant: int) -> float:
        first, second = self.points or (0, 0)
        return first if entrant == self.first else second

    @property
    def goes_through(self) -> int | None:
        """The index of the entrant who advances (on a draw, the better seed), or `None`."""
        scorers = [entrant for entrant in self.entrants if self.points_of(entrant)]
        return min(scorers, default=None)


class Tournament(Record, omit_defaults=True):
    id: int
    game: str
    format: Format
    room: Address
    organiser: Person
    options: dict[str, Any]
    clock: tuple[float | None, float | None]
    conditions: Conditions
    wait: float
    """The seconds that a pair has to be ready."""
    touched_at: float
    """The wall time at which the list of entrants last changed."""
    thread: str | None = None
    stage: Literal["entering", "playing", "finished", "cancelled"] = "entering"
    entrants: list[Entrant] = []
    planned_rounds: int = 0
    rounds: list[list[Pairing]] = []
    cards: str = ""
    """The digest of the cards that it opened with. Without one, each round takes the day's."""
    has_custom_cards: bool = False

    @property
    def is_open(self) -> bool:
        return self.stage in ("entering", "playing")

    @property
    def terms(self) -> Terms:
        time = TimeControl(*self.clock)
        return Terms(self.options, time, self.conditions, self.cards, self.has_custom_cards)

    def name(self, entrant: int) -> str:
        return self.entrants[entrant].player.name

    def entrant_for(self, person: Person) -> int | None:
        keys = [entrant.player.person.key for entrant in self.entrants]
        return keys.index(person.key) if person.key in keys else None

    def still_in(self) -> list[int]:
        return [seed for seed, entrant in enumerate(self.entrants) if not entrant.is_out]

    def pairings(self) -> Iterator[Pairing]:
        return (pairing for round in self.rounds for pairing in round)

    def undecided(self) -> list[Pairing]:
        latest = self.rounds[-1] if self.rounds else []
        return [pairing for pairing in latest if not pairing.points]
