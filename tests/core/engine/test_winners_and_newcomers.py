"""`Outcome(winners=)`, `Game.join`, and what a plugin's command can see of a match."""

import pytest

from referee import Command, Outcome, hookimpl
from referee.core.match.rulebook import Rulebook
from referee.core.replay import replay
from referee.core.storage.standings import Standings
from referee.testing import ChatTable
from tests.harness.games import Race
from tests.harness.hall import Hall
from tests.harness.toys import Open, Spy


def won_by(seats):
    class Decided(Race):
        def status(self, state):
            return Outcome(winners=seats) if state.total >= 3 else super().status(state)

    hall = Hall(games={"race": Rulebook(Decided, None)}, seed=None)
    hall.start("race", ["alice", "bob", "carol"])
    return hall, [hall.say(name, "add 1") for name in ("alice", "bob", "carol")][-1]


def standing(hall, name):
    return Standings(hall.store).of(f"irc.test/{name}")[0]


def test_winners_need_be_no_team():
    hall, said = won_by([0, 2])
    assert "alice and carol win" in said
    assert "1 won, 0 drawn, 0 lost" in hall.say("carol", "!record")
    assert standing(hall, "alice").rating == standing(hall, "carol").rating
    assert standing(hall, "alice").rating > standing(hall, "bob").rating


@pytest.mark.parametrize(
    ("seats", "end", "record"),
    [
        ([0, 1, 2], "alice, bob and carol win", "1 won, 0 drawn, 0 lost, unrated"),
        ([], "everyone loses", "0 won, 0 drawn, 1 lost, unrated"),
    ],
)
def test_when_all_share_a_result_it_is_no_draw_and_is_unrated(seats, end, record):
    hall, said = won_by(seats)
    assert end in said
    assert record in hall.say("bob", "!record")


@pytest.fixture
def hall(tmp_path):
    hall = Hall(tmp_path, games={"race": Rulebook(Open, None)})
    hall.start("race")
    return hall


def test_a_newcomer_plays_on_after_a_restart_and_the_match_replays(hall):
    assert "carol joins Race match 1. Seat 2 is taken." in hall.say("carol", "!join")
    hall.restart()
    for name in ("alice", "bob", "carol"):
        hall.say(name, "add 3")
    assert "alice wins" in hall.say("alice", "add 1")
    assert len(list(replay(hall.store, hall.games, hall.store.match(1)))) == 6
    assert "1 lost" in hall.say("carol", "!record")


def test_a_game_that_refuses_a_newcomer_is_left_as_it_was(hall):
    hall.say("alice", "add 1")
    assert hall.say("carol", "!join") == "The total is odd."
    assert "carol" not in hall.say("dave", "!matches")


def test_a_computer_can_be_the_newcomer(hall):
    assert "Robo (normal computer) joins" in hall.say("alice", "!bot")
    hall.say("alice", "add 1")
    assert "alice to move" in hall.say("bob", "add 1")


def test_a_newcomer_ends_a_vote_and_any_undo(hall):
    hall.say("alice", "add 2")
    hall.say("alice", "!draw")
    hall.say("carol", "!join")
    assert "nothing to vote on" in hall.say("bob", "!yes")
    assert "Only the latest move" in hall.say("alice", "!undo")


def test_there_is_no_seat_for_a_leaver_nor_past_the_most(hall):
    hall.say("carol", "!join")
    hall.say("carol", "!leave")
    assert "cannot join it again" in hall.say("carol", "!join")
    hall.say("dave", "!join")
    assert "is full" in hall.say("erin", "!join")


def test_without_join_nobody_comes_late():
    table = ChatTable(Race)
    table.start("alice", "bob")
    assert "already started" in table.refuse("carol", "!join 1")


class Peek:
    @hookimpl
    def referee_commands(self):
        return [Command("peek", "", lambda call: call.reply(f"{call.view and call.view.spy}"))]


def test_a_command_gets_the_callers_own_view_even_after_the_end():
    table = ChatTable(Spy, plugins=[Peek()])
    table.start("alice", "bob", "carol")
    with table.editing() as state:
        state.spy = 1
    for _ in ("during", "after"):
        assert [table.say(name, "!peek") for name in ("alice", "bob", "erin")] == [
            "None",
            "1",
            "None",
        ]
        table.say("carol", "!resign")
