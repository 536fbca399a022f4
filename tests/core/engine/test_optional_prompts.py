"""Prompts that need no answer, and the limits that keep computer players from looping."""

import pytest

from referee import Outcome, Prompt
from referee.core.match import pacing
from referee.testing import ChatTable
from tests.harness.games import Add
from tests.harness.toys import Cheer, Cheering


@pytest.fixture
def table():
    table = ChatTable(Cheering)
    table.start("alice", "bob", options="clock=1m")
    return table


def against_a_computer(game):
    table = ChatTable(game)
    table.say("alice", "!new race")
    table.say("alice", "!bot easy")
    return table, table.say("alice", "!start")


def test_it_is_not_announced_and_its_move_does_not_repeat_the_prompt(table):
    assert table.play("alice", "add 1") == "The total is 1. bob to move. Try: add 2"
    assert table.play("alice", "cheer") == "alice cheers."


def test_it_has_no_clock_and_earns_no_strike(table):
    table.play("alice", "add 1")
    assert "alice" not in table.wait(59)


@pytest.mark.parametrize("who", ["alice", "bob"])
def test_its_move_wins_nobody_time(table, who):
    table.wait(20)
    table.play(who, "cheer")
    assert "40s left" in table.say("bob", "!turn")


def test_its_move_can_be_undone_and_survives_a_restart(table):
    table.play("bob", "cheer")
    table.restart()
    table.say("bob", "!undo")
    assert "bob's last move is undone" in table.say("alice", "!yes")


def test_a_computer_gets_it_once_for_each_move_of_a_person():
    table, said = against_a_computer(Cheering)
    assert said.count("Robo cheers") == 1
    table.restart()
    assert table.wait(5) == ""
    assert table.play("alice", "cheer").count("Robo cheers") == 1


class Standing(Cheering):
    """The computer must cheer for ever, while alice is asked to add."""

    def status(self, state):
        return [Prompt(0, [Add]), Prompt(1, [Cheer])]


def test_a_computer_with_a_standing_prompt_waits_for_the_person_who_is_asked():
    table, said = against_a_computer(Standing)
    assert said.count("Robo cheers") == pacing.PATIENCE
    assert table.play("alice", "add 1").count("Robo cheers") == pacing.PATIENCE


class Soliloquy(Cheering):
    def status(self, state):
        return Outcome() if state.total else [Prompt(1, [Cheer])]


def test_a_computer_that_never_gets_to_an_end_is_paused():
    table, said = against_a_computer(Soliloquy)
    assert "gone on too long by themselves, so I have paused the match" in said
    assert len(said) < 400
    assert table.wait(3600) == ""
