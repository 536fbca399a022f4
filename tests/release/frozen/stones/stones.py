"""Stones: take stones from a pile in turn. Whoever takes the last one wins."""

from typing import Annotated

from referee import (
    Between,
    Document,
    GameInfo,
    Move,
    OpenGame,
    Outcome,
    Prompt,
    Record,
    Turn,
    hookimpl,
    plural,
)


class Pile(Record):
    """The state: all that changes during a match. It is saved after every move."""

    stones: int = 15
    on_turn: int = 0


def most_to_take(view: Pile) -> int:
    return min(3, view.stones)


class Take(Move):
    """Take up to three stones from the pile."""

    syntax = "take {stones} [stone|stones]"
    example = "take 2"
    stones: Annotated[int, Between(1, most_to_take)]


class LastStone(OpenGame[Pile]):
    info = GameInfo(
        name="stones",
        title="Stones",
        summary="Take the last stone to win",
        rules="Players take one to three stones in turn. Whoever takes the last stone wins.",
        state=Pile,
        moves=[Take],
    )

    def setup(self, turn: Turn) -> Pile:
        return Pile()

    def status(self, state: Pile) -> list[Prompt] | Outcome:
        if state.stones == 0:
            return Outcome([[1 - state.on_turn]])
        return [Prompt(state.on_turn, [Take])]

    def apply(self, state: Pile, move: Take, turn: Turn) -> None:
        state.stones -= move.stones
        state.on_turn = 1 - turn.seat
        turn.say(f"{self.table.names[turn.seat]} takes {move.stones}, leaving {state.stones}.")

    def render(self, view: Pile) -> Document:
        return [f"{plural(view.stones, 'stone')}: {'o ' * view.stones}"]


@hookimpl
def referee_games() -> list[type[LastStone]]:
    return [LastStone]
