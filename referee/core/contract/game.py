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
from referee.core.values.reports import Report, worded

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
        if "move" in getattr(cls, "__slots__", ()):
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
    """Phrases that are as good as the move's verb."""
    maybe: str = ""
    """Phrases that may stand for the verb, with which the move is offered rather than played."""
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
    """The text that the learner is told before the move."""


@dataclass(frozen=True)
class Tutorial:
    """A guided match for one person and a computer, whose chance is always the same."""

    steps: Sequence[Step]
    options: str = ""
    opening: Sequence[Step] = ()
    """Steps that are played at once, in silence."""
    closing: str = ""
    """The text that is said after the last step."""


class NoOptions(Record):
    """The options of a game that has none."""


@dataclass(frozen=True)
class GameInfo:
    """A game's name, moves, options and cards."""

    name: str
    """The name that people type after `!new`."""
    title: str
    state: type[Record]
    moves: Sequence[type[Move]]
    summary: str = ""
    rules: str = ""
    """The rules in Markdown. `!rules` finds its `##` headings, paragraphs and list items."""
    seats: tuple[int, int] = (2, 2)
    """The fewest and the most players."""
    teams: bool = False
    options: type[Record] = NoOptions
    cards: CardFormat | None = None
    migrations: Sequence[Migration] = field(default=())
    """Upgrades for stored states. The first turns version 1 into version 2, and so on."""
    synonyms: Mapping[type[Move], Synonyms] = field(default_factory=dict, hash=False)
    tutorial: Tutorial | None = None
    adjustments: Sequence[type[Move]] = ()
    """What a player can change by hand, after `!adjust`, in or out of turn. See `Game.adjust`."""
    manual: bool = False
    """Whether players apply the rules themselves. Then any match allows adjustments, none is rated,
    no computer plays, and a freely worded move is only offered, since every move is legal."""
    open_seating: bool = False
    """Whether anyone in the room takes a seat, through `Game.join`, by making a move."""
    starting_score: int | None = None
    """What a player brings to their first match, if scores last. See `Outcome.scores`."""
    pictures: bool = False
    """Whether each turn comes with a picture, where one can be uploaded, unless told otherwise."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class Table(msgspec.Struct, Generic[Options], frozen=True):
    """A match's players, options and cards. Names can change in a match, so a state keeps seats."""

    names: tuple[str, ...]
    sides: tuple[str, ...]
    """The team of each seat. A player on their own is a side named after them."""
    options: Options
    cards: Cards
    creator: Seat = 0
    brought: tuple[int, ...] = ()
    """The lasting score that each seat had as it sat down, in a game with a `starting_score`."""


class Prompt(msgspec.Struct):
    """A request to one seat for one move. Several prompts at once are simultaneous choices.

    A seat can have more than one, each with moves of its own.
    """

    seat: Seat
    moves: Sequence[type[Move]]
    """The kinds of move that are open, the most useful first: the example comes from it."""
    text: str = "{player} to move"
    """The words for the room. Prompts with the same text are said once, with all their players."""
    default: Move | None = None
    """The move that is played when the clock runs out. With none, a random move is."""
    closed: str = ""
    """The reason why the game's other moves are not open."""
    turn: int | None = None
    """The turn's number. Timeouts with the same number count once towards a forfeit."""
    preparing: bool = False
    """Whether this is a choice of deck or roster, for which computer players take the default."""
    optional: bool = False
    """Whether the seat need not move, in which case the prompt is neither announced nor timed."""
    hidden: bool = False
    """Whether it is secret that the seat is asked. The room hears only what the game says."""


class Timer(msgspec.Struct, frozen=True):
    """A game's own countdown, which runs for as long as the game gives its name. That is public."""

    name: str
    seconds: float


class Window(Timer, frozen=True):
    """A timer in which some seats may answer. It ends early once all of them have said `pass`."""

    seats: Sequence[Seat]
    """All who could have an answer, as far as the room knows."""


class Outcome(Record):
    """The end: groups of seats, best first. Seats in no group share last place.

    `Outcome([[1]])` is a win for seat 1. It is a draw if several sides share first place, as in
    `Outcome()`.
    """

    ranks: list[list[Seat]] = []
    reason: str = ""
    winners: list[Seat] | None = None
    """The seats that win, whatever their sides, while all others lose. It replaces `ranks`."""
    scores: list[int] | None = None
    """The lasting score that each seat leaves with, in a game with a `starting_score`."""

    @classmethod
    def by_scores(cls, points: Mapping[Seat, float]) -> "Outcome":
        """Return the outcome in which more points is a better place, and equal ones share it."""
        best_first = sorted(set(points.values()), reverse=True)
        return cls([[seat for seat in points if points[seat] == each] for each in best_first])


class Turn:
    """What a game can do, besides changing its state, while one move is applied.

    `Turn(seat)` is one that nobody hears, for a game that rehearses its own rules.
    """

    def __init__(self, seat: Seat, new_rng: Callable[[], Random] = lambda: Random(0)) -> None:
        self.seat = seat
        self.reports: list[Report] = []
        self.advice: dict[str, str] = {}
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

    @property
    def said(self) -> list[str]:
        """The sentences that the room hears, which make one line."""
        return worded(self.reports)

    def say(self, sentence: str) -> None:
        """Tell the room. A sentence that ends in `!` stands out."""
        self.reports.append(Report(sentence))

    def report(self, cause: str, who: str, what: str, now: str = "") -> None:
        """Tell the room one result: `report("Jet uses Egg Bomb", "Amy", "takes 7", "HP 9/40")`.

        Results that follow each other with the same cause make one sentence, and so does a
        sentence just said, if it is their cause. `what` begins with a verb.
        """
        self.reports.append(Report(cause, who, what, now))

    def advise(self, topic: str, sentence: str) -> None:
        """Warn the mover, in the room. A person hears each topic once, and a computer never."""
        self.advice[topic] = sentence

    def tell(self, seat: Seat, sentence: str) -> None:
        """Tell one player, in private."""
        self.told.append((seat, sentence))

    def show_hand(self, seat: Seat) -> None:
        """Send that player `Game.hand`, as it is once the move is done."""
        self.hands.append(seat)

    def irreversible(self) -> None:
        """Forbid undoing the move, as it showed something hidden, such as a draw or a peek."""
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
        """Return the first state. Raise `Refusal` if the table cannot play with its options."""

    @abstractmethod
    def status(self, state: State) -> Sequence[Prompt] | Outcome:
        """Return who must move and how, or the outcome. All of it is public but hidden prompts."""

    @abstractmethod
    def apply(self, state: State, move: Any, turn: Turn) -> None:
        """Change the state in place by `turn.seat`'s move, whose fields are already validated."""

    @abstractmethod
    def observe(self, state: State, seat: Seat | None) -> View:
        """Return what a seat may know, or for `None` the room. Views are compared with `==`."""

    @abstractmethod
    def render(self, view: View) -> Document:
        """Return the board and scores to display, given the public view of the match."""

    def drawing(self, view: View) -> str:
        """Return the public view as SVG, for pictures and pages, in place of `render`."""
        return ""

    def stage(self, view: View) -> str:
        """Return where the match stands, for the sheet's title: `round 2`."""
        return ""

    def hand(self, view: View, seat: Seat) -> Document:
        """Return a display of what only this player may see, such as the cards in their hand."""
        return []

    def explain_choices(self, view: View, seat: Seat) -> Document:
        """Return what the seat can do, with costs. If that is empty, `!choices` lists names."""
        return []

    def is_good_example(self, view: View, seat: Seat, move: Any) -> bool:
        """Return whether a legal move is fit to show after `Try:`, unlike an idle one."""
        return True

    def timer(self, state: State) -> Timer | None:
        """Return the timer that is running, if any. While one is, `status` may give no prompt."""
        return None

    def time_up(self, state: State, turn: Turn) -> None:
        """Change the state in place when the game's timer runs out. No player owns this `turn`."""
        raise NotImplementedError

    def join(self, state: State, turn: Turn) -> None:
        """Take in `turn.seat`, the table's new last seat, or raise `Refusal`. Without this, nobody
        joins after the start."""
        raise NotImplementedError

    def leave(self, state: State, turn: Turn) -> None:
        """Go on without `turn.seat`, at any point. Without this, the match ends with them last."""
        raise NotImplementedError

    def adjust(self, state: State, adjustment: Any, turn: Turn) -> None:
        """Change the state in place by one of `info.adjustments`, and by all that follows from it.

        The room is told the adjustment's own words, unless it is secret.
        """
        raise NotImplementedError

    def is_out(self, state: State, seat: Seat) -> bool:
        """Return whether the seat has lost while others play on, so shares no vote or draw."""
        return False

    def imagine(self, view: View, rng: Random) -> State:
        """Return a state that gives this view, with what is hidden made up. It may share parts with
        the view: the referee copies it. Without this, computer players move at random."""
        raise NotImplementedError

    def evaluate(self, view: View, seat: Seat) -> float:
        """Return how well the seat's side stands; more is better. Without this, computer players
        judge by playing matches out at random."""
        raise NotImplementedError

    def distance_to_win(self, view: View, seat: Seat) -> float | None:
        """Return how much the seat has still to do to win in this turn, or `None` if it plainly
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
    """Return whether the game has its own version of an optional method."""
    return getattr(game, method) is not getattr(Game, method)
