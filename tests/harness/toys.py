"""Small games, each with one of the contract's rarer features; and the examples, as modules."""

from functools import cache
from typing import Annotated

from msgspec.structs import replace

from referee import (
    Game,
    GameInfo,
    Move,
    OneOf,
    Option,
    Outcome,
    Prompt,
    Record,
    Refusal,
    Timer,
)
from referee.loading.plugins import imported
from tests.harness.command import ROOT
from tests.harness.games import Add, Count, Race


@cache
def example(name):
    (file,) = (ROOT / "examples" / name).glob(f"{name}*.py")
    return imported(file)


class Cheer(Move):
    """Make a noise."""

    syntax, example = "cheer", "cheer"


class Cheering(Race):
    """Anyone can cheer, at any time."""

    info = GameInfo("race", "Race", Count, [Add, Cheer], seats=(2, 4))

    def status(self, state):
        status, seats = super().status(state), range(len(self.table.names))
        if isinstance(status, Outcome):
            return status
        return [*status, *(Prompt(seat, [Cheer], optional=True) for seat in seats)]

    def apply(self, state, move, turn):
        if isinstance(move, Cheer):
            turn.say(f"{self.table.names[turn.seat]} cheers.")
        else:
            super().apply(state, move, turn)


class Creeping(Race):
    """The total creeps up by one in every 30 seconds, and no move puts that off."""

    def timer(self, state):
        return Timer("the tide", 30)

    def time_up(self, state, turn):
        state.total += 1
        turn.say(f"The tide makes it {state.total}.")


class Open(Race):
    """Newcomers are welcome while the total is even."""

    def join(self, state, turn):
        if state.total % 2:
            raise Refusal("The total is odd.")
        turn.say(f"Seat {turn.seat} is taken.")

    def leave(self, state, turn):
        state.on_turn = 0


class Plot(Record):
    spy: int | None
    total: int = 0
    on_turn: int = 0
    marked: int | None = None


def anyone(table):
    return [Option(seat, name) for seat, name in enumerate(table.names)]


class Mark(Move):
    """As the spy, name a victim. It is not `secret`, as an author may forget to make it."""

    syntax, example = "mark {player}", "mark bob"
    player: Annotated[int, OneOf(anyone)]


class Spy(Game[Plot, Plot]):
    """A race, during which the spy must mark someone after every move."""

    info = GameInfo("spy", "Spy", Plot, [Add, Mark], seats=(3, 4))

    def setup(self, turn):
        return Plot(turn.rng.randrange(len(self.table.names)), marked=0)

    def status(self, state):
        if state.total >= 30:
            return Outcome(winners=[0])
        marking = Prompt(state.spy, [Mark], "{player} to mark someone", hidden=True)
        return [Prompt(state.on_turn, [Add]), *[marking] * (state.marked is None)]

    def apply(self, state, move, turn):
        if isinstance(move, Mark):
            state.marked = move.player
        else:
            state.total, state.marked = state.total + move.amount, None
            state.on_turn = (turn.seat + 1) % len(self.table.names)
            turn.say(f"The total is {state.total}.")

    def observe(self, state, seat):
        return state if seat == state.spy else replace(state, spy=None, marked=None)

    def render(self, view):
        return [f"total {view.total}"]
