"""Tic-tac-toe for Referee."""

from typing import Annotated

import referee
from referee import Document, GameInfo, Grid, OneOf, Option, Outcome, Prompt, Turn

ROWS = ["123", "456", "789"]
LINES = [set(line) for line in [*ROWS, "147", "258", "369", "159", "357"]]


class Board(referee.Record):
    marked: str = ""  # The squares in the order of play: X has every other one, from the first.


def squares(view: Board) -> list[Option]:
    return [Option(s, s, f"{s} is taken" if s in view.marked else "") for s in "123456789"]


class Mark(referee.Move):
    """Put your mark on a free square."""

    syntax = "mark|play {square}"
    example = "mark 5"
    square: Annotated[str, OneOf(squares)]


class TicTacToe(referee.OpenGame[Board]):
    info = GameInfo("tictactoe", "Tic-tac-toe", Board, [Mark], summary="Get three in a row")

    def setup(self, turn: Turn) -> Board:
        return Board()

    def status(self, state: Board) -> list[Prompt] | Outcome:
        seat = len(state.marked) % 2
        if any(map(set(state.marked[1 - seat :: 2]).issuperset, LINES)):
            return Outcome([[1 - seat]])
        return Outcome() if len(state.marked) == 9 else [Prompt(seat, [Mark])]

    def apply(self, state: Board, move: Mark, turn: Turn) -> None:
        state.marked += move.square
        turn.say(f"{'XO'[turn.seat]} on {move.square}.")

    def render(self, view: Board) -> Document:
        marks = {square: "XO"[at % 2] for at, square in enumerate(view.marked)}
        return [Grid([[marks.get(square, square) for square in row] for row in ROWS])]


@referee.hookimpl
def referee_games() -> list[type[TicTacToe]]:
    return [TicTacToe]
