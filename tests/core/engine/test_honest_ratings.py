"""What counts for a record or a rating, and what cannot be made to."""

import re

import pytest

from tests.harness.hall import Hall
from tests.harness.nights import race_hall, refusal, standing, win

NEWCOMER, DAY = 1000, 86400


@pytest.fixture
def hall():
    return race_hall()


def figures(hall, name):
    own = standing(hall, name)
    return own.won, own.drew, own.lost, own.rated


@pytest.mark.parametrize("moves", [[], ["alice"]])
@pytest.mark.parametrize("quitter", ["alice", "bob"])
def test_a_match_left_before_each_side_has_moved_counts_for_nobody(hall, moves, quitter):
    hall.start("race")
    for name in moves:
        hall.say(name, "add 1")
    end = hall.say(quitter, "!resign")
    assert " wins" in end and "no record or rating changes" in end
    assert figures(hall, "alice") == figures(hall, "bob") == (0, 0, 0, 0)


def test_choosing_a_roster_is_no_move_of_play(hall):
    hall.start("sccg")
    for name in ("alice", "bob"):
        hall.say(name, "pick random")
    hall.say("bob", "!resign")
    assert figures(hall, "alice") == (0, 0, 0, 0)


def test_a_stranger_who_starts_your_lobby_cannot_force_a_rated_loss(hall):
    hall.say("alice", "!new knockabout clock=5s")
    hall.say("mallory", "!join")
    hall.say("mallory", "!start")
    for _ in range(3):
        hall.wait(5)
        hall.say("mallory", "add 1")
    assert "mallory wins" in hall.say("mallory", "!sheet 1")
    assert figures(hall, "alice") == figures(hall, "mallory") == (0, 0, 0, 0)


@pytest.mark.parametrize("moved", [0, 1])
def test_fifteen_guests_who_resign_at_once_give_no_more_than_those_who_played(hall, moved):
    guests = [f"guest{n}" for n in range(15)]
    hall.start("knockabout", ["alice", *guests])
    for name in ["alice", *guests[:moved]]:
        hall.say(name, "add 1")
    for name in reversed(guests):
        hall.say(name, "!resign")
    win(hall, "carol", "dave")
    assert standing(hall, "alice").rating == (standing(hall, "carol").rating if moved else NEWCOMER)


def test_resigning_second_in_a_free_for_all_gains_nothing(hall):
    names = ["alice", "bob", "carol", "dave"]
    hall.start("knockabout", names)
    for line in ("add 1", "!resign"):
        for name in names if line == "add 1" else names[:0:-1]:
            hall.say(name, line)
    alice, bob, carol, dave = (standing(hall, name).rating for name in names)
    assert alice > NEWCOMER >= bob == carol == dave


def test_team_mates_share_a_result(hall):
    hall.start("knockabout 2v2", ["alice", "bob", "carol", "dave"])
    for name, line in [("alice", "add 1"), ("carol", "add 1"), ("carol", "!resign")]:
        hall.say(name, line)
    assert "team red (alice and bob) wins" in hall.say("dave", "!resign")
    assert standing(hall, "alice").rating == standing(hall, "bob").rating > NEWCOMER
    assert standing(hall, "carol").rating == standing(hall, "dave").rating <= NEWCOMER


def test_two_people_have_three_rated_matches_in_a_day(hall):
    for _ in range(3):
        win(hall, "alice", "bob")
    before = standing(hall, "alice").rating
    assert "unrated, as you have met 3 times in a day" in win(hall, "alice", "bob")
    assert (standing(hall, "alice").rating, figures(hall, "alice")) == (before, (4, 0, 0, 3))
    assert "unrated" not in win(hall, "alice", "carol")
    hall.wait(DAY)
    assert "unrated" not in win(hall, "alice", "bob")


def test_a_rating_is_provisional_until_three_opponents_have_each_met_two_others(hall):
    for pair in ["alice bob", "alice carol", "alice dave", "bob carol", "bob dave"]:
        win(hall, *pair.split())
    assert re.match(r"Race: alice \d+ \(provisional\)", hall.say("alice", "!top race"))
    win(hall, "carol", "dave")
    assert re.match(r"Race: 1\. alice \d+ \| 2\. bob", hall.say("alice", "!top race"))


def test_games_in_which_nobody_is_ranked_share_a_line():
    (line,) = Hall().say("alice", "!top").splitlines()
    assert line.startswith("SCCG and Smite 2: nobody")


@pytest.mark.parametrize("rate_guests", [True, False])
@pytest.mark.parametrize("is_guest", [True, False])
def test_an_operator_can_rate_only_those_who_are_logged_in(rate_guests, is_guest):
    hall = race_hall(rate_guests=rate_guests)
    win(hall, "alice", "bob", is_guest=is_guest)
    assert figures(hall, "alice") == (1, 0, 0, int(rate_guests or not is_guest))


def test_history_and_head_to_head(hall):
    for pair in ["alice bob", "bob alice", "alice bob", "carol alice"]:
        win(hall, *pair.split())
        hall.wait(3600)
    assert hall.say("bob", "!history alice").startswith(
        "alice: Race match 4: lost against carol, 1h ago | Race match 3: won against bob, 2h ago"
    )
    for words in ("alice bob", "Alice vs BOB", "alice, bob"):
        answer = hall.say("carol", f"!record {words}")
        assert answer == "alice against bob: Race 2 won, 0 drawn, 1 lost"
    assert "no match has counted" in hall.say("carol", "!record bob carol")
    assert '"zed" has not finished' in refusal(hall, "carol", "!record alice zed")
    assert '"zed" has not finished' in refusal(hall, "carol", "!history zed")
    assert hall.say("bob", "!history race carol").startswith("carol: Race match 4: won")
    assert "two different" in refusal(hall, "carol", "!record bob bob")
