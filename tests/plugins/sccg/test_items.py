"""Items, chaotic spells, equipment and Super forms."""

import pytest

from tests.plugins.sccg.tables import TEAMS, fighter, player, rig, round_two, singles


def test_an_item_costs_item_points_and_no_stats():
    table = round_two()
    table.play("alice", "Runner use Pebble on Wall")
    assert player(table, "alice").item_points == 10 - 1
    table.play("alice", "Runner use Boulder on Wall")
    assert player(table, "alice").item_points == 10 - 1 - 3
    runner = fighter(table, "alice", "Runner")
    assert (runner.hp, runner.mp, runner.sp) == (30, 10, 20)


def test_item_points_run_out():
    table = singles("Runner", "Wall", options="items=2")
    assert "costs 3 item points, and you have 2" in table.refuse("alice", "Runner use Boulder")
    table.play("alice", "Runner use Pebble; Runner cast Spark")
    assert "you have 0" in table.refuse("alice", "Runner cast Slash")
    table.play("alice", "Runner cast Gust")


def test_an_item_is_used_once_per_player():
    table = round_two()
    table.play("alice", "Runner use Pebble on Wall")
    assert "once per player" in table.refuse("alice", "Medic use Pebble on Wall")


def test_a_spell_costs_item_points_and_mp_or_sp():
    table = round_two()
    table.play("alice", "Medic cast Spark on Wall; Medic cast Splash on Wall")
    medic = fighter(table, "alice", "Medic")
    assert (medic.mp, medic.sp, player(table, "alice").item_points) == (30 - 1, 9 - 2, 10 - 2)


def test_a_spell_is_cast_once_per_character():
    table = round_two()
    table.play("alice", "Runner cast Spark on Wall")
    assert "once per character" in table.refuse("alice", "Runner cast Spark on Wall")
    table.play("alice", "Medic cast Spark on Wall")


def test_an_option_makes_spells_once_per_player():
    table = round_two(options="chaotic=player")
    table.play("alice", "Runner cast Spark on Wall")
    assert "once per player" in table.refuse("alice", "Medic cast Spark on Wall")
    table.play("alice", "end")
    table.play("bob", "Medic cast Spark on Wall")


def test_a_super_has_cast_what_its_character_has():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner cast Spark; Runner super")
    table.play("bob", "end")
    assert "already cast Spark" in table.refuse("alice", "Super Runner cast Spark")


def test_equipment_works_while_worn_and_costs_no_item_points():
    table = singles("Runner", "Wall")
    assert "for 13:" in table.play("alice", "Runner equip Sword; Runner attack Wall; end")
    table.play("bob", "end")
    assert "for 10:" in table.play("alice", "Runner unequip Sword; Runner attack Wall")
    assert player(table, "alice").item_points == 10


def test_equipment_fills_slots_up_to_eq():
    table = round_two()
    assert "takes 2 slots, and Medic has 1 free" in table.refuse("alice", "Medic equip Plate")
    table.play("alice", "Wall equip Plate; Wall equip Sword")
    assert "takes 1 slot, and Wall has 0 free" in table.refuse("alice", "Wall equip Charm")


def test_equipment_is_used_once_per_player_and_is_gone_when_removed():
    table = round_two()
    table.play("alice", "Runner equip Sword")
    assert "already used" in table.refuse("alice", "Wall equip Sword")
    table.play("alice", "Runner unequip Sword")
    assert "already used" in table.refuse("alice", "Runner equip Sword")


def test_equipment_stays_on_the_dead():
    table = round_two()
    table.play("alice", "Runner equip Sword; end")
    table.play("bob", "Runner use Boulder on Runner; end")
    assert "Runner is dead" in table.refuse("alice", "Runner unequip Sword")
    assert "for 13:" in table.play("alice", "Medic cast Raise; Runner attack Wall")


def test_rewind_removes_all_the_equipment_of_one_character():
    table = round_two()
    table.play("alice", "Wall equip Girdle; Wall equip Plate; Runner equip Sword")
    table.play("bob", "end")
    assert "loses Girdle and Plate" in table.play("alice", "Runner use Rewind on Wall")
    wall = fighter(table, "alice", "Wall")
    assert (wall.equipment, wall.hp, player(table, "alice").item_points) == ([], 50, 9)
    assert fighter(table, "alice", "Runner").equipment == ["Sword"]


@pytest.mark.parametrize("target", ["Wall", "Medic"])
def test_rewind_is_only_for_ones_own_characters(target):
    table = singles("Runner", "Wall", "Medic", "Spare", teams=TEAMS)
    assert "your own characters" in table.refuse("alice", f"Runner use Rewind on {target}")


def test_a_super_has_full_stats_and_no_statuses():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner use Mist; Runner cast Ward; end")
    table.play("bob", "Wall use Dart; Wall attack Runner; end")
    table.play("alice", "Runner speed-defend 5; Runner super")
    sheet = table.say("alice", "!sheet alice")
    assert "Super Runner HP 50/50 MP 12/12 AP 18 SP 30 EQ 0/1 has cast Ward |" in sheet


def test_going_super_loses_a_charge():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner cast Beam; Runner super")
    table.play("bob", "end")
    assert fighter(table, "bob", "Wall").hp == 50


def test_equipment_carries_over_even_beyond_the_new_eq():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner equip Sword; Runner equip Girdle; end")
    table.play("bob", "end")
    table.play("alice", "Runner super")
    assert "HP 60/60 MP 12/12 AP 21 SP 30 EQ 2/1" in table.say("alice", "!sheet")
    assert "has 0 free" in table.refuse("alice", "Runner equip Charm")


def test_only_the_living_with_a_super_can_transform_and_only_once():
    table = round_two()
    assert "Wall has no Super form" in table.refuse("alice", "Wall super")
    table.play("alice", "Runner super; Runner use Boulder on Runner")
    assert "Runner is dead" in table.refuse("bob", "Runner super")
    table.play("bob", "end")
    assert "already Super" in table.refuse("alice", "Runner super")
    assert "a power of Runner" in table.refuse("alice", "Runner cast Gust on Wall")


@pytest.mark.parametrize("lacking", ["nothing", "equipment", "ally", "hp", "round"])
def test_a_super_needs_all_of_its_requirement(lacking):
    table = round_two("Spare, Medic", "Runner, Wall", options="field=2 reserves=0")
    rig(table, "alice", "Spare", equipment=[] if lacking == "equipment" else ["Charm"])
    rig(table, "alice", "Spare", hp=11 if lacking == "hp" else 10)
    rig(table, "alice", "Medic", hp=0 if lacking == "ally" else 1)
    if lacking != "round":
        table.play("alice", "end")
        table.play("bob", "end")
    if lacking == "nothing":
        table.play("alice", "Spare super")
    else:
        assert "Super Spare needs Charm equipped" in table.refuse("alice", "Spare super")
