"""A match as it is stored, from its lobby to its end. Each of its parts has one writer."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import field

from referee.core.contract.game import Outcome
from referee.core.match.terms import Terms
from referee.core.values.messages import Address, Person
from referee.core.values.person_names import folded
from referee.core.values.records import Record, Seat
from referee.core.values.text import key, safe_name

FREED = " (freed)"
"""The end of the id of someone whose seat an operator took. No transport gives such an id."""

Level = Literal["easy", "normal", "hard"]
Motion = Literal[
    "undo", "draw", "pause", "resume", "cancel", "kick", "claim", "handover", "adjustment"
]
_TEAM = re.compile(r"^(team) ")  # A player on their own is a side, which must not be a team's.


class Player(Record, omit_defaults=True):
    """A person or a computer player in a seat."""

    person: Person
    name: str
    team: str = ""
    level: Level | None = None
    """A computer player's strength."""
    brought_by: str = ""
    """The key of the person who seated this computer player."""
    left: bool = False
    vacant: bool = False
    """Whether the seat has been offered to whoever claims it."""
    in_private: bool = False
    """Whether their latest move was typed in private, so that they may not be reading the room."""
    word: str = ""
    """What a guest must say, after leaving the network, to get this seat and its secrets back."""
    score: int = 0
    """The lasting score that was brought to the seat."""
    knows: list[str] = []
    """The kinds of move that they have typed, and the topics on which they have had advice."""

    @classmethod
    def computer(cls, level: Level, others: list[str], brought_by: str = "") -> "Player":
        """Return a computer player whose name none of the others has."""
        name = computer_name(others)
        return cls(Person("computer", name, name), name, "", level, brought_by)

    def afresh(self) -> "Player":
        """Return a copy of the player for a new match, without this match's status."""
        player = Player(self.person, self.name, self.team, self.level, self.brought_by)
        player.score, player.knows = self.score, list(self.knows)
        return player

    @property
    def side(self) -> str:
        return f"team {self.team}" if self.team else self.name

    @property
    def is_human(self) -> bool:
        return self.level is None

    @property
    def is_freed(self) -> bool:
        return self.person.id.endswith(FREED)


class Entry(Record, omit_defaults=True):
    """One step in a match's log. The entries and the seed give the snapshot again."""

    kind: Literal[
        "start", "move", "timeout", "leave", "undo", "join", "timer", "adjust", "object", "aside"
    ]
    seat: Seat
    move: bytes = b""
    said: str = ""
    """What the room was told."""
    optional: bool = False
    """Whether its move answered an optional prompt."""
    hidden: bool = False
    """Whether its move answered a hidden prompt."""
    written: str = ""
    """A hidden move in words, for its player."""
    preparing: bool = False
    """Whether its move chose a deck or a roster, which is no move of play."""

    @property
    def is_move(self) -> bool:
        return self.kind in ("move", "timeout")


class Lobby(Record, omit_defaults=True):
    """Who may sit down, and in which order. Only `engine.lobby` changes it."""

    creator: Seat = 0
    is_ordered: bool = False
    """Whether the order of play has been fixed."""
    invited: list[Player] = []
    """The line-up of a rematch, challenge or pairing, which starts once they are all seated."""
    is_challenge: bool = False
    barred: list[str] = []
    """The keys of those who were kicked from it."""


class Undo(Record):
    """What it takes to undo the latest move or adjustment."""

    seat: Seat
    snapshot: bytes
    is_adjustment: bool = False


class Play(Record, omit_defaults=True):
    """The game's state, and how far its log has come. Only `LiveMatch` changes it."""

    seed: bytes = b""
    commitment: str = ""
    """The hash of the seed, as it was published at the start."""
    version: int = 0
    snapshot: bytes = b""
    entries: int = 0
    silent_entries: int = 0
    """How many of the entries are hidden moves of which the room heard nothing."""
    has_hidden_prompts: bool = False
    """Whether the match has ever had a hidden prompt. Only `disclosure` says what follows."""
    undo: Undo | None = None
    notes: dict[str, str] = {}
    """The players' reminders, by what they are about."""

    @property
    def heard_entries(self) -> int:
        """How far the match has come, as far as the room can tell."""
        return self.entries - self.silent_entries


class Series(Record, omit_defaults=True):
    """The match's place in a series and a tournament. Only `match.series` changes it."""

    number: int = 1
    tournament: int | None = None
    wins: dict[Seat, int] = {}
    """The games that each seat has won, with this one once it is over."""
    quitters: list[Seat] = []
    """The seats that have given up the rest of the series."""


class Pace(Record, omit_defaults=True):
    """What the computer players have done unwatched. Only `match.pacing` changes it."""

    untold: list[str] = []
    """The moves so far of a computer player's turn, which will be told as one."""
    chances: dict[Seat, list[str]] = {}
    """The optional prompts that each computer player has had its chance at."""
    runs: dict[Seat, int] = {}
    """How many moves each computer player has made since a person's."""
    unattended: int = 0
    """How many timers and hidden prompts have run out since a person moved."""


class Vote(Record):
    motion: Motion
    proposer: Person
    waiting: list[Seat]
    subject: Seat | None = None
    """The seat that a kick or a claim is about. Its holder can stop the vote by speaking."""
    level: Level | None = None
    """The computer player that a seat is to be handed to."""
    vouched: bool = False
    """Whether anyone besides the proposer votes, so that a claim need not wait for its subject."""
    adjustment: bytes = b""
    """The adjustment that would defeat the voters, encoded."""


class Match(Record, omit_defaults=True):
    id: int
    game: str
    room: Address
    terms: Terms
    thread: str | None = None
    """The thread of its room in which it was opened."""
    players: list[Player] = []
    former_holders: list[str] = []
    """The keys of those whose seats others have taken. Its log still names them."""
    lobby: Lobby = field(default_factory=Lobby)
    play: Play = field(default_factory=Play)
    series: Series = field(default_factory=Series)
    pace: Pace = field(default_factory=Pace)
    stage: Literal["lobby", "playing", "finished", "cancelled"] = "lobby"
    outcome: Outcome | None = None
    paused: bool = False
    vote: Vote | None = None
    votes: int = 0
    """How many votes have been proposed."""
    rated: bool = True
    """What `is_rated` last said."""
    recorded: bool = True
    """Whether it counts among wins and losses, as it does until a vote changes who is playing."""
    is_guided: bool = False
    """Whether it is still following its game's tutorial."""
    is_exposed: bool = False
    """Whether it was restored from a backup, so that its secrets may have been shown since."""

    def close(self, outcome: Outcome | None) -> None:
        """Finish the match with an outcome, or cancel it without."""
        self.stage, self.outcome = "finished" if outcome else "cancelled", outcome
        self.vote, self.paused = None, False

    @property
    def is_open(self) -> bool:
        return self.stage in ("lobby", "playing")

    @property
    def has_started(self) -> bool:
        return bool(self.play.snapshot)

    @property
    def is_reserved(self) -> bool:
        """Whether the players and their order are fixed, as in a challenge or a tournament."""
        return self.lobby.is_challenge or self.series.tournament is not None

    @property
    def is_between_computers(self) -> bool:
        """Whether it is a tournament match with only computer players, which is not announced."""
        if self.series.tournament is None:
            return False
        return not any(player.is_human for player in (*self.players, *self.lobby.invited))

    def humans(self) -> list[Seat]:
        """Return the seats of the people who are still in."""
        return [s for s, player in enumerate(self.players) if player.is_human and not player.left]

    def vote_id(self) -> str:
        return f"{self.id}/{self.votes}"

    def invitation_id(self) -> str:
        return f"{self.id}/invitation"

    def awaited(self) -> list[Player]:
        """Return those who are invited, and have yet to sit down."""
        seated = {player.person.key for player in self.players}
        return [player for player in self.lobby.invited if player.person.key not in seated]

    def awaits(self, person: Person) -> bool:
        return person.key in (player.person.key for player in self.awaited())

    def seat_of(self, person: Person) -> Seat | None:
        return next((s for s in self.humans() if self.players[s].person.key == person.key), None)

    def seat_held_by(self, person: Person) -> Seat | None:
        """Return the person's seat, even if they have left it."""
        return next((s for s, p in enumerate(self.players) if p.person.key == person.key), None)

    def name_for(self, wanted: str, seat: Seat | None = None) -> str:
        """Return `wanted`, made safe for chat and distinct from the names in other seats."""
        return distinct_name(wanted, (p.name for s, p in enumerate(self.players) if s != seat))


def distinct_name(wanted: str, others: Iterable[str]) -> str:
    """Return `wanted`, made safe for chat, and numbered if `others` has it, ignoring case."""
    taken = set(map(folded, others))
    base = name = _TEAM.sub(r"\1-", safe_name(wanted)) or "player"
    if key(name).isdecimal():  # It would be taken for the number of a match.
        base = name = f"player{name}"
    number = 1
    while folded(name) in taken:
        number += 1
        name = f"{base}({number})"
    return name


def computer_name(others: Sequence[str]) -> str:
    free = (name for name in ("Robo", "Chip", "Gizmo") if distinct_name(name, others) == name)
    return distinct_name(next(free, "Robo"), others)
