"""A tournament as it is stored. Once it starts, an entrant is known by their seed, from 0."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from referee.core.match.record import Player
from referee.core.match.terms import Conditions, Terms
from referee.core.values.durations import TimeControl
from referee.core.values.messages import Address, Person
from referee.core.values.records import Record

Format = Literal["knockout", "round-robin", "swiss"]

FEWEST_ENTRANTS, MOST_ENTRANTS = 3, 64
_IDLE = 86400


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


class Row(NamedTuple):
    """One line of the standings."""

    place: int
    """The place, from 1. Entrants whom no tie-break parts share one, and 0 is no place at all."""
    entrant: int
    points: float
    """The entrant's score. In a knockout, it is the rounds that they have got through."""
    tie_breaks: tuple[float, ...]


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
    given_name: str = ""
    season: str = ""
    starts_at: float | None = None
    """The wall time at which it starts by itself, until that has been tried."""
    reminders: list[float] = []
    """The wall times at which its entrants are still to be reminded, the earliest first."""
    asked: list[Person] = []
    """The people whom the organiser has offered a place, and who have yet to answer."""
    final_standings: list[Row] | None = None
    """The standings that it ended with, which no later change of the rules alters."""

    @property
    def is_open(self) -> bool:
        return self.stage in ("entering", "playing")

    @property
    def terms(self) -> Terms:
        time = TimeControl(*self.clock)
        return Terms(self.options, time, self.conditions, self.cards, self.has_custom_cards)

    @property
    def due(self) -> float | None:
        """The wall time of its next reminder, of its start, or at which it lapses unstarted."""
        if self.stage != "entering":
            return None
        return [*self.reminders, self.starts_at or self.touched_at + _IDLE][0]

    def offer_id(self) -> str:
        return f"tournament {self.id}/entry"

    def name(self, entrant: int) -> str:
        return self.entrants[entrant].player.name

    def entrant_for(self, person: Person) -> int | None:
        keys = [entrant.player.person.key for entrant in self.entrants]
        return keys.index(person.key) if person.key in keys else None

    def still_in(self) -> list[int]:
        return [seed for seed, entrant in enumerate(self.entrants) if not entrant.is_out]

    def pairings(self) -> Iterator[Pairing]:
        return (pairing for round in self.rounds for pairing in round)

    def free_place(self) -> Pairing | None:
        """Return a bye of the first round that a late entrant could take: the last seed's."""
        is_first_round = len(self.rounds) == 1 and self.stage == "playing"
        byes = [p for p in self.rounds[0] if len(p.entrants) == 1] if is_first_round else []
        byes = [p for p in byes if not self.entrants[p.entrants[0]].is_out]
        return max(byes, key=lambda pairing: pairing.entrants[0], default=None)

    def takes_entries(self) -> bool:
        """Return whether a newcomer would have a round to play in."""
        is_swiss_with_more = self.format == "swiss" and len(self.rounds) < self.planned_rounds
        is_late_entry = self.stage == "playing" and (is_swiss_with_more or self.free_place())
        return self.stage == "entering" or bool(is_late_entry)

    def undecided(self) -> list[Pairing]:
        latest = self.rounds[-1] if self.rounds else []
        return [pairing for pairing in latest if not pairing.points]
