"""A match as it is stored, from its lobby to its end. Its times are on its room's clock."""

from typing import Any, Literal

from referee.core.contract.game import Outcome
from referee.core.match.naming import distinct_name
from referee.core.values.durations import Clock
from referee.core.values.messages import Address, Person
from referee.core.values.records import Record, Seat

WARNING_SHARE = 1 / 4
"""How much of a clock is left at its warning."""
IDLE_MATCH = 30 * 86400
FREED = " (freed)"
"""Ends the id of someone whose seat an operator took. No transport gives such an id."""

Level = Literal["easy", "normal", "hard"]
Motion = Literal["undo", "draw", "pause", "resume", "cancel", "kick", "claim", "handover"]


class Hold(Record, omit_defaults=True):
    """A clock that waits until its players have been told. Its deadline is only a time to check."""

    seconds: float
    """What it will have when it runs."""
    announced: bool = False
    """The room has heard, though a hand may still be on its way."""


class Player(Record, omit_defaults=True):
    """A person or a computer player in a seat."""

    person: Person
    name: str
    team: str = ""
    level: Level | None = None
    """A computer player's strength."""
    left: bool = False
    vacant: bool = False
    """The seat has been offered to whoever claims it."""
    deadline: float | None = None
    warned: bool = False
    timeouts: int = 0
    """Turns in a row that ran out of time."""
    timed_out_in: int | None = None
    hold: Hold | None = None
    in_private: bool = False
    """Their latest move was typed in private, so they may not be reading the room."""
    is_asked_in_secret: bool = False
    """Their clock is for a hidden prompt."""
    total_left: float | None = None
    """Of a total time, as it stood when their clock last stopped."""
    offered: list[str] = []
    """The optional prompts that a computer player has had its chance at."""
    run: int = 0
    """A computer player's moves since a person's."""
    brought_by: str = ""
    """The key of the person who seated this computer player."""
    games_won: int = 0
    """In the series; once this match is over, with it."""
    has_quit: bool = False
    """They have given up the rest of the series too."""
    reminded_at: int = 0
    """The length of the log when they were last reminded to move."""

    def afresh(self) -> "Player":
        """The same player, for another match."""
        return Player(self.person, self.name, self.team, self.level, brought_by=self.brought_by)

    @property
    def side(self) -> str:
        return f"team {self.team}" if self.team else self.name

    @property
    def is_human(self) -> bool:
        return self.level is None

    def time_left(self, now: float) -> float:
        assert self.deadline is not None
        return self.hold.seconds if self.hold else self.deadline - now

    @property
    def is_freed(self) -> bool:
        return self.person.id.endswith(FREED)


class Vote(Record):
    motion: Motion
    proposer: Person
    waiting: list[Seat]
    expires: float
    subject: Seat | None = None
    """The seat that a kick or a claim is about. Its holder can stop it by speaking."""
    level: Level | None = None
    """The computer player that a seat is to be handed to."""
    vouched: bool = False
    """Someone besides the proposer votes on it, so a claim need not wait for its subject."""
    hold: Hold | None = None
    entries: int = 0
    """The length of the log when it was proposed."""

    def time_left(self, now: float) -> float:
        return self.hold.seconds if self.hold else self.expires - now


class Countdown(Record, omit_defaults=True):
    """A game's timer, as it runs."""

    name: str
    expires: float
    hold: Hold | None = None

    def time_left(self, now: float) -> float:
        return self.hold.seconds if self.hold else self.expires - now


class Undo(Record):
    """What it takes to undo the latest move."""

    seat: Seat
    snapshot: bytes


class Entry(Record, omit_defaults=True):
    """One step in a match's log. The entries and the seed give the snapshot again."""

    kind: Literal["start", "move", "timeout", "leave", "undo", "join", "timer"]
    seat: Seat
    move: bytes = b""
    said: str = ""
    """What the room was told."""
    optional: bool = False
    hidden: bool = False
    """Like `optional`, this is of the prompt that its move answered."""
    written: str = ""
    """A hidden move in words, for its player."""
    preparing: bool = False
    """It chose a deck or a roster, which is no move of play."""

    @property
    def is_move(self) -> bool:
        return self.kind in ("move", "timeout")


class Conditions(Record, frozen=True, omit_defaults=True):  # type: ignore[misc]
    """What `!new` can ask for in any game, besides a clock."""

    best_of: int = 1
    is_first_random: bool = False
    players: int = 0
    """The most that may sit down; 0 leaves that to the game."""
    teams: tuple[int, ...] = ()
    """Their sizes, if they are fixed."""
    tie_breaks: int = 0
    """How many more games a level series gets."""


NO_CONDITIONS = Conditions()


class Match(Record, omit_defaults=True):
    id: int
    game: str
    room: Address
    players: list[Player]
    options: dict[str, Any]
    cards: str
    """The digest of its card set."""
    clock: float | None = None
    """Seconds for each move; or, with an `increment`, for all of a player's moves."""
    stage: Literal["lobby", "playing", "finished", "cancelled"] = "lobby"
    creator: Seat = 0
    ordered: bool = False
    """The creator has fixed the order of play."""
    invited: list[Player] = []
    """The line-up of a rematch, challenge or pairing, which starts once they are all seated."""
    expires: float | None = None
    """When an idle lobby closes, or an idle match that no clock would end."""
    rated: bool = True
    """What `is_rated` last said."""
    recorded: bool = True
    """It counts among wins and losses, as it does until a vote changes who is playing."""
    seed: bytes = b""
    commitment: str = ""
    """The hash of the seed, as it was published at the start."""
    version: int = 0
    snapshot: bytes = b""
    entries: int = 0
    undo: Undo | None = None
    vote: Vote | None = None
    votes: int = 0
    """How many have been proposed."""
    paused: bool = False
    computer_to_move: bool = False
    untold: list[str] = []
    """The moves so far of a computer player's turn, which will be told as one."""
    outcome: Outcome | None = None
    thread: str | None = None
    """The thread of its room in which it was opened."""
    increment: float | None = None
    timer: Countdown | None = None
    has_hidden_prompts: bool = False
    """Now, or at any time before."""
    silent_entries: int = 0
    """Hidden moves of which the room heard nothing."""
    unattended: int = 0
    """Timers and hidden prompts that have run out since a person moved."""
    conditions: Conditions = NO_CONDITIONS
    game_number: int = 1
    """In its series."""
    is_challenge: bool = False
    tournament: int | None = None
    barred: list[str] = []
    """The keys of those who were kicked from its lobby."""
    check_at: float | None = None
    """When next to see whether a lobby's people are still there."""
    moved_at: float = 0
    is_guided: bool = False
    """It is still following its game's tutorial."""
    former_holders: list[str] = []
    """The keys of those whose seats others have taken. Its log still names them."""

    @property
    def is_reserved(self) -> bool:
        """Nobody can change who plays, or in which order."""
        return self.is_challenge or self.tournament is not None

    @property
    def is_between_computers(self) -> bool:
        """Only a tournament makes such a match, and the room hears nothing of it."""
        everyone = (*self.players, *self.invited)
        return self.tournament is not None and not any(player.is_human for player in everyone)

    @property
    def time_allowed(self) -> Clock:
        return Clock(self.clock, self.increment)

    @property
    def is_open(self) -> bool:
        return self.stage in ("lobby", "playing")

    def humans(self) -> list[Seat]:
        """The seats of the people who are still in."""
        return [s for s, player in enumerate(self.players) if player.is_human and not player.left]

    def vote_id(self) -> str:
        return f"{self.id}/{self.votes}"

    def invitation_id(self) -> str:
        return f"{self.id}/invitation"

    def awaited(self) -> list[Player]:
        """Those who are invited, and have yet to sit down."""
        seated = {player.person.key for player in self.players}
        return [player for player in self.invited if player.person.key not in seated]

    def awaits(self, person: Person) -> bool:
        return person.key in (player.person.key for player in self.awaited())

    def seat_of(self, person: Person) -> Seat | None:
        return next((s for s in self.humans() if self.players[s].person.key == person.key), None)

    def seat_held_by(self, person: Person) -> Seat | None:
        """Even if they have left it."""
        return next((s for s, p in enumerate(self.players) if p.person.key == person.key), None)

    def name_for(self, wanted: str, seat: Seat | None = None) -> str:
        """A name that is safe to say, and that nobody in another seat answers to."""
        return distinct_name(wanted, (p.name for s, p in enumerate(self.players) if s != seat))

    def alarm(self, player: Player) -> float:
        """When a clock gives its warning; after that, when it ends."""
        assert player.deadline is not None and self.clock
        return player.deadline - (0 if player.warned or player.hold else self.clock * WARNING_SHARE)

    def next_due(self) -> float | None:
        """When something next happens by itself."""
        times = [self.expires, self.check_at, self.vote.expires if self.vote else None]
        times += [self.timer.expires] if self.timer and not self.paused else []
        times += [self.alarm(player) for player in self.players if player.deadline is not None]
        return min((time for time in times if time is not None), default=None)
