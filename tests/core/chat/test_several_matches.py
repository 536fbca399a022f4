"""Someone who sits in a slow match can play others beside it."""

import pytest

from referee.core.values.messages import Person
from tests.harness.hall import IRC, OTHER, private
from tests.harness.nights import race_hall, refusal


@pytest.fixture
def hall(tmp_path):
    """alice is to move in both."""
    hall = race_hall(tmp_path)
    hall.start("race clock=3d", ["alice", "bob"])
    hall.start("race", ["alice", "carol"])
    return hall


def totals(hall):
    return [hall.referee.engine.matches.read(match).state.total for match in (1, 2)]


@pytest.mark.parametrize("answer", ["2", "#2", "match 2", "in match 2."])
def test_a_move_that_fits_two_matches_is_asked_about(hall, answer):
    assert "Which match: 1 (bob) or 2 (carol)?" in hall.say("alice", "add 3")
    assert totals(hall) == [0, 0]
    hall.restart()
    hall.say("alice", answer)
    assert totals(hall) == [0, 3]


def test_the_question_lapses_once_either_match_has_moved_on(hall):
    hall.say("alice", "add 3")
    hall.say("alice", "match 1: add 1")
    hall.say("alice", "2")
    assert totals(hall) == [1, 0]


def test_a_move_goes_to_the_one_match_that_is_waiting_for_it(hall):
    hall.say("alice", "match 2: add 1")
    hall.say("alice", "add 2")
    assert totals(hall) == [2, 1]


def test_a_move_goes_to_the_one_game_that_has_it(hall):
    hall.start("sccg", ["alice", "dave"])
    assert "Match 3: alice fields" in hall.say("alice", "pick random")


def test_conversation_is_still_ignored(hall):
    for line in ("lol", "yes", "I should add 2 more sugars tomorrow"):
        assert hall.say("alice", line) == ""


@pytest.mark.parametrize("command", ["!resign", "!leave", "!draw", "!cancel", "!pause"])
def test_what_would_end_a_match_never_guesses_which(hall, command):
    hall.say("alice", "match 1: add 1")
    assert "You are in matches 1 and 2" in refusal(hall, "alice", command)
    assert "2" in hall.say("alice", f"{command} 2")


def test_a_yes_goes_to_the_match_with_the_vote(hall):
    hall.say("carol", "!draw")
    assert "match 2 is over: a draw" in hall.say("alice", "yes")


def offer_resigning(hall):
    assert "Say yes" in hall.say("alice", "match 1: I resign")


def test_a_later_vote_in_another_match_comes_before_an_offer(hall):
    offer_resigning(hall)
    hall.say("carol", "!draw")
    assert "match 2 is over: a draw" in hall.say("alice", "yes")
    assert hall.store.match(1).is_open


def test_a_later_offer_comes_before_a_vote_in_another_match(hall):
    hall.say("carol", "!draw")
    offer_resigning(hall)
    assert "match 1 is over: bob wins" in hall.say("alice", "yes")


def test_a_wish_that_fits_two_matches_is_asked_about(hall):
    assert "Which match" in hall.say("alice", "I resign")
    assert "Which match" in hall.say("alice", "7")
    assert "(match 2): Resign the match?" in hall.say("alice", "2")
    assert "match 2 is over: carol wins" in hall.say("alice", "yes")


@pytest.mark.parametrize(("word", "answer"), [("yes", "match 3 begins"), ("decline", "declines")])
def test_a_later_challenge_comes_before_an_offer(hall, word, answer):
    offer_resigning(hall)
    hall.say("bob", "!challenge alice race")
    assert answer in hall.say("alice", word)
    assert hall.store.match(1).is_open


def test_mine_lists_those_that_are_waiting_first(hall):
    hall.start("race", ["alice", "dave"], OTHER)
    hall.say("alice", "match 1: add 1")
    lines = hall.say("alice", "!mine").splitlines()
    assert [line.split(",")[0] for line in lines] == [f"Race match {n}" for n in (2, 3, 1)]
    assert "no open match" in hall.say("erin", "!mine")


def test_someone_who_comes_back_is_reminded_once_in_private(hall):
    hall.say("alice", "!resign 2")
    hall.wait(7200)
    assert hall.say("alice", "morning all") == ""
    assert hall.last[private("alice")].startswith("You are to move: Race match 1, with bob")
    for name in ("alice", "bob"):
        hall.wait(7200)
        hall.say(name, "hello")
        assert hall.last == {}


def test_joining_a_room_is_coming_back(hall):
    hall.referee.came_back(Person(IRC.network, "alice", ""))
    reminder = hall.drain()[private("alice")]
    assert "match 1" in reminder and "match 2" in reminder
