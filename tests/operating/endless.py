"""A plugin that loops for ever, wherever its options say."""

import os
import time
from contextlib import suppress
from typing import Annotated

import referee


class Count(referee.Record):
    total: int = 0


class Options(referee.Record):
    thought: str = "sound"


class Add(referee.Move):
    """Add to the total."""

    syntax, example = "add {amount}", "add 1"
    amount: Annotated[int, referee.Between(1, 3)]


class Endless(referee.OpenGame[Count]):
    info = referee.GameInfo("endless", "Endless", Count, [Add], options=Options)

    def setup(self, turn):
        return Count()

    def status(self, state):
        return [referee.Prompt(state.total % 2, [Add])]

    def apply(self, state, move, turn):
        state.total += 1
        is_endless = move.amount > 1 and turn.seat == 0
        if is_endless:
            print("looping", flush=True)
        while is_endless:
            with suppress(Exception):
                time.sleep(60 if move.amount == 3 else 0)
        turn.say(f"Move {state.total}.")

    def evaluate(self, view, seat):
        if self.table.options.thought == "crash":
            os._exit(1)
        while self.table.options.thought == "loop":
            pass
        return 0

    def render(self, view):
        return [f"total {view.total}"]


@referee.hookimpl
def referee_games():
    return [Endless]


@referee.hookimpl
def referee_match_finished(result):
    while True:
        pass
