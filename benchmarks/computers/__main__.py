"""Measures the computer players, and prints each result with its target."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.common import GAMES
from benchmarks.computers.duels import duel
from benchmarks.computers.missed_wins import missed_wins
from benchmarks.computers.players import unpack_release
from referee.app import logs

DUELS = {
    "easy": (GAMES, "easy", "random", ""),
    "normal": (GAMES, "normal", "easy", ""),
    "hard": (GAMES, "hard", "normal", "win 60%"),
    "released": (GAMES, "hard", "the released hard", "win 60%"),
    "tic-tac-toe": (["tictactoe"], "hard", "perfect play", "never lose"),
    "connect-four": (["connect4"], "hard in 0.2 s", "OpenSpiel", "score 50%"),
}
MEASURES = [*DUELS, "wins"]


def _results(name: str, only: str, matches: int, seed: int) -> Iterator[str]:
    if name == "wins":  # `hard` looks for them just as `normal` does.
        yield from (missed_wins(game, "normal", matches) for game in GAMES if only in ("", game))
        return
    games, one, other, target = DUELS[name]
    for game in (game for game in games if only in ("", game)):
        yield duel(game, one, other, matches, seed) + f"; target: {target}" * bool(target)


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(MEASURES))] = None,
    game: str = "",
    matches: int = 200,
    seed: int = 0,
) -> None:
    logs.configure("error")
    with tempfile.TemporaryDirectory() as folder:
        unpack_release(Path(folder))
        for name in names or MEASURES:
            start = time.monotonic()
            for result in _results(name, game, matches, seed):
                print(f"{result} ({time.monotonic() - start:.0f} s)", flush=True)
                start = time.monotonic()


if __name__ == "__main__":
    typer.run(main)
