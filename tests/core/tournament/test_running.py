"""A tournament as its organiser and its players see it."""

import pytest

from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits
from referee.core.storage.tournaments import Tournaments
from referee.core.values.documents import Columns, laid_out
from tests.harness.games import Race
from tests.harness.hall import IRC, MATRIX
from tests.harness.nights import race_hall, refusal, standing, win

FOUR = ["alice", "bob", "carol", "dave"]


@pytest.fixture
def hall(tmp_path):
    return race_hall(tmp_path, links=[[IRC, MATRIX]])


def begin(hall, terms="", names=FOUR):
    hall.say("olga", f"!tournament new race {terms}")
    for name in names:
        hall.say(*(("olga", "!tournament bot") if name == "bot" else (name, "!tournament join")))
    return hall.say("olga", "!tournament start")


def event(hall):
    return Tournaments(hall.store).get(1)


def decide(hall, winner, loser):
    for name in (winner, loser):
        hall.say(name, "!ready")
    return hall.say(loser, "!resign")


def test_seeds_go_by_rating_and_a_pairing_starts_when_both_are_ready(hall):
    win(hall, "dave", "alice")
    assert "the semi-finals" in begin(hall)
    assert event(hall).name(0) == "dave"
    pair = [event(hall).name(seed) for seed in event(hall).rounds[0][0].entrants]
    assert f"{pair[1]}: !ready to play" in hall.say(pair[0], "I'm ready")
    assert "ready already" in refusal(hall, pair[0], "!ready")
    assert f"begins, with 10m a move. {pair[0]} to" in hall.say(pair[1], "!ready")


def test_a_pairing_that_is_resigned_at_once_is_decided_but_counts_for_no_record(hall):
    begin(hall)
    decide(hall, "alice", "dave")
    assert "the final" in decide(hall, "carol", "bob")
    assert "carol is the champion" in decide(hall, "carol", "alice")
    assert "carol is the champion" in hall.last[MATRIX]
    assert standing(hall, "carol").won == 0


def test_a_no_show_forfeits_but_not_before_the_pair_has_been_told(hall):
    hall.say("olga", "!tournament new race format=swiss wait=5m")
    for name in FOUR:
        hall.say(name, "!tournament join")
    hall.hear("olga", "!tournament start")
    hall.lag(900)
    hall.drain()
    for name in ("alice", "bob", "dave"):
        hall.say(name, "!ready")
    assert "forfeit" not in hall.wait(299)
    news = hall.wait(1)
    assert "alice beat carol by forfeit. carol is out" in news and "!tournament join" in news
    assert "carol is back" in hall.say("carol", "!tournament join")
    assert "carol" in hall.say("dave", "!resign").partition("round 2")[2]


def test_if_nobody_comes_it_ends_by_itself(hall):
    begin(hall)
    assert "is over: nobody wins" in hall.wait(600)


def test_a_drawn_knockout_has_two_tie_breaks_and_then_the_better_seed_goes_through(hall):
    begin(hall, names=FOUR[:3])
    for name in ("bob", "carol"):
        hall.say(name, "!ready")
    ends = []
    for _ in range(3):
        hall.say("carol", "!draw")
        ends.append(hall.say("bob", "!yes"))
    assert ["(a tie-break)" in end for end in ends] == [True, True, False]
    assert "bob" in ends[-1].partition("the final")[2]


def test_a_pairing_can_be_a_series(hall):
    begin(hall, "best-of=3", FOUR[:3])
    assert "game 2 of 3" in decide(hall, "carol", "bob")
    assert "the final" in hall.say("bob", "!resign")
    assert "carol beat bob 2-0" in hall.say("bob", "!tournament")


def test_computers_play_each_other_out_of_hearing(hall):
    news = begin(hall, "format=round-robin", ["bot"] * 4)
    assert "is over" in news and "total is" not in news
    assert sum(pairing.is_played for pairing in event(hall).pairings()) == 6


def test_standings_are_one_line_or_a_table(hall):
    begin(hall, "format=swiss")
    decide(hall, "alice", "carol")
    assert hall.say("bob", "!tournament").splitlines()[-1].startswith("Standings: 1. alice 1 | ")
    hall.hear("bob", "!tournament", MATRIX)
    (table,) = (
        b for b in laid_out(hall.waiting(MATRIX)[0].document, full=True) if type(b) is Columns
    )
    assert table.rows[0] == ["1", "alice", "1", "0", "0"]


def test_pairings_are_not_held_to_the_limits_on_matches():
    hall = race_hall(limits=Limits(matches_per_room=1, matches_per_person=1))
    hall.start("race", ["alice", "erin"])
    begin(hall)
    hall.say("alice", "!ready")
    assert "begins" in hall.say("dave", "!ready")


def test_cancelling_closes_its_lobbies_and_lets_its_games_go_on(hall):
    begin(hall)
    for name in ("alice", "dave"):
        hall.say(name, "!ready")
    assert "is cancelled" in hall.say("olga", "!tournament cancel")
    assert hall.referee.engine.matches.open_ids(IRC) == [1]
    assert "alice wins" in hall.say("dave", "!resign")
    assert "opens Tournament 2" in hall.say("bob", "!tournament new race")


@pytest.mark.parametrize(
    ("opponent", "line"), [("carol", "!cancel"), ("carol", "!pause"), ("bot", "!draw")]
)
def test_no_vote_can_win_a_pairing_or_hold_it_up(hall, opponent, line):
    begin(hall, names=["alice", "bob", opponent])
    for name in ("bob", "carol"):
        hall.say(name, "ready!")
    assert hall.store.match(1).stage == "playing"
    refusal(hall, "bob", line)


def test_with_no_clock_whoever_will_not_move_loses_after_a_day(hall):
    begin(hall, "clock=off", FOUR[:3])
    for name in ("bob", "carol"):
        hall.say(name, "I am ready")
    waiting = hall.store.match(1).players[1].name
    hall.wait(86400)
    assert f"{waiting} wins" in hall.say(waiting, "!cancel")


def test_an_organiser_cannot_award_a_rated_win(hall):
    begin(hall, names=FOUR[:3])
    for line in ("ready", "add 1", "add 1"):
        for name in ("bob", "carol"):
            hall.say(name, line)
    assert "carol wins" in hall.say("olga", "!tournament drop bob")
    assert (standing(hall, "carol").won, standing(hall, "carol").rated) == (0, 0)


def test_an_organiser_who_has_gone_does_not_block_the_room(hall):
    assert "round robin), with best-of=3" in hall.say(
        "olga", "!tournament new race round robin bo3"
    )
    hall.absent = {"olga"}
    assert "cancelled" in hall.say("bob", "!tournament cancel")


def test_one_that_is_never_started_lapses_after_a_day(hall):
    hall.say("olga", "!tournament new race")
    hall.wait(86401)
    assert "opens Tournament 2" in hall.say("bob", "!tournament new race")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!tournament", "no tournament here"),
        ("!ready", "no tournament here"),
        ("!tournament nwe race", "Did you mean new?"),
        ("!tournament new", "Which game?"),
        ("!tournament new five", "a game for two"),
        ("!tournament new race 2v2", "two players"),
        ("!tournament new race format=ladder", "knockout, round-robin or swiss"),
        ("!tournament new race best-of=4", "odd"),
        ("!tournament new race rounds=3", "Only a Swiss"),
        ("!tournament new race format=swiss rounds=0", "1 to 63"),
        ("!tournament new race wait=soon", "wait"),
        ("!tournament new sccg field=20 reserves=20", "field"),
    ],
)
def test_bad_terms_get_one_line_and_change_nothing(hall, line, cause):
    class Five(Race):
        info = type(Race.info)("five", "Five", Race.info.state, Race.info.moves, seats=(5, 5))

    hall.games["five"] = Rulebook(Five)
    hall.restart()
    assert cause in refusal(hall, "olga", line)


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("olga", "!tournament start", "already started"),
        ("olga", "!tournament drop zed", "names no one player"),
        ("erin", "!tournament join", "already started"),
        ("erin", "!tournament leave", "not in tournament"),
        ("erin", "!join", "reserved"),
        ("alice", "!tournament join", "already in"),
        ("alice", "!tournament cancel", "Only olga"),
        ("alice", "!tournament drop bob", "Only olga"),
        ("alice", "!decline", "!tournament leave"),
        ("alice", "!leave", "!tournament leave"),
    ],
)
def test_a_wrong_step_gets_one_line_and_changes_nothing(hall, name, line, cause):
    begin(hall)
    assert cause in refusal(hall, name, line)


def test_it_takes_3_to_64_players(hall):
    assert "needs 3 players" in begin(hall, names=FOUR[:2])
    for number in range(62):
        hall.say(f"p{number}", "!tournament join")
    assert "full, with 64" in refusal(hall, "erin", "!tournament join")
