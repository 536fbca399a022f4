"""What each level finds, in positions whose best move is known."""

from random import Random
from typing import Annotated

import pytest

from referee import Between, Game, GameInfo, Move, Outcome, Prompt, Record
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.match.rulebook import Rulebook
from referee.testing import ChatTable
from sccg import Sccg
from tests.harness.games import Add, Count, Race
from tests.harness.toys import example
from tests.plugins.smite2.test_computer import against_computer


def choices(game, state, level, seeds=10):
    rulebook = Rulebook(game)
    play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), 0)
    play.state, found = state, []
    for seed in range(seeds):
        play.choices = Random(seed)
        found.append(play.computer_move(play.game.status(state)[0], level))
    return found


@pytest.mark.parametrize(
    ("marked", "safe"),
    [("1", "5"), ("5", "1379"), ("159", "2468"), ("519", "37"), ("152", "3"), ("1425", "3")],
)
def test_hard_never_makes_a_losing_move_at_tic_tac_toe(marked, safe):
    module = example("tictactoe")
    moves = choices(module.TicTacToe, module.Board(marked), "hard", seeds=3)
    assert {move.square for move in moves} <= set(safe)


@pytest.mark.parametrize("has_evaluation", [False, True])
def test_hard_proves_a_win_several_turns_away(has_evaluation):
    class Greedy(Race):
        def evaluate(self, view, seat):
            return view.total

    # Whoever leaves 2, and then 6, reaches 10.
    assert choices(Greedy if has_evaluation else Race, Count(), "hard") == [Add(2)] * 10


class Secret(Record):
    prize: int | None
    choice: int = 0


class Take(Move):
    """Open one of three doors, or settle for a draw with the fourth."""

    syntax, example = "take {door}", "take 1"
    door: Annotated[int, Between(1, 4)]


class Doors(Game):
    info = GameInfo("doors", "Doors", Secret, [Take])

    def setup(self, turn):
        return Secret(1)

    def status(self, state):
        if not state.choice:
            return [Prompt(0, [Take])]
        return Outcome() if state.choice == 4 else Outcome([[int(state.choice != state.prize)]])

    def apply(self, state, move, turn):
        state.choice = move.door

    def observe(self, state, seat):
        return Secret(None, state.choice)

    def imagine(self, view, rng):
        return Secret(rng.randint(1, 3), view.choice)

    def render(self, view):
        return []


def test_a_win_in_one_imagined_world_is_no_proof():
    assert choices(Doors, Secret(1), "hard", seeds=3) == [Take(4)] * 3


def sccg_end(level, knuckles_hp):
    table = ChatTable(Sccg)
    table.start("alice", "bob", options="field=1 reserves=0 items=0")
    table.play("alice", "pick Knuckles")
    table.play("bob", "pick Jet")
    table.play("alice", "Knuckles equip Power Gloves")
    table.play("bob", "Jet speed-defend 1")
    table.say("bob", f"!handover bot {level}")
    table.say("alice", "!yes")
    with table.editing() as state:
        state.players[0].field[0].hp = knuckles_hp
    return table.play("alice", "end")


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_win_that_takes_the_whole_turn_and_every_point_of_speed_is_taken(level):
    # Three attacks of 13 AP, with 22 SP of boost.
    assert "Robo wins" in sccg_end(level, 3 * 13 + 22)


def test_it_attacks_a_tower_that_is_about_to_fall():
    table = against_computer(theirs=["Knight"])
    with table.editing() as state:
        state.board.players[0].structures[0].hp = 3
    assert "Tier 1 falls" in table.play("alice", "end")


def test_it_breaks_the_phoenix_with_no_more_than_it_needs_and_then_hits_the_titan():
    table = against_computer(theirs=["Colossus", "Grunt"], fallen=2)
    with table.editing() as state:
        state.board.players[0].structures[2].hp = 4
    assert "Robo wins" in table.play("alice", "end")


def test_easy_is_a_beginner_who_always_notices_an_attack():
    rulebook = Rulebook(Sccg, ChatTable(Sccg)._referee.engine.games["sccg"].cards)
    play, kinds = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), 0), []
    for prompt in play.prompts():
        move = play.computer_move(prompt, "easy")
        kinds.append(type(move).__name__)
        play.apply(prompt, move)
    assert kinds.count("Attack") > len(kinds) / 3 and not {"Pass", "End"} & set(kinds[:30])
