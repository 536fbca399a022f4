"""Our computer players, and those that they are measured against."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from tictactoe import Board, Mark

from benchmarks.common import unpacked
from benchmarks.computers.connect_four import Drop
from referee import Move, Outcome, Prompt
from referee.computer import search
from referee.computer.selfplay import SelfPlay

RELEASE = "04d4f77"
CONNECT_FOUR_SECONDS = 0.2

Player = Callable[[SelfPlay, Prompt], Move | None]


@cache
def _peer(python: str, script: str, path: str = "") -> Callable[..., Any]:
    process = subprocess.Popen(
        [python, Path(__file__).with_name(script)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": path},
    )

    def ask(*question: object) -> Any:
        print(json.dumps(question), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    return ask


def unpack_release(folder: Path) -> None:
    os.environ["RELEASED_CODE"] = unpacked(RELEASE, folder)


def released(play: SelfPlay, prompt: Prompt) -> Move:
    """With the release's search and evaluation, on today's cards."""
    rulebook, ask = (
        play.rulebook,
        _peer(sys.executable, "peer_release.py", os.environ["RELEASED_CODE"]),
    )
    position = rulebook.cards.encoded.decode(), rulebook.encode(play.state).hex(), prompt.seat
    answer = ask(rulebook.info.name, *position, play.choices.random())
    return rulebook.decode_move(bytes.fromhex(answer))


def openspiel(play: SelfPlay, prompt: Prompt) -> Move:
    ask = _peer(".venv-openspiel/bin/python", "peer_openspiel.py")
    return Drop(ask(play.state.history, CONNECT_FOUR_SECONDS))


def hurried(play: SelfPlay, prompt: Prompt) -> Move | None:
    search.THINKING_TIME = CONNECT_FOUR_SECONDS
    return search.choose(play.question(prompt, "hard"))


def perfect(play: SelfPlay, prompt: Prompt) -> Move:
    """Any of the best moves at tic-tac-toe."""

    def options(marked: str) -> dict[str, int]:
        return {square: -value(marked + square) for square in "123456789" if square not in marked}

    def value(marked: str) -> int:
        position = frozenset(marked[::2]), frozenset(marked[1::2])
        if position not in _values:
            end = play.game.status(Board(marked))
            is_over = isinstance(end, Outcome)
            _values[position] = -bool(end.ranks) if is_over else max(options(marked).values())
        return _values[position]

    values = options(play.state.marked)
    return Mark(play.choices.choice([s for s in values if values[s] == max(values.values())]))


_values: dict[object, int] = {}

PLAYERS: dict[str, Player] = {
    "easy": lambda play, prompt: play.computer_move(prompt, "easy"),
    "normal": lambda play, prompt: play.computer_move(prompt, "normal"),
    "hard": lambda play, prompt: play.computer_move(prompt, "hard"),
    "random": lambda play, prompt: play.random_move(prompt),
    "the released hard": released,
    "hard in 0.2 s": hurried,
    "OpenSpiel": openspiel,
    "perfect play": perfect,
}
