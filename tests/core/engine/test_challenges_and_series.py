"""A table of one's own, and several games at it."""

import pytest

from referee.core.match.settings import Limits
from tests.harness.hall import IRC, MATRIX
from tests.harness.nights import race_hall, refusal


@pytest.fixture
def hall(tmp_path):
    hall = race_hall(tmp_path, links=[[IRC, MATRIX]])
    for name in ("alice", "bob", "carol", "dave", "erin"):
        hall.say(name, "hello")
    return hall


def names(hall, match):
    return [player.name for player in hall.store.match(match).players]


def test_a_challenge_reserves_both_seats_and_starts_when_accepted(hall):
    assert "bob: !accept or !decline" in hall.say("alice", "!challenge Bob race")
    hall.restart()
    assert "reserved for alice and bob" in refusal(hall, "carol", "!join")
    assert "Nobody has challenged you" in refusal(hall, "carol", "!accept")
    for line in ("!bot", "!start"):
        assert "reserved" in refusal(hall, "alice", line)
    assert "Race match 1 begins" in hall.say("bob", "!accept")


def test_a_challenge_can_name_its_game_first(hall):
    assert "bob to Race match 1 (best-of=3)" in hall.say("alice", "!challenge race bob best of 3")


def test_a_challenge_crosses_linked_rooms(hall):
    hall.say("Mary Ann", "hello", MATRIX)
    hall.say("alice", "!challenge mary ann to race")
    assert "begins" in hall.say("Mary Ann", "!accept", MATRIX)


@pytest.mark.parametrize(
    ("wait", "words", "becomes"),
    [
        (0, "yes", "playing"),
        (0, "no thanks", "cancelled"),
        (0, "yes?", "lobby"),
        (121, "yes", "lobby"),
        (121, "no", "lobby"),
        (0, "Challenge accepted!", "playing"),
        (0, "I decline", "cancelled"),
        (121, "accept", "lobby"),
        (121, "!decline", "cancelled"),
    ],
)
def test_a_challenge_is_answered_in_bare_words(hall, wait, words, becomes):
    hall.say("alice", "!challenge bob race")
    hall.wait(wait)
    assert hall.say("carol", "accept") == ""
    hall.say("bob", words)
    assert hall.store.match(1).stage == becomes


def test_of_two_challenges_one_is_chosen(hall):
    hall.say("alice", "!challenge carol race")
    hall.say("bob", "!challenge carol race")
    question = refusal(hall, "carol", "!accept")
    assert "!accept 1 (the challenge with alice) or !accept 2" in question
    assert "match 2 begins" in hall.say("carol", "!accept bob")


def test_one_person_has_three_open_challenges(hall):
    for name in ("bob", "carol", "dave"):
        hall.say("alice", f"!challenge {name} race")
    assert "already challenged bob" in refusal(hall, "alice", "!challenge bob race")
    assert "limit of 3 open challenges" in refusal(hall, "alice", "!challenge erin race")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!challenge", "Name a player"),
        ("!challenge zed race", 'Nobody here is called "zed"'),
        ("!challenge alice race", "yourself"),
        ("!challenge bob", "Which game?"),
        ("!challenge bob go", 'no game "go"'),
        ("!challenge bob race 2v2", "two players"),
        ("!new race best-of=2", "odd"),
        ("!new race best-of=11", "1 to 9"),
        ("!new race best-of=three", "1 to 9"),
        ("!new race first=bob", "creator or random"),
        ("!new race players=5", "2 to 4"),
        ("!new race 3v3", "needs 6 seats"),
        ("!new race 2v2 players=3", "4 players, not 3"),
        ("!new race 1v1v2 best-of=3", "two players or two teams"),
    ],
)
def test_bad_terms_get_one_line_and_change_nothing(hall, line, cause):
    assert cause in refusal(hall, "alice", line)


def test_a_seat_limit_holds(hall):
    hall.say("alice", "!new race players=2")
    assert "table is full" in hall.say("bob", "!join")
    assert "full" in refusal(hall, "carol", "!join")
    assert "full" in refusal(hall, "alice", "!bot")


def test_2v2_fills_teams_in_order_of_joining_and_alternates_them(hall):
    hall.say("alice", "!new race 2v2")
    hall.say("bob", "!join")
    assert "only on blue" in refusal(hall, "carol", "!join team red")
    hall.say("carol", "!join")
    assert "needs 4 players" in refusal(hall, "alice", "!start")
    hall.say("dave", "!join")
    hall.say("alice", "!start")
    teams = [(player.name, player.team) for player in hall.store.match(1).players]
    assert teams == [("alice", "red"), ("carol", "blue"), ("bob", "red"), ("dave", "blue")]


def test_a_lobby_mentions_teams_and_who_has_none(hall):
    assert "For teams: !join team NAME" in hall.say("alice", "!new race")
    assert "alice has no team" in hall.say("bob", "!join team red")
    assert "team" not in hall.say("carol", "!new smite2 players=2")


def test_a_kick_from_a_lobby_holds(hall):
    hall.say("alice", "!new race")
    hall.say("bob", "!join")
    hall.say("alice", "!kick bob")
    hall.restart()
    assert "cannot join it again" in refusal(hall, "bob", "!join")


def test_a_players_computers_leave_with_them(hall):
    for name, line in [
        ("alice", "!new race"),
        ("alice", "!bot"),
        ("bob", "!join"),
        ("bob", "!bot"),
    ]:
        hall.say(name, line)
    assert "Chip goes too" in hall.say("bob", "!leave")
    assert names(hall, 1) == ["alice", "Robo"]


@pytest.mark.parametrize("clock", ["30d", "off", "5s"])
def test_a_lobby_closes_after_an_idle_hour_whatever_its_clock(hall, clock):
    hall.say("alice", f"!new race clock={clock}")
    assert hall.wait(3590) == ""
    assert "cancelled" in hall.wait(10)


def test_a_lobby_closes_when_all_its_people_have_gone(hall):
    hall.say("alice", "!new race")
    hall.say("bob", "!join")
    hall.absent = {"alice"}
    assert hall.wait(300) == ""
    hall.absent = {"alice", "bob"}
    assert "Its players have gone" in hall.wait(300)


def test_the_lobbies_of_guests_who_have_gone_do_not_fill_a_room():
    hall = race_hall(limits=Limits(matches_per_room=3))
    for guest in "abc":
        hall.say(guest, "!new race clock=30d")
    assert "limit" in hall.say("alice", "!new race")
    hall.absent = set("abc")
    assert "alice opens" in hall.say("alice", "!new race")


@pytest.mark.parametrize("game", ["race", "sccg", "smite2"])
def test_a_series_alternates_the_seats_and_keeps_the_score(hall, game):
    hall.start(f"{game} best-of=5")
    ends = []
    for loser in ("bob", "alice", "bob", "bob"):
        hall.restart()
        ends.append(hall.say(loser, "!resign"))
    wanted = ["alice leads 1-0", "level at 1-1", "alice leads 2-1", "alice takes the series, 3-1"]
    assert all(words in end for words, end in zip(wanted, ends, strict=True))
    firsts = [names(hall, match)[0] for match in (1, 2, 3, 4)]
    assert firsts[0] != firsts[1] and firsts[:2] == firsts[2:]
    assert hall.store.match(5) is None


@pytest.mark.parametrize("game", ["sccg", "smite2 location=Mid Lane"])
def test_in_a_series_it_is_the_first_move_that_alternates(hall, game):
    hall.start(f"{game} best-of=9")
    starters = []
    for match in range(1, 7):
        for name in ("alice", "bob"):
            hall.say(name, "pick random" if game == "sccg" else "deck random")
        live = hall.referee.engine.matches.read(match)
        starters.append(live.match.players[live.prompts[0].seat].name)
        hall.say(("alice", "bob")[match % 2], "!resign")
    assert starters[0] != starters[1] and starters == starters[:2] * 3


def test_a_drawn_game_counts_as_played(hall):
    hall.start("race best-of=3")
    hall.say("bob", "!resign")
    for _ in range(2):
        hall.say("alice", "!draw")
        end = hall.say("bob", "!yes")
    assert "alice takes the series, 1-0" in end


def test_leaving_gives_up_the_series(hall):
    hall.start("race best-of=5")
    hall.say("bob", "!resign")
    assert "bob takes the series by forfeit" in hall.say("alice", "!leave")
    assert hall.store.match(3) is None


@pytest.mark.parametrize("game", ["race", "sccg"])
@pytest.mark.parametrize(
    ("terms", "starters"), [("", {"alice"}), ("first=random", {"alice", "bob"})]
)
def test_first_random_works_for_any_game_and_the_default_stays(game, terms, starters):
    seen = set()
    for seed in range(8):
        hall = race_hall(seed=seed)
        hall.start(f"{game} {terms}")
        for name in ("alice", "bob") * (game == "sccg"):
            hall.say(name, "pick random")
        live = hall.referee.engine.matches.read(1)
        seen.add(live.match.players[live.prompts[0].seat].name)
    assert seen == starters
