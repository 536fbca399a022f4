"""Who is notified, and when."""

import pytest

from referee.core.match.rulebook import Rulebook
from tests.harness.games import Race
from tests.harness.hall import IRC, MATRIX, Hall


@pytest.fixture
def hall():
    hall = Hall(games={"race": Rulebook(Race)})
    hall.start("race")
    return hall


def mentioned(hall, room=IRC):
    people = [id for message in hall.waiting(room) for id in message.mentions]
    hall.drain()
    return people


@pytest.mark.parametrize(
    ("choice", "quiet_for", "expected"),
    [("auto", 59, []), ("auto", 61, ["bob"]), ("on", 0, ["bob"]), ("off", 61, [])],
)
def test_a_turn(hall, choice, quiet_for, expected):
    assert f"notify is {choice}" in hall.say("bob", f"!notify {choice.upper()}")
    hall.wait(quiet_for)
    hall.hear("alice", "add 1")
    assert mentioned(hall) == expected


def test_conversation_shows_that_a_player_is_watching(hall):
    hall.wait(100)
    hall.say("bob", "take your time")
    hall.hear("alice", "add 1")
    assert mentioned(hall) == []


@pytest.mark.parametrize(("choice", "is_mentioned"), [("auto", True), ("off", False)])
def test_a_warning_and_a_vote(hall, choice, is_mentioned):
    hall.say("alice", f"!notify {choice}")
    hall.lag(450)
    assert mentioned(hall) == ["alice"] * is_mentioned
    hall.say("alice", "thinking")
    hall.hear("bob", "!draw")
    assert mentioned(hall) == ["alice"] * is_mentioned


def test_nobody_is_mentioned_for_going_on_with_their_own_turn():
    hall = Hall()
    hall.start("smite2 first=creator")
    hall.say("alice", "!notify on")
    hall.say("bob", "deck random")
    hall.hear("alice", "deck random")
    assert mentioned(hall) == []


def test_a_mention_goes_to_the_players_own_network():
    hall = Hall(games={"race": Rulebook(Race)}, links=[[IRC, MATRIX]])
    hall.say("alice", "!new race")
    hall.say("bob", "!join", MATRIX)
    hall.say("bob", "!notify on", MATRIX)
    hall.say("alice", "!start")
    hall.hear("alice", "add 1")
    assert [hall.waiting(room)[0].mentions for room in (IRC, MATRIX)] == [[], ["bob"]]


def test_a_choice_that_is_none_is_refused(hall):
    assert hall.say("bob", "!notify loud") == 'Type !notify auto, on or off, not "loud".'
