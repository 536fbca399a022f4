"""The contract between the referee and a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from referee.core.contract.cards import CardFormat, Cards
from referee.core.values.documents import Document
from referee.core.values.errors import DeclarationError
from referee.core.values.records import Record, Seat

State = TypeVar("State")
View = TypeVar("View")
Options = TypeVar("Options")

Migration = Callable[[dict[str, Any]], dict[str, Any]]


class Move(Record, tag=True, tag_field="move"):
    """One kind of move. Its docstring is its help, and each field is `Annotated` with a domain.

    In `syntax`, `{field}` is a slot, `a|b` are spellings of one word, and `[...]` is optional.
    A tuple gives other word orders; the first is the one that the referee writes.
    """

    syntax: ClassVar[str | tuple[str, ...]]
    example: ClassVar[str]
    secret: ClassVar[bool] = False
    """Whether its refusals and examples go in private, even if its options use nothing hidden."""

    def __init_subclass__(cls, **config: Any) -> None:
        if "move" in vars(cls).get("__slots__", ()):
            raise DeclarationError(
                f"The move {cls.__name__} cannot call a field move, which the referee keeps for "
                "the kind of move: give the field another name"
            )
        super().__init_subclass__(**config)


@dataclass(frozen=True)
class Synonyms:
    """What else people say for one kind of move. Each is a list of phrases, parted by commas.

    Give a verb in its plain form: `hit` brings `hits` and `hitting`.
    """

    sure: str = ""
    """Each is as good as the move's verb."""
    maybe: str = ""
    """With one of these for its verb, the move is offered rather than played."""
    filler: str = ""
    """Words that may come with this move, and change nothing."""
    last: str = ""
    """Words that mark the end of a list whose order matters, such as `reserves`."""


@dataclass(frozen=True)
class Step:
    """One move of a tutorial, as it is typed. Seat 0 is the learner's, and 1 the computer's."""

    seat: Seat
    move: str
    lesson: str = ""
    """What the learner is told before it."""


@dataclass(frozen=True)
class Tutorial:
    """A guided match for one person and a computer, whose chance is always the same."""

    steps: Sequence[Step]
    options: str = ""
    opening: Sequence[Step] = ()
    """Played at once, in silence."""
    closing: str = ""
    """Said after the last step."""


class NoOptions(Record):
    """The options of a game that has none."""


@dataclass(frozen=True)
class GameInfo:
    """A game's name, moves, options and cards."""

    name: str
    """What people type after `!new`."""
    title: str
    state: type[Record]
    moves: Sequence[type[Move]]
    summary: str = ""
    rules: str = ""
    """Markdown. `!rules` finds its `##` headings, paragraphs and list items."""
    seats: tuple[int, int] = (2, 2)
    """The fewest and the most players."""
    teams: bool = False
    options: type[Record] = NoOptions
    cards: CardFormat | None = None
    migrations: Sequence[Migration] = field(default=())
    """The first turns a state of version 1 into version 2, and so on."""
    synonyms: Mapping[type[Move], Synonyms] = field(default_factory=dict, hash=False)
    tutorial: Tutorial | None = None

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class Table(msgspec.Struct, Generic[Options], frozen=True):
    """Who plays, and with what. Names can change during a match, so a state keeps seats."""

    names: tuple[str, ...]
    sides: tuple[str, ...]
    """Each seat's team; a player on their own is a side named after them."""
    options: Options
    cards: Cards
    creator: Seat = 0


class Prompt(msgspec.Struct):
    """One seat is asked for one move. Several prompts at once are simultaneous choices.

    A seat can have more than one, each with moves of its own.
    """

    seat: Seat
    moves: Sequence[type[Move]]
    """The kinds of move that are open, the most useful first: the example comes from it."""
    text: str = "{player} to move"
    """Said in the room. Prompts with the same text are said once, with all their players."""
    default: Move | None = None
    """Played when the clock runs out; a random move if there is none."""
    closed: str = ""
    """Why the game's other moves are not open."""
    turn: int | None = None
    """Timeouts with the same turn number count once towards a forfeit."""
    preparing: bool = False
    """A choice of deck or roster, for which computer players take the default."""
    optional: bool = False
    """The seat may move and need not, so it is neither announced nor timed."""
    hidden: bool = False
    """That the seat is asked is a secret: the room hears only what the game says."""


class Timer(msgspec.Struct, frozen=True):
    """It runs for as long as the game gives this name, which is public."""

    name: str
    seconds: float


class Outcome(Record):
    """The end: groups of seats, best first. Seats in no group share last place.

    `Outcome([[1]])` is a win for seat 1. It is a draw if several sides share first place, as in
    `Outcome()`.
    """

    ranks: list[list[Seat]] = []
    reason: str = ""
    winners: list[Seat] | None = None
    """In place of `ranks`: these seats win, whatever their sides, and all others lose."""


class Turn:
    """What a game can do, besides changing its state, while one move is applied.

    `Turn(seat)` is one that nobody hears, for a game that rehearses its own rules.
    """

    def __init__(self, seat: Seat, new_rng: Callable[[], Random] = lambda: Random(0)) -> None:
        self.seat = seat
        self.said: list[str] = []
        self.told: list[tuple[Seat, str]] = []
        self.hands: list[Seat] = []
        self.tallies: list[tuple[Seat, str, str]] = []
        self.reversible = True
        self._new_rng = new_rng
        self._rng: Random | None = None

    @property
    def rng(self) -> Random:
        """The only source of chance. A move that uses it cannot be undone."""
        if self._rng is None:
            self._rng = self._new_rng()
            self.reversible = False
        return self._rng

    def say(self, sentence: str) -> None:
        """Tell the room. A move's sentences make one line."""
        self.said.append(sentence)

    def tell(self, seat: Seat, sentence: str) -> None:
        """Tell one player, in private."""
        self.told.append((seat, sentence))

    def show_hand(self, seat: Seat) -> None:
        """Send that player `Game.hand`, as it is once the move is done."""
        self.hands.append(seat)

    def irreversible(self) -> None:
        """The move showed something hidden (a draw, a peek), so it cannot be undone."""
        self.reversible = False

    def tally(self, seat: Seat, kind: str, name: str) -> None:
        """Note for balance reports that a seat used something: `tally(0, "deck", "Swarm")`."""
        self.tallies.append((seat, kind, name))


class Game(ABC, Generic[State, View]):
    """A game's rules at one table. All that changes lives in the state, nothing in here."""

    info: ClassVar[GameInfo]

    def __init__(self, table: Table[Any]) -> None:
        self.table = table

    @abstractmethod
    def setup(self, turn: Turn) -> State:
        """The state at the start. Raise `Refusal` if the table cannot play with its options."""

    @abstractmethod
    def status(self, state: State) -> Sequence[Prompt] | Outcome:
        """Who is asked for what, or how the match ended. All but hidden prompts is public."""

    @abstractmethod
    def apply(self, state: State, move: Any, turn: Turn) -> None:
        """Change the state by `turn.seat`'s move, which its domains have already allowed."""

    @abstractmethod
    def observe(self, state: State, seat: Seat | None) -> View:
        """What a seat may know; for `None`, what the room may. Views are compared with `==`."""

    @abstractmethod
    def render(self, view: View) -> Document:
        """The stat sheet, from the room's view."""

    def stage(self, view: View) -> str:
        """Where the match stands, for the sheet's title: `round 2`."""
        return ""

    def hand(self, view: View, seat: Seat) -> Document:
        """What only this seat knows."""
        return []

    def explain_choices(self, view: View, seat: Seat) -> Document:
        """What the seat can do, with costs and effects. Without this, only names are listed."""
        return []

    def timer(self, state: State) -> Timer | None:
        """The timer that is running, if any. While one is, `status` may give no prompt."""
        return None

    def time_up(self, state: State, turn: Turn) -> None:
        """Change the state, as the timer has ended. This turn is no seat's."""
        raise NotImplementedError

    def join(self, state: State, turn: Turn) -> None:
        """Take in `turn.seat`, the table's new last seat, or raise `Refusal`. Without this, nobody
        joins after the start."""
        raise NotImplementedError

    def leave(self, state: State, turn: Turn) -> None:
        """Go on without `turn.seat`, at any point. Without this, the match ends with them last."""
        raise NotImplementedError

    def is_out(self, state: State, seat: Seat) -> bool:
        """Whether the seat has lost while others play on, and so has no vote and shares no draw."""
        return False

    def imagine(self, view: View, rng: Random) -> State:
        """A state that gives this view, with what is hidden made up. It may share parts with the
        view: the referee copies it. Without this, computer players move at random."""
        raise NotImplementedError

    def evaluate(self, view: View, seat: Seat) -> float:
        """How well the seat's side stands; more is better. Without this, computer players judge
        by playing matches out at random."""
        raise NotImplementedError

    def distance_to_win(self, view: View, seat: Seat) -> float | None:
        """How much the seat has still to do to win in this turn of theirs, or `None` if it plainly
        cannot. Where a turn has many moves, this leads computer players to a win that is there."""
        raise NotImplementedError


class OpenGame(Game[State, State]):
    """A game with nothing hidden: every view is the state."""

    def observe(self, state: State, seat: Seat | None) -> State:
        return state

    def imagine(self, view: State, rng: Random) -> State:
        return view


AnyGame = Game[Any, Any]


def supplies(game: type[AnyGame], method: str) -> bool:
    """Whether the game has its own version of an optional method."""
    return getattr(game, method) is not getattr(Game, method)
