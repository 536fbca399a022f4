"""A player on another server is never timed out for that server's failure, nor can stall by it."""

import pytest

from referee import GameInfo, Prompt
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits
from referee.core.values.messages import Incoming, Person
from tests.harness.games import Add, Count, Race
from tests.harness.hall import MATRIX, Hall
from tests.harness.nights import Knockabout

LOST = "I have lost touch with bob's server, so their clock waits."


class Sealed(Race):
    info = GameInfo("sealed", "Sealed", Count, [Add])

    def status(self, state):
        return [Prompt(state.on_turn, [Add], hidden=True)]


class Federation(Hall):
    """bob writes from another server, which is probed as the service would."""

    def __init__(self, folder):
        games = {game.info.name: Rulebook(game) for game in (Race, Knockabout, Sealed)}
        super().__init__(folder, games, seed=None, limits=Limits(commands_per_minute=0))
        self.is_up = True

    def hear(self, name, text, room=MATRIX, *, private=False, **more):
        person = Person(room.network, name, name, server="far.test" * (name == "bob"))
        self.referee.hear(Incoming(person, None if private else room, text, **more))

    def say(self, name, text, room=MATRIX, **more):
        return super().say(name, text, room, **more)

    def wait(self, seconds):
        said = []
        for _ in range(seconds):
            self.now += 1
            for person in self.referee.servers.begin_probes(MATRIX.network):
                self.referee.servers.probed(person, has_answered=self.is_up)
            said.append(self.drain().get(MATRIX))
        return "\n".join(filter(None, said))

    def cut_off_for(self, seconds):
        self.is_up = False
        said = self.wait(seconds)
        self.is_up = True
        return said

    @property
    def moves(self):
        return [(e.kind, e.seat) for e in self.store.log(1) if e.is_move]


@pytest.fixture
def empty(tmp_path):
    return Federation(tmp_path)


@pytest.fixture
def hall(empty):
    """bob has a minute for his move."""
    empty.start("race clock=1m", room=MATRIX)
    empty.say("alice", "add 1")
    return empty


def test_a_move_has_a_few_seconds_to_arrive_from_a_server_that_is_well(hall):
    assert "out of time" not in hall.wait(64)
    hall.say("bob", "add 1")
    assert hall.moves == [("move", 0), ("move", 1)]


def test_after_those_its_player_times_out_as_anyone_does(hall):
    said = hall.wait(69)
    assert "bob is out of time" in said
    assert "server" not in said


def test_a_local_player_gets_none(hall):
    hall.say("bob", "add 1")
    assert "alice is out of time" in hall.wait(60)


def test_the_clock_waits_while_the_server_is_down_and_the_room_is_told_once(hall):
    hall.wait(20)
    assert hall.cut_off_for(5) == LOST
    assert hall.cut_off_for(300) == ""
    assert hall.moves == [("move", 0)]


def test_it_goes_on_from_where_it_stood_once_held_up_messages_can_have_arrived(hall):
    hall.wait(21)
    hall.cut_off_for(30)
    assert hall.wait(89) == ""
    assert hall.wait(10) == "bob's server is back. They have 39s to move."
    assert "out of time" not in hall.wait(30)
    assert "bob is out of time" in hall.wait(20)


def test_an_outage_in_the_last_second_costs_nothing(hall):
    hall.wait(59)
    assert LOST in hall.cut_off_for(20)
    hall.wait(60)
    hall.say("bob", "add 1")
    assert hall.moves == [("move", 0), ("move", 1)]


def test_a_clock_that_starts_during_an_outage_is_whole_after_it(hall):
    hall.say("bob", "add 1")
    hall.cut_off_for(30)
    hall.say("alice", "add 1")
    assert LOST in hall.cut_off_for(30)
    assert "They have 1m to move" in hall.wait(100)


def test_the_others_clocks_run_on(hall):
    hall.say("bob", "add 1")
    assert "alice is out of time" in hall.cut_off_for(60)


def test_the_wait_survives_a_restart(hall):
    hall.cut_off_for(30)
    hall.restart()
    assert "out of time" not in hall.cut_off_for(300)
    assert "bob is out of time" in hall.wait(200)


def test_a_remote_move_may_be_held_up_after_the_referees_own_outage(hall):
    hall.wait(55)
    hall.referee.exited([MATRIX])
    hall.wait(30)
    hall.referee.entered([MATRIX])
    assert "out of time" not in hall.wait(85)
    hall.say("bob", "add 1")
    assert hall.moves == [("move", 0), ("move", 1)]


def test_after_ten_minutes_the_others_may_end_the_match_and_it_counts_for_nobody(hall):
    hall.cut_off_for(590)
    assert "asks to cancel" in hall.say("alice", "!cancel")
    hall.say("alice", "!no")
    assert "The others can wait on, or !cancel" in hall.cut_off_for(45)
    assert "bob cannot be reached" in hall.say("alice", "!cancel")
    assert hall.store.match(1).stage == "cancelled"
    assert hall.store.db.execute("SELECT * FROM standings").fetchall() == []


def test_short_outages_add_up_to_that(hall):
    said = ""
    for _ in range(7):
        said += hall.cut_off_for(25) + hall.wait(70)
    assert "or !cancel" in said


def test_the_player_who_was_cut_off_cannot_end_it(hall):
    hall.cut_off_for(650)
    assert "asks to cancel" in hall.say("bob", "!cancel")


def test_of_three_the_others_may_play_on_without_them(empty):
    empty.start("knockabout clock=1m", ("bob", "alice", "carol"), MATRIX)
    empty.cut_off_for(650)
    empty.say("alice", "!kick bob")
    empty.say("carol", "!yes")
    assert "bob is kicked, and the match is unrated" in empty.cut_off_for(125)


def test_a_pairing_goes_to_the_player_who_is_there_and_is_unrated(empty):
    names = ["bob", "alice", "carol", "dave"]
    empty.say("bob", "!tournament new race clock=1m")
    for name in names:
        empty.say(name, "!tournament join")
    empty.say("bob", "!tournament start")
    pairs = {n: [p.name for p in empty.store.match(n).lobby.invited] for n in (1, 2)}
    (number,) = (n for n, pair in pairs.items() if "bob" in pair)
    (rival,) = set(pairs[number]) - {"bob"}
    for name, text in [("bob", "!ready"), (rival, "!ready"), (rival, "add 1")]:
        empty.say(name, text)
    assert "!cancel to take the pairing, unrated" in empty.cut_off_for(650)
    assert f"{rival} wins" in empty.say(rival, "!cancel")
    assert not empty.store.match(number).rated


def test_a_hidden_prompt_waits_in_silence_and_in_the_end_times_out(empty):
    empty.start("sealed clock=1m", ("bob", "alice"), MATRIX)
    assert "server" not in empty.cut_off_for(590)
    assert empty.moves == []
    assert "server" not in empty.cut_off_for(100)
    assert empty.moves[0] == ("timeout", 0)


def test_a_move_that_was_typed_for_an_earlier_turn_is_not_played_into_the_next(hall):
    hall.wait(70)
    hall.say("alice", "add 1")
    hall.wait(5)
    assert "That took 30s to reach me" in hall.say("bob", "add 2", delay=30)
    assert hall.moves == [("move", 0), ("timeout", 1), ("move", 0)]
    hall.say("bob", "add 2")
    assert hall.moves[-1] == ("move", 1)


def test_a_slow_move_that_was_typed_after_its_prompt_is_played(hall):
    hall.wait(40)
    hall.say("bob", "add 2", delay=30)
    assert hall.moves[-1] == ("move", 1)


def test_moves_that_were_typed_in_turn_while_the_referee_was_away_are_all_played(hall):
    hall.wait(40)
    for name, delay in [("bob", 30), ("alice", 20), ("bob", 10)]:
        hall.say(name, "add 1", delay=delay)
    assert hall.moves == [("move", 0), ("move", 1), ("move", 0), ("move", 1)]
