"""Linked rooms, bridges, limits, and what transports report."""

import pytest

from referee.core.match.settings import Limits
from referee.core.values.messages import Incoming, Person
from referee.transports.relays import relayed
from tests.harness.hall import IRC, MATRIX, OTHER, Hall, private


def test_linked_rooms_each_see_the_match_and_secrets_go_by_the_players_network():
    hall = Hall(links=[[IRC, MATRIX]])
    hall.say("alice", "!new smite2")
    hall.say("bob", "!join", MATRIX)
    hall.say("bob", "!start", MATRIX)
    hall.say("alice", "deck random")
    hall.say("bob", "deck random", MATRIX, private=True)
    assert hall.last[IRC] == hall.last[MATRIX]
    assert set(hall.last) == {IRC, MATRIX, private("alice"), private("bob", MATRIX)}
    hall.say("carol", "!sheet", MATRIX)
    assert set(hall.last) == {MATRIX}


def test_a_relayed_line_is_its_writers_and_never_an_operators():
    bridge = Incoming(Person("irc.test", "bridge", "bridge"), IRC, "<carol> !join", operator=True)
    carol = relayed(bridge)
    assert (carol.person.name, carol.text, carol.operator) == ("carol", "!join", False)
    assert carol.person.id not in ("carol", "bridge")
    assert relayed(Incoming(bridge.person, IRC, "carol has joined")) is None


def test_someone_behind_a_bridge_is_refused_a_seat_only_where_there_are_secrets(hall):
    assert "through a bridge" in hall.say("carol", "!new smite2", reachable=False)
    assert "opens" in hall.say("carol", "!new sccg", reachable=False)


def test_an_undeliverable_secret_is_reported_and_never_posted(hall):
    hall.start("smite2")
    hall.say("alice", "deck 40 The Minotaur", private=True)
    hall.say("bob", "deck random")
    hall.hear("alice", "!hand")
    (secret,) = hall.referee.outbox.queues(IRC.network)[private("alice")]
    hall.referee.delivery.tell_room(secret, "I cannot reach you.")
    assert hall.drain()[IRC] == "alice: I cannot reach you."


def test_coming_back_says_once_whose_turn_it_is(hall):
    hall.start()
    hall.say("alice", "pick random")
    hall.referee.entered([IRC, OTHER], recap=True)
    assert list(hall.drain()) == [IRC]
    assert hall.last[IRC].startswith("I am back. SCCG match 1: bob to pick")


def test_an_unplayable_message_is_answered_only_if_it_is_a_move_or_a_command(hall):
    hall.start()
    for line in ("pick random", "!resign"):
        assert "No edits." in hall.say("alice", line, unplayable="No edits.")
    assert hall.say("alice", "pick one", unplayable="No edits.") == ""
    assert hall.store.match(1).play.entries == 1


def test_too_many_commands_get_one_notice_and_then_silence():
    hall = Hall(limits=Limits(commands_per_minute=2))
    replies = [hall.say("alice", "!ping") for _ in range(5)]
    assert replies[:2] == ["pong", "pong"]
    assert "over 2 commands a minute" in replies[2]
    assert replies[3:] == ["", ""]
    assert hall.say("bob", "!ping") == "pong"
    hall.wait(60)
    assert hall.say("alice", "!ping") == "pong"


def test_the_rate_goes_by_each_messages_own_time():
    hall = Hall(limits=Limits(commands_per_minute=2))
    assert {hall.say("alice", "!ping", at=31.0 * n) for n in range(10)} == {"pong"}


def test_conversation_is_not_counted():
    hall = Hall(limits=Limits(commands_per_minute=4))
    hall.start()
    assert {hall.say("alice", "I'll pass on that") for _ in range(10)} == {""}
    assert hall.say("alice", "!ping") == "pong"


def test_a_full_outbox_gets_one_notice_and_stops_no_other_room():
    hall = Hall(limits=Limits(outbox_per_room=3))
    for _ in range(10):
        hall.hear("alice", "!ping")
    assert hall.say("bob", "!ping", OTHER) == "pong"
    *pongs, notice = hall.last[IRC].splitlines()
    assert pongs == ["pong"] * 3
    assert "behind with my replies" in notice
    assert hall.say("alice", "!ping") == "pong"


def test_limits_on_lines_and_chains(hall):
    hall.start()
    assert "at most 2000 characters" in hall.say("alice", "!card " + "x" * 100_000)
    assert "at most 2000 characters" in hall.say("alice", "pick random" + " " * 2000 + ".")
    assert hall.say("alice", "pick " * 100_000) == ""
    assert "at most 20 moves, not 21" in hall.say("alice", "pick random;" * 21)
    assert hall.store.match(1).play.entries == 1


def test_limits_on_open_matches():
    hall = Hall(limits=Limits(matches_per_room=1, matches_per_person=1))
    hall.say("alice", "!new sccg")
    assert "limit of 1 open match" in hall.say("bob", "!new sccg")
    assert "limit of 1 open match" in hall.say("alice", "!new sccg", OTHER)


@pytest.mark.parametrize(
    ("line", "in_private"), [("!deck done", False), ("deck begin\n" * 99, True), ("pass", True)]
)
def test_nothing_that_is_answered_dodges_the_rate_limit(line, in_private):
    hall = Hall(limits=Limits(commands_per_minute=6))
    hall.start()
    hall.start(room=OTHER)
    hall.wait(60)
    answered = 0
    for _ in range(20):
        hall.say("alice", line, private=in_private)
        answered += bool(hall.last)
    assert answered == 6 + 1  # And the notice.


def test_long_lines_count_even_if_they_are_not_answered():
    hall = Hall(limits=Limits(commands_per_minute=4))
    hall.start()
    replies = [hall.say("alice", "pick " + "son " * 199 + "?") for _ in range(3)]
    assert "over 4 commands" in replies[2]


def test_the_rest_of_a_long_answer_stays_where_it_was_asked(hall):
    hall.say("alice", "!help all", OTHER)
    assert hall.say("alice", "!more") == "There is no more."
