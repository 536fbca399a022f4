"""A game's timer, a total clock, and the rule that a new prompt gets a new clock."""

import pytest

from referee import Outcome, Prompt, Timer
from referee.core.match.rulebook import Rulebook
from referee.core.replay import replay
from referee.testing import ChatTable
from tests.harness.games import Add, Race
from tests.harness.hall import Hall
from tests.harness.toys import Cheer, Cheering, Creeping


def started(game, options=""):
    table = ChatTable(game)
    table.start("alice", "bob", options=options)
    return table


def test_a_timer_runs_on_through_moves_and_again_after_its_end():
    table = started(Creeping)
    table.wait(20)
    table.play("alice", "add 2")
    assert "10s left of the tide" in table.say("carol", "!turn")
    assert table.wait(10) == "The tide makes it 3."
    assert (table.wait(29), table.wait(1)) == ("", "The tide makes it 4.")


def test_a_new_name_is_a_new_timer():
    class Stages(Creeping):
        def timer(self, state):
            return Timer(f"stage {state.total}", 30)

    table = started(Stages)
    table.wait(20)
    table.play("alice", "add 2")
    assert (table.wait(29), table.wait(1)) == ("", "The tide makes it 3.")


def test_a_timer_stands_still_while_the_referee_is_down():
    table = started(Creeping)
    table.wait(10)
    table.restart(down_for=3600)
    assert (table.wait(19), table.wait(1)) == ("", "The tide makes it 1.")


def test_a_timer_stands_still_in_a_pause():
    table = started(Creeping)
    table.wait(10)
    table.say("alice", "!pause")
    table.say("bob", "!yes")
    assert table.wait(3600) == ""
    table.say("alice", "!resume")
    table.say("bob", "!yes")
    assert (table.wait(19), table.wait(1)) == ("", "The tide makes it 1.")


def test_an_undo_wins_no_time_and_cannot_reach_past_a_timers_end():
    table = started(Creeping)
    table.play("alice", "add 2")
    table.wait(20)
    table.say("alice", "!undo")
    table.say("bob", "!yes")
    table.play("alice", "add 3")
    assert table.wait(10) == "The tide makes it 4."
    assert "Only the latest move" in table.refuse("alice", "!undo")


class Waiting(Creeping):
    def status(self, state):
        return Outcome(winners=[0, 1]) if state.total == 2 else []


def test_a_match_can_wait_on_a_timer_alone_and_replays():
    hall = Hall(games={"race": Rulebook(Waiting, None)})
    hall.start("race")
    assert "waiting for the tide to end. 30s left" in hall.say("bob", "!turn")
    hall.wait(30)
    assert "alice and bob win" in hall.wait(30)
    said = list(replay(hall.store, hall.games, hall.store.match(1)))
    assert said[1:] == ["The tide makes it 1.", "The tide makes it 2."]


def test_a_timer_starts_when_the_room_has_heard():
    hall = Hall(games={"race": Rulebook(Waiting, None)})
    for who, line in [("alice", "!new race"), ("bob", "!join"), ("alice", "!start")]:
        hall.hear(who, line)
    hall.lag(500)
    assert "tide" not in hall.deliver()
    assert (hall.wait(29), hall.wait(1)) == ("", "The tide makes it 1.")


def test_a_timer_that_nobody_attends_does_not_talk_for_ever():
    class Forever(Creeping):
        def status(self, state):
            return []

    table = started(Forever)
    assert "Nobody has moved for a long time, so I have paused" in table.wait(86400)
    assert table.wait(86400) == ""


def test_a_seat_that_stays_asked_gets_a_new_clock_with_a_new_prompt():
    class Changing(Cheering):
        def status(self, state):
            return [Prompt(0, [Add]), Prompt(1, [Add] if state.total else [Cheer])]

    table = started(Changing, "clock=1m")
    table.wait(50)
    table.play("alice", "add 1")
    assert table.wait(44) == ""


@pytest.mark.parametrize("clock", ["5m+3s", "5+3", "5m + 3s"])
def test_a_total_clock_counts_down_over_moves_and_gains_its_increment(clock):
    table = started(Race, f"clock={clock}")
    table.wait(60)
    assert "bob to move (5m left)" in table.play("alice", "add 1")
    table.restart(down_for=600)
    table.wait(10)
    assert "alice to move (4m 3s left)" in table.play("bob", "add 1")


def test_when_a_total_clock_runs_out_its_player_loses_and_no_move_is_made():
    table = started(Race, "clock=1m+5s")
    assert "alice has run out of time, and loses" in (said := table.wait(60))
    assert "bob wins" in said
    assert table.state.total == 0


def test_a_pause_stops_a_total_clock_and_does_not_refill_it():
    table = started(Race, "clock=5m+0s")
    table.wait(120)
    for command in ("!pause", "!resume"):
        table.say("alice", command)
        reply = table.say("bob", "!yes")
        table.wait(3600 * (command == "!pause"))
    assert "alice to move (3m left)" in reply


def test_an_undo_does_not_earn_the_increment_twice():
    table = started(Race, "clock=5m+10s")
    table.play("alice", "add 1")
    table.say("alice", "!undo")
    assert "alice to move (5m left)" in table.say("bob", "!yes")


@pytest.mark.parametrize("clock", ["+3s", "5m+", "5m+x", "0s+3s", "5m+3s+1s"])
def test_a_faulty_total_clock_is_refused(clock):
    assert "5m+3s" in ChatTable(Race).say("alice", f"!new race clock={clock}")
