"""Away from a live match, counts bound every search and the clock changes nothing."""

from itertools import count
from types import SimpleNamespace
from typing import Annotated

import pytest

from referee import GameInfo, Move, OneOf, Prompt
from referee.app.simulation.runner import Plan, play_one
from referee.computer import search, thinker
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.match.rulebook import Rulebook
from referee.testing import check_game
from tests.harness.command import referee
from tests.harness.games import Add, Count, Race

RACING_CLOCK = """
from itertools import count
from types import SimpleNamespace

from referee.computer import thinker

thinker.time = SimpleNamespace(monotonic=count(step=3600).__next__)
"""


def set_clock(monkeypatch, seconds_a_step):
    clock = SimpleNamespace(monotonic=count(step=seconds_a_step).__next__)
    monkeypatch.setattr(thinker, "time", clock)


def first_move(game, level):
    rulebook = Rulebook(game)
    play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), 0)
    return play.computer_move(next(play.prompts()), level)


@pytest.mark.slow
def test_a_racing_clock_does_not_change_a_simulations_report(tmp_path):
    """The command runs in processes of its own, each of which loads the clock as a plugin."""
    clock = tmp_path / "racing.py"
    clock.write_text(RACING_CLOCK)
    simulate = ["simulate", "sccg", "field=1", "reserves=0", "items=0", "--matches", 2, "--json"]
    raced = referee(*simulate, "--jobs", 2, "--plugins", clock)
    assert "plugin skipped" not in raced.stderr
    assert raced.stdout == referee(*simulate, "--jobs", 1).stdout


def test_a_racing_clock_does_not_change_a_simulated_match(monkeypatch):
    plan = Plan("sccg", options="field=1 reserves=0 items=0")
    monkeypatch.setattr(search, "THINKING_TIME", 1.5)
    set_clock(monkeypatch, 0)
    unhurried = play_one(plan, 0)
    set_clock(monkeypatch, 3600)
    assert play_one(plan, 0) == unhurried


def test_a_racing_clock_does_not_change_what_check_game_tries(monkeypatch):
    def positions_judged(seconds_a_step):
        judged = []

        class Judged(Race):
            def evaluate(self, view, seat):
                judged.append(view.total)
                return 0

        set_clock(monkeypatch, seconds_a_step)
        check_game(Judged, matches=1)
        return judged

    monkeypatch.setattr(search, "THINKING_TIME", 1.5)
    assert positions_judged(3600) == positions_judged(0)


class Unending(Race):
    def status(self, state):
        return [Prompt(state.on_turn, [Add], turn=state.total)]


class UnendingTurn(Race):
    """One seat moves for ever, and no two lines of play meet."""

    def status(self, state):
        return [Prompt(0, [Add], turn=0)]

    def apply(self, state, move, turn):
        state.total = 4 * state.total % 1_000_003 + move.amount

    def evaluate(self, view, seat):
        return view.total


class GuidedTurn(UnendingTurn):
    def distance_to_win(self, view, seat):
        return 1


@pytest.mark.parametrize("game", [Unending, UnendingTurn, GuidedTurn])
def test_a_search_ends_in_a_game_that_never_does(game):
    assert isinstance(first_move(game, "hard"), Add)


class Dial(Move):
    """Set four dials, in one of 10**12 ways."""

    syntax, example = "dial {a} {b} {c} {d}", "dial 1 2 3 4"
    a: Annotated[int, OneOf(range(1000))]
    b: Annotated[int, OneOf(range(1000))]
    c: Annotated[int, OneOf(range(1000))]
    d: Annotated[int, OneOf(range(1000))]


class Safe(Race):
    info = GameInfo("safe", "Safe", Count, [Dial])

    def status(self, state):
        return [Prompt(0, [Dial])]

    def apply(self, state, move, turn):
        state.total = move.a

    def evaluate(self, view, seat):
        return view.total


def test_a_computer_samples_moves_that_are_too_many_to_list():
    assert first_move(Safe, "easy").a > 0  # In order, the first thousand million have a = 0.
