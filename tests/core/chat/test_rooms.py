"""Linked rooms, bridges, limits, and what transports report."""

import pytest

from referee.core.match.settings import Limits
from referee.core.values.messages import Incoming, Person
from referee.transports.relays import USUAL_FORM, relayed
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
    carol = relayed(bridge, USUAL_FORM)
    assert (carol.person.name, carol.text, carol.operator) == ("carol", "!join", False)
    assert carol.person.id not in ("carol", "bridge")
    assert relayed(Incoming(bridge.person, IRC, "carol has joined"), USUAL_FORM) is None


def test_someone_behind_a_bridge_is_refused_a_seat_only_where_there_are_secrets(hall):
    assert "through a bridge" in hall.say("carol", "!new smite2", reachable=False)
    assert "opens" in hall.say("carol", "!new sccg", reachable=False)


def through_bridge(hall, name, text, room=IRC):
    line = Incoming(Person(room.network, "bridge", "bridge"), room, f"<{name}> {text}")
    hall.referee.hear(relayed(line, USUAL_FORM))
    return hall.drain().get(room, "")


def test_a_match_with_a_relayed_player_is_unrated(hall):
    hall.say("alice", "!new sccg")
    through_bridge(hall, "carol", "!join")
    hall.say("alice", "!start")
    assert not hall.store.match(1).rated


def test_a_relayed_seat_can_be_claimed_unless_its_holder_speaks(hall):
    hall.say("alice", "!new sccg")
    through_bridge(hall, "carol", "!join")
    hall.say("alice", "!start")
    through_bridge(hall, "mallory", "!claim carol")
    through_bridge(hall, "carol", "what?")
    assert hall.store.match(1).vote is None
    through_bridge(hall, "carol (@carol:hs)", "!claim carol")
    hall.say("alice", "!yes")
    assert "carol (@carol:hs)" in [player.name for player in hall.store.match(1).players]


@pytest.mark.parametrize(
    ("name", "text", "seconds", "is_answered"),
    [
        ("alice", "!ping", 1, False),
        ("alice (@alice:hs)", "!ping", 1, False),
        ("alice", "!ping", 31, True),
        ("alice", "!games", 1, True),
        ("bob", "!ping", 1, True),
    ],
)
def test_a_line_that_a_bridge_brings_again_is_answered_once(hall, name, text, seconds, is_answered):
    assert hall.say("alice", "!ping", MATRIX) == "pong"
    hall.wait(seconds)
    assert bool(through_bridge(hall, name, text)) == is_answered
    assert through_bridge(hall, "alice", "!ping") == "pong" or is_answered


def test_the_referee_does_not_obey_its_own_words_through_a_bridge(hall):
    said = hall.say("alice", "!help leave", MATRIX)
    assert said.startswith("!leave")
    assert through_bridge(hall, "referee", said) == ""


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
