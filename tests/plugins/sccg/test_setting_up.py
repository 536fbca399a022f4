"""Restrictions, picks, the order of play, and what a turn is."""

import pytest

from referee.testing import ChatTable
from sccg import Sccg
from tests.plugins.sccg.tables import (
    ROSTER,
    fighter,
    picking,
    player,
    rig,
    round_one,
    round_two,
    singles,
)


def test_a_character_enters_with_the_stats_of_its_card():
    assert "Wall HP 50/50 MP 10/10 AP 8 SP 12 EQ 0/3" in round_one().say("alice", "!sheet")


def test_a_power_costs_mp_or_sp_or_both():
    table = round_two()
    table.play("alice", "Runner cast Gust on Wall")
    runner = fighter(table, "alice", "Runner")
    assert (runner.mp, runner.sp) == (10 - 2, 20 - 1)
    table.play("alice", "Runner cast Dash on Wall")
    assert "costs 15 SP, and Runner has 4" in table.refuse("alice", "Runner cast Dash on Wall")
    rig(table, "alice", "Runner", mp=1)
    assert "costs 2 MP, and Runner has 1" in table.refuse("alice", "Runner cast Gust on Wall")


def test_a_power_belongs_to_its_character():
    assert "a power of Runner" in round_two().refuse("alice", "Wall cast Gust on Medic")


def test_an_element_is_not_a_class():
    table = singles("Buddy", "Medic")
    rig(table, "bob", "Medic", equipment=["Cactus"])  # No fire damage; Buddy is of the Fire class.
    assert "for 5:" in table.play("alice", "Buddy attack Medic")
    assert "Medic blocks it" in table.play("alice", "Buddy cast Spark")


@pytest.mark.parametrize(
    ("refused", "reason", "allowed"),
    [
        ("Runner cast Leech on Wall", "only for Dark Collective", "Wall cast Leech on Wall"),
        ("Runner equip Cactus", "only for Nature-class", "Medic equip Cactus"),
        ("Runner cast Splash on Wall", "with water powers", "Medic cast Splash on Wall"),
        ("Runner use Magnet on Medic", "only works on Metal-class", "Runner use Magnet on Wall"),
    ],
)
def test_cards_are_restricted_by_alliance_class_or_element(refused, reason, allowed):
    table = round_two()
    assert reason in table.refuse("alice", refused)
    table.play("alice", allowed)


def test_everyone_has_every_card_and_nothing_is_hidden():
    table = round_two()
    table.play("alice", "Runner use Pebble on Wall; Runner equip Sword; end")
    reply = table.play("bob", "Runner use Pebble on Wall; Runner equip Sword")
    assert not reply.private
    assert table.say("carol", "!sheet").count("reserves Spare, Buddy") == 2


def test_the_creator_goes_first_then_the_order_of_joining():
    table = singles("Runner", "Wall", "Medic")
    assert "not your move" in table.refuse("bob", "pass")
    assert "bob has 3 moves left" in table.play("alice", "end")
    assert "carol has 3 moves left" in table.play("bob", "end")
    assert "alice has 3 moves left" in table.play("carol", "end")
    assert table.state.round == 3


def test_three_on_the_field_two_in_reserve_and_ten_item_points():
    alice = player(round_one(), "alice")
    assert [one.name for one in alice.field] == ["Runner", "Wall", "Medic"]
    assert (alice.reserves, alice.item_points) == (["Spare", "Buddy"], 10)


def test_options_change_the_set_up():
    table = round_one(ROSTER, ROSTER, options="field=2 reserves=3 items=4")
    alice = player(table, "alice")
    assert (len(alice.field), len(alice.reserves), alice.item_points) == (2, 3, 4)


def test_players_pick_in_any_order_and_may_pick_alike():
    table = picking()
    assert "Runner, Wall and Medic, with Spare and Buddy" in table.play("bob", f"pick {ROSTER}")
    table.refuse("bob", "Wall speed-defend 1")
    table.refuse("bob", "pick random")
    assert "alice has 1 defensive move" in table.play("alice", f"pick {ROSTER}")


@pytest.mark.parametrize(
    ("roster", "reason"),
    [
        ("Runner, Runner, Medic, Spare, Buddy", "Runner is named more often"),
        ("Super Runner, Wall, Medic, Spare, Buddy", "Super Runner is a Super"),
        ("Pebble, Wall, Medic, Spare, Buddy", "Pebble is not a character"),
        ("Runner, Wall, Medic", "5 of them, not 3"),
    ],
)
def test_a_roster_is_five_different_characters(roster, reason):
    assert reason in picking().refuse("alice", f"pick {roster}")


def test_a_timeout_picks_at_random():
    table = picking(options="clock=1m")
    table.play("alice", f"pick {ROSTER}")
    table.wait(60)
    bob = player(table, "bob")
    assert len({one.name for one in bob.field} | set(bob.reserves)) == 5
    assert table.state.round == 1


def test_thirty_two_can_play_and_no_more():
    table = ChatTable(Sccg, seed=1)
    table.say("p0", "!new sccg")
    for number in range(1, 33):
        table.say(f"p{number}", "!join")
    table.say("p0", "!start")
    assert len(table.state.players) == 32


@pytest.mark.parametrize("move", ["Wall speed-defend 3", "Wall equip Sword", "Wall cast Guard"])
def test_round_one_is_one_defensive_move(move):
    table = round_one()
    assert "bob has 1 defensive move" in table.play("alice", move)
    assert "alice has 3 moves left" in table.play("bob", move)


@pytest.mark.parametrize(
    "move",
    [
        "Runner attack Wall",
        "Runner cast Gust on Wall",
        "Medic cast Mend",
        "Wall cast Ward",
        "Wall use Mist",
        "Runner super",
        "pass",
        "end",
    ],
)
def test_round_one_allows_nothing_else(move):
    assert "Round 1" in round_one().refuse("alice", move)


def test_a_timeout_passes_round_one():
    table = round_one(options="clock=1m")
    table.wait(60)
    assert (table.state.round, table.state.seat) == (1, 1)
    assert fighter(table, "alice", "Runner").sp == 20


def test_the_first_player_is_told_that_an_opening_defence_is_wasted():
    table = round_one()
    assert "ends before anyone can attack" in table.play("alice", "Wall speed-defend 3")
    assert "ends before" not in table.play("bob", "Wall speed-defend 3")
    assert fighter(table, "alice", "Wall").defence == 0
    assert fighter(table, "bob", "Wall").defence == 3


def test_three_moves_are_shared_in_any_way():
    table = round_two()
    table.play("alice", "Runner attack Wall; Runner attack Wall; Runner attack Wall")
    assert fighter(table, "bob", "Wall").hp == 50 - 3 * 10
    table.refuse("alice", "Runner attack Wall")
    table.play("bob", "Runner attack Wall; Wall attack Wall; Medic attack Wall")
    assert fighter(table, "alice", "Wall").hp == 50 - 10 - 8 - 5


@pytest.mark.parametrize(
    "move",
    [
        "Runner attack Wall",
        "Runner cast Gust on Wall",
        "Runner use Pebble on Wall",
        "Runner cast Spark on Wall",
        "Runner speed-defend 1",
        "Runner equip Sword",
        "Runner unequip Charm",
        "replace Medic with Spare",
        "pass",
    ],
)
def test_every_other_move_takes_one(move):
    table = round_two()
    rig(table, "alice", "Runner", equipment=["Charm"])
    rig(table, "alice", "Medic", hp=0)
    assert "alice has 2 moves left" in table.play("alice", move)


def test_going_super_takes_two_moves():
    table = round_two()
    assert "alice has 1 move left" in table.play("alice", "Runner super")
    table.play("alice", "pass")
    table.play("bob", "pass; pass")
    assert "takes 2 moves, and you have 1 left" in table.refuse("bob", "Runner super")


def test_a_refused_move_costs_nothing():
    table = round_two()
    table.refuse("alice", "Runner attack Wall boost 21")
    assert (table.state.moves_left, fighter(table, "alice", "Runner").sp) == (3, 20)
