"""Moves as people type them, and the stat sheet as they read it."""

import pytest

from tests.plugins.sccg.tables import fighter, round_two, singles

ALICE = "Sonic, Tails, Shadow, Amy, Rouge"
BOB = "Knuckles, Amy, Shadow, Sonic, Rouge"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("sonic attacks knuckles!", "Sonic hits Knuckles for 13:"),
        ("Sonic attack bob's Knuckles boost 5", "for 18 "),
        ("son hits knu +5", "for 18 "),
        ("Sonic attack Shadow", "Sonic hits bob's Shadow"),
        ("Sonic speed defense 9", "defence 9"),
        ("Sonic speed-defends for 9 SP", "defence 9"),
        ("Sonic defends with 9", "defence 9"),
        ("Shadow cast Lazor on Amy", "Shadow charges Lazor"),
        ("Shadow uses lazor at Amy", "Shadow charges Lazor"),
        ("Sonic casts Spin Dash on Amy + 2", "2 boost"),
        ("Sonic use Rewind", "Sonic uses Rewind"),
        ("Sonic cast rewind on Tails", "Sonic uses Rewind"),
        ("Sonic equips power gloves", "Sonic equips Power Gloves"),
        ("Sonic super", "Sonic becomes Super Sonic"),
        ("Sonic goes Super", "Sonic becomes Super Sonic"),
        ("Sonic transforms", "Sonic becomes Super Sonic"),
        ("end turn", "bob has 3 moves left"),
    ],
)
def test_natural_forms(line, words):
    assert words in round_two(ALICE, BOB).play("alice", line)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Sonic attack Knuckels", "Did you mean: Sonic attack Knuckles"),
        ("Knuckles attack Amy", "Knuckles is not one of your characters"),
        ("Sonic attack Rouge", "Rouge is not on the field"),
        ("Sonic cast Spin Dash", "Knuckles, Amy or Shadow"),
        ("Sonic equip Rewind", "Rewind is not equipment"),
        ("Sonic cast Power Gloves", "Power Gloves is not"),
        ("Sonic speed-defend 23", "Sonic has 22 SP"),
    ],
)
def test_a_mistake_is_explained(line, words):
    assert words in round_two(ALICE, BOB).refuse("alice", line)


@pytest.mark.parametrize(
    "line", ["Sonic is overrated", "I'll pass on that", "that was super", "the end", "super Sonic"]
)
def test_conversation_gets_no_answer(line):
    assert round_two(ALICE, BOB).say("alice", line) == ""


def test_an_owner_is_named_when_two_enemies_are_namesakes():
    table = round_two(ALICE, BOB, BOB)
    assert "bob's Knuckles or carol's Knuckles" in table.refuse("alice", "Sonic attack Knuckles")
    assert "hits carol's Knuckles" in table.play("alice", "Sonic attack carol's Knuckles")
    assert fighter(table, "bob", "Knuckles").hp > fighter(table, "carol", "Knuckles").hp


def test_a_target_with_the_attackers_name_is_given_its_owner():
    assert "Wall hits bob's Wall for 8:" in round_two().play("alice", "Wall attack Wall")


def test_a_super_answers_to_its_character_unless_another_has_that_name():
    table = singles("Runner", "Runner", "Wall")
    table.play("alice", "Runner super; Runner attack Wall")
    table.play("bob", "end")
    assert "hits Runner for 8:" in table.play("carol", "Wall attack Runner")
    assert "hits Super Runner for 8:" in table.play("carol", "Wall attack alice's Runner")


def test_a_reply_says_each_thing_once():
    table = round_two()
    assert "Medic takes 5 (HP 25/30)." in table.play("alice", "Wall cast Spark on Medic")
    assert table.play("alice", "Wall use Grounding Rod").count("electrical") == 1
    assert "It changes nothing" in table.play("alice", "Wall use Rewind")


def test_the_sheet_shows_all_that_paper_would_need():
    table = round_two()
    table.play("alice", "Wall equip Plate; Wall cast Guard; Runner use Boulder on Medic")
    table.play("bob", "Runner use Dart on Medic; Wall cast Beam on Runner; Runner speed-defend 6")
    assert table.say("alice", "!sheet").splitlines() == [
        "SCCG match 1, round 3: alice has 3 moves left",
        "alice (items 7): Runner HP 30/30 MP 10/10 AP 10 SP 20 EQ 0/2"
        " | Wall HP 50/50 MP 8/10 AP 8 SP 12 EQ 2/3 Guard (2 hits), wears Plate"
        " | Medic HP 30/30 MP 30/30 AP 5 SP 9 EQ 0/1 paralysed 2 turns"
        " | reserves Spare, Buddy | used Boulder",
        "bob (items 8): Runner HP 30/30 MP 10/10 AP 10 SP 14 EQ 0/2 defence 6"
        " | Wall HP 50/50 MP 6/10 AP 8 SP 12 EQ 0/3 charging Beam at Runner, has cast Beam"
        " | Medic HP 0/30 MP 30/30 AP 5 SP 9 EQ 0/1 dead"
        " | reserves Spare, Buddy | used Dart",
    ]


def test_the_rules_tell_their_three_sources_apart():
    reply = round_two().whisper("alice", "!rules speed")
    text = reply + reply.private.get("alice", "")
    assert all(source in text for source in ("Published", "Ruling", "House rule"))
