"""How a move is told: each cause once, deaths that stand out, and no advice twice."""

import pytest

from referee import Strong, Turn
from referee.core.values.reports import stressed
from referee.testing import ChatTable
from sccg.game import Sccg
from tests.harness.hall import Hall


@pytest.fixture
def table():
    table = ChatTable(Sccg)
    table.start("alice", "bob", options="reserves=0")
    table.play("alice", "pick Tails, Knuckles, Big")
    table.play("bob", "pick Tails, Amy, Cream")
    table.play("alice", "Knuckles equip Power Gloves")
    return table


def test_results_of_one_cause_make_one_sentence_and_deaths_follow_it():
    turn = Turn(0)
    turn.say("Big casts Earthquake.")
    for who, what, now in [
        ("Amy", "takes 9", "HP 0/40"),
        ("Amy", "dies!", ""),
        ("Jet", "takes 4 (9 - 5 armour)", "HP 6/41"),
        ("Jet", "is stunned", ""),
        ("Cream", "takes 9", "HP 3/30"),
    ]:
        turn.report("Big casts Earthquake", who, what, now)
    assert turn.said == [
        "Big casts Earthquake: Amy and Cream take 9 (HP 0/40, 3/30); "
        "Jet takes 4 (9 - 5 armour; HP 6/41) and is stunned.",
        "Amy dies!",
    ]
    assert stressed(f"{' '.join(turn.said)} Say !undo.")[1:] == [Strong("Amy dies!"), " Say !undo."]


def test_what_happens_twice_to_one_is_not_told_of_two():
    turn = Turn(0)
    for who, what, now in [
        ("bob", "draws 1", ""),
        ("bob", "draws 1", ""),
        ("Imp x2", "takes 1", "HP 2/3"),
        ("Imp x2", "takes 1", "HP 1/3"),
    ]:
        turn.report("Wisp", who, what, now)
    assert turn.said == ["Wisp: bob draws 1 twice; Imp x2 take 1 (HP 2/3) and 1 (HP 1/3)."]


def test_namesakes_are_told_apart_and_a_plain_hit_has_no_arithmetic(table):
    assert "Try: Tails attack bob's Tails" in table.play("bob", "Amy equip Power Gloves")
    assert "(" not in table.play("alice", "Tails attack bob's Tails")


def test_a_banner_falls_in_one_sentence(table):
    table.play("bob", "Cream equip Team Banner")
    with table.editing() as state:
        state.players[1].field[2].hp = 1
    said = table.play("alice", "Big attack Cream")
    assert "Cream dies! Without Team Banner (+5 HP and +1 AP" in said
    assert ": Amy and bob's Tails lose 5 max HP" in said


def test_an_example_does_something(table):
    table.play("bob", "Amy equip Power Gloves")
    examples = str(table.say("alice", "!moves")).partition(": ")[2].split(" | ")
    for verb in (" cast ", " use "):
        assert "changes nothing" not in table.play("alice", next(e for e in examples if verb in e))


def test_an_example_is_given_until_the_player_has_moved_and_again_after_a_timeout():
    hall = Hall()
    hall.start("sccg")
    for name, move in [
        ("alice", "pick Sonic, Amy, Big, Jet, Cream"),
        ("bob", "pick Tails, Omega, Bean, Espio, Blaze"),
        ("alice", "Amy equip Power Gloves"),
        ("bob", "Bean equip Power Gloves"),
        ("alice", "Sonic attack Omega"),
    ]:
        hall.say(name, move)
    assert "Try:" in hall.say("alice", "end")
    assert "Try:" not in hall.say("bob", "end")
    assert "Try:" in hall.say("alice", "!turn")
    hall.wait(601)
    assert "Try:" in hall.say("bob", "end")


def test_a_warning_is_given_once_and_is_not_in_the_log(table):
    table.play("bob", "Amy equip Power Gloves")
    with table.editing() as state:
        for fighter in state.players[0].field:
            fighter.sp = 1
    assert "no SP" in table.play("alice", "Big speed-defend 1")
    assert "no SP" not in table.play("alice", "Knuckles speed-defend 1")
    assert "no SP" not in table.say("alice", "!log")
