"""Connect Four on bitboards, with no evaluation."""

from typing import Annotated

from referee import (
    Document,
    GameInfo,
    Move,
    OneOf,
    OpenGame,
    Outcome,
    Prompt,
    Record,
    Turn,
)

COLUMNS, ROWS = 7, 6


class Board(Record):
    counters: list[int]
    """Each seat's, as bits: a column after another, with one to spare above each."""
    heights: list[int]
    history: list[int] = []
    is_won: bool = False


def open_columns(view: Board) -> list[int]:
    return [column for column, height in enumerate(view.heights) if height < ROWS]


class Drop(Move):
    """Drop a counter into a column."""

    syntax, example = "drop {column}", "drop 4"
    column: Annotated[int, OneOf(open_columns)]


class ConnectFour(OpenGame[Board]):
    info = GameInfo("connect4", "Connect Four", Board, [Drop])

    def setup(self, turn: Turn) -> Board:
        return Board([0, 0], [0] * COLUMNS)

    def status(self, state: Board) -> list[Prompt] | Outcome:
        seat = len(state.history) % 2
        if state.is_won:
            return Outcome([[1 - seat]])
        return Outcome() if len(state.history) == COLUMNS * ROWS else [Prompt(seat, [Drop])]

    def apply(self, state: Board, move: Drop, turn: Turn) -> None:
        state.counters[turn.seat] |= 1 << move.column * (ROWS + 1) + state.heights[move.column]
        state.heights[move.column] += 1
        state.history.append(move.column)
        own = state.counters[turn.seat]
        for step in (1, ROWS, ROWS + 1, ROWS + 2):
            pairs = own & own >> step
            if pairs & pairs >> 2 * step:
                state.is_won = True

    def render(self, view: Board) -> Document:
        return [" ".join(map(str, view.history))]
