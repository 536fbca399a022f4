import pytest
import werewolf
from werewolf import Werewolf

from referee.testing import check_game

NAMES = ["alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"]
ROLES = ["wolf", "wolf", "seer", "doctor", *["villager"] * 4]


@pytest.fixture
def table(chat_table):
    table = chat_table(Werewolf, *NAMES, plugins=[werewolf])
    with table.editing() as state:
        state.roles = ROLES
    return table


@pytest.fixture
def day(table):
    """heidi is dead."""
    table.whisper("alice", "kill heidi")
    table.wait(60)
    return table


def test_the_last_wolf_to_speak_chooses_and_the_night_runs_its_time(table):
    assert table.whisper("alice", "kill erin").private["bob"] == "alice would kill erin."
    table.whisper("bob", "I kill frank")
    assert table.wait(59) == ""
    assert "frank, a villager, was killed in the night" in table.wait(1)


def test_the_doctor_saves(table):
    table.whisper("alice", "kill erin")
    assert table.whisper("dave", "protect erin").private == {"dave": "Noted: protect erin."}
    assert "Everyone wakes" in table.wait(60)


def test_the_seer_sees_once_a_night(table):
    assert table.whisper("carol", "see bob").private == {"carol": "bob is a wolf."}
    assert "not your move" in table.whisper("carol", "see alice").private["carol"]


def test_wolves_talk_among_themselves(table):
    reply = table.whisper("alice", "howl Let's kill Erin; or not?")
    assert reply == ""
    assert reply.private == dict.fromkeys(["alice", "bob"], "alice howls: Let's kill Erin; or not?")


def test_votes_are_counted_among_the_talk(day):
    assert day.say("carol", "!votes") == "No votes yet."
    assert day.say("carol", "how is everyone").everything() == ""
    day.play("carol", "no way. I vote alice")
    assert day.say("dave", "!votes") == "alice 1"


def test_a_vote_can_be_changed_and_the_most_votes_banish(day):
    for voter, target in [("alice", "erin"), ("bob", "erin"), ("carol", "bob"), ("bob", "carol")]:
        day.play(voter, f"vote {target}")
    day.play("dave", "I vote for bob")
    assert "bob, a wolf, is banished" in day.wait(240)


def test_a_tie_banishes_nobody(day):
    day.play("alice", "vote erin")
    day.play("erin", "vote alice")
    assert "Nobody is banished" in day.wait(240)


def test_the_day_ends_when_all_have_voted_and_most_agree(day):
    for voter in NAMES[1:7]:
        assert "banished" not in day.play(voter, "vote alice")
    assert "alice, a wolf, is banished" in day.play("alice", "vote bob")


def test_the_village_wins_with_its_dead_but_not_with_those_who_fled(day):
    day.say("grace", "!leave")
    day.say("alice", "!leave")
    day.play("carol", "vote bob")
    assert "carol, dave, erin, frank and heidi win" in day.wait(240)


def test_the_wolves_win_when_they_are_half(day):
    for name in ("erin", "frank"):
        day.say(name, "!leave")
    day.play("alice", "vote carol")
    assert "alice and bob win" in day.wait(240)


def test_one_person_can_play_with_computers(chat_table):
    table = chat_table(Werewolf)
    for line in ["!new werewolf", *["!bot"] * 6, "!start"]:
        table.say("alice", line)
    said = table.wait(3600)
    assert "is over" in said
    assert said.count("Robo votes") <= said.count("It is day")


@pytest.mark.parametrize("players", [5, 9, 16])
def test_it_keeps_the_contract(players):
    check_game(Werewolf, players=players)


@pytest.mark.parametrize("line", ["lynch bob", "my vote is bob", "vote bob because he is quiet"])
def test_a_vote_has_many_wordings(day, line):
    assert "erin votes for bob" in day.play("erin", line)


@pytest.mark.parametrize("line", ["bob, please vote", "bob: vote", "bob is voting"])
def test_talk_to_a_player_is_no_vote(day, line):
    assert day.say("erin", line).everything() == ""


def test_talk_in_the_room_is_no_secret_move(table):
    assert table.say("carol", "oh I see bob").everything() == ""


def test_the_doctor_can_protect_themselves(table):
    assert table.whisper("dave", "protect me").private == {"dave": "Noted: protect dave."}


def test_the_dead_are_told_that_they_are_out(day):
    assert "You are out" in day.refuse("heidi", "vote bob").private["heidi"]


def test_the_log_puts_the_opening_in_nobodys_mouth(table):
    assert table.say("bob", "!log").startswith("0. Among you are 2 wolves")
