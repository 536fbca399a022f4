"""Both shipped games behind one face, and a tiny game whose faults can be switched on."""

from typing import Annotated, NamedTuple

from referee import Between, GameInfo, Move, OpenGame, Outcome, Prompt, Record
from referee.testing import ChatTable
from sccg import Sccg
from smite2 import Smite2

ROSTER = "pick Sonic, Tails, Amy, Shadow, Rouge"


class Scene(NamedTuple):
    """A match in which alice is on turn, with a move that can be undone and keeps her on turn."""

    table: ChatTable
    move: str


def sccg_at_round_two(options="", **settings):
    """alice is on turn, with Sonic, Tails and Amy; bob's Knuckles defends with 9."""
    table = ChatTable(Sccg, **settings)
    table.start("alice", "bob", options=options)
    table.play("alice", ROSTER)
    table.play("bob", "pick Knuckles, Tails, Shadow, Amy, Rouge")
    table.play("alice", "Amy speed-defend 1")
    table.play("bob", "Knuckles speed-defend 9")
    return table


def sccg_scene(options="", **settings):
    return Scene(sccg_at_round_two(options, **settings), "Sonic attack Knuckles")


def smite2_scene(options="", **settings):
    table = ChatTable(Smite2, **settings)
    table.start("alice", "bob", options=f'first=creator location="Mid Lane" {options}')
    for player in ("alice", "bob"):
        table.whisper(player, "deck 40 The Minotaur")
    for player in ("alice", "bob") * 5:  # To level 6, at which it can be played.
        table.play(player, "end")
    return Scene(table, "play Minotaur")


def hand_to_computer(table, level="normal"):
    """bob's seat goes to a computer player."""
    table.say("bob", f"!handover bot {level}")
    return table.say("alice", "!yes")


class Count(Record):
    total: int = 0
    on_turn: int = 0


class Add(Move):
    """Add to the total."""

    syntax = "add {amount}"
    example = "add 2"
    amount: Annotated[int, Between(1, 3)]


class Race(OpenGame[Count]):
    """Whoever reaches ten wins."""

    info = GameInfo("race", "Race", Count, [Add], seats=(2, 4), teams=True)

    def setup(self, turn):
        return Count()

    def status(self, state):
        if state.total >= 10:
            return Outcome([[(state.on_turn - 1) % len(self.table.names)]])
        return [Prompt(state.on_turn, [Add])]

    def apply(self, state, move, turn):
        state.total += move.amount
        state.on_turn = (turn.seat + 1) % len(self.table.names)
        turn.say(f"The total is {state.total}.")

    def render(self, view):
        return [f"total {view.total}"]


class Buggy(Race):
    """Raises, half way through the move, when anyone adds 3."""

    def apply(self, state, move, turn):
        super().apply(state, move, turn)
        if move.amount == 3:
            raise ZeroDivisionError("the author's mistake")
