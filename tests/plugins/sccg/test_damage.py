"""Fractions, hits, recovery, bonuses, paralysis, charging and sides."""

import pytest

from tests.plugins.sccg.tables import TEAMS, fighter, player, rig, round_two, singles

WITH_BUDDY = "Runner, Buddy, Medic, Wall, Spare"


def test_fractions_round_down_unless_the_card_says_otherwise():
    table = round_two()
    assert "takes 12 (125% of 10 AP, rounded down;" in table.play(
        "alice", "Runner cast Slash on Wall"
    )
    assert "takes 13 (125% of 10 AP, rounded up;" in table.play(
        "alice", "Runner cast Cleave on Wall"
    )
    rig(table, "alice", "Runner", hp=1)
    assert "regains 7 HP" in table.play("alice", "Runner use Salve")  # A quarter of 30.


def test_modifiers_add_then_subtract_then_multiply_and_round_once():
    table = singles("Wall", "Runner")
    rig(table, "alice", "Wall", equipment=["Plate", "Straw Hat"])
    table.play("alice", "Wall speed-defend 3; Wall use Mist; end")
    # (12.5 + 2 - 3 - 2) x 1.5 x 0.5 is 7.125. Rounding at each step would give 6.
    assert (
        "takes 7 (125% of 10 AP + 2 boost - 3 defence - 2 armour,"
        " +50% weakness, -50% shield, rounded down; HP 43/50)"
    ) in table.play("bob", "Runner cast Slash boost 2")


def test_an_attack_is_one_hit_whatever_its_damage():
    table = singles("Wall", "Runner")
    table.play("alice", "Wall cast Guard; Wall speed-defend 11; end")
    table.play("bob", "Runner attack Wall")  # 10 - 11 is nothing, but it is a hit.
    assert "loses Guard" in table.play("bob", "Runner use Boulder")
    assert fighter(table, "alice", "Wall").hp == 50
    table.play("bob", "Runner attack Wall boost 4")
    assert fighter(table, "alice", "Wall").hp == 50 - (14 - 11)


def test_an_area_attack_is_one_hit_on_each_target():
    table = round_two()
    table.play("alice", "Wall cast Guard; end")
    table.play("bob", "Wall cast Quake")
    assert "Guard (1 hit)" in table.say("bob", "!sheet")


def test_a_hit_that_is_blocked_has_no_other_effect():
    table = singles("Wall", "Runner")
    table.play("alice", "Wall cast Guard; end")
    assert "Wall blocks it" in table.play("bob", "Runner use Dart")
    assert not fighter(table, "alice", "Wall").paralysis


def test_an_element_shield_stops_and_counts_only_its_element():
    table = singles("Wall", "Runner")
    table.play("alice", "Wall use Umbrella; end")
    assert "takes 7 " in table.play("bob", "Runner cast Gust")
    assert "blocks it" in table.play("bob", "Runner cast Spark")
    assert "takes 12 " in table.play("bob", "Runner cast Slash")


def test_a_timed_shield_ends_as_its_owners_turn_starts():
    table = singles("Wall", "Runner")
    table.play("alice", "Wall use Mist; end")
    for damage in (5, 5, 10):
        assert f"for {damage}" in table.play("bob", "Runner attack Wall; end")
        table.play("alice", "end")


def test_recovery_stops_at_the_maximum():
    table = round_two()
    rig(table, "alice", "Runner", hp=26, mp=8)
    reply = table.play("alice", "Runner use Salve")
    assert "regains 4 HP (30/30) and 2 MP (10/10)" in reply


@pytest.mark.parametrize(("before", "after"), [(35, 30), (33, 30), (20, 20)])
def test_the_end_of_a_bonus_cuts_hp_to_the_maximum_and_no_further(before, after):
    table = round_two("Wall, Medic, Spare, Runner, Buddy", WITH_BUDDY)
    assert fighter(table, "bob", "Runner").hp == 30 + 5
    rig(table, "bob", "Runner", hp=before)
    assert f"HP {after}/30" in table.play("alice", "Wall use Boulder on Buddy")


def test_a_new_bonus_raises_current_hp():
    table = round_two()
    rig(table, "alice", "Runner", hp=20)
    rig(table, "alice", "Wall", hp=0)
    assert "(25/35)" in table.play("alice", "replace Wall with Buddy")
    assert "(35/45)" in table.play("alice", "Runner equip Girdle")
    assert "HP 35/35" in table.play("alice", "Runner unequip Girdle")


def test_copies_of_a_bonus_do_not_stack_and_it_reaches_only_team_mates():
    table = singles("Buddy", "Runner", "Runner", "Wall", teams=TEAMS)
    assert (fighter(table, "carol", "Runner").hp, fighter(table, "bob", "Runner").hp) == (35, 30)
    table = round_two(*[WITH_BUDDY] * 4, teams=TEAMS)
    assert fighter(table, "bob", "Runner").hp == 35
    table.play("alice", "Runner use Boulder on bob's Buddy")
    assert fighter(table, "bob", "Runner").hp == 35


def test_an_area_attack_lands_before_the_bonus_of_one_it_kills_ends():
    table = round_two("Wall, Medic, Spare, Runner, Buddy", "Buddy, Runner, Medic, Wall, Spare")
    rig(table, "bob", "Buddy", hp=1)
    table.play("alice", "Wall cast Quake")
    assert fighter(table, "bob", "Runner").hp == 35 - 8


@pytest.fixture
def paralysed():
    table = round_two()
    assert "paralysed for 2 turns" in table.play("alice", "Runner use Dart on Wall; end")
    return table


@pytest.mark.parametrize(
    "move",
    [
        "attack Medic",
        "cast Quake",
        "use Pebble on Medic",
        "cast Spark on Medic",
        "cast Beam on Medic",
    ],
)
def test_the_paralysed_cannot_attack_in_any_way(paralysed, move):
    assert "Wall is paralysed" in paralysed.refuse("bob", f"Wall {move}")


@pytest.mark.parametrize("move", ["speed-defend 2", "cast Guard", "use Mist", "equip Sword"])
def test_the_paralysed_keep_their_other_moves(paralysed, move):
    paralysed.play("bob", f"Wall {move}")


def test_paralysis_lasts_as_many_of_its_victims_turns_as_its_card_says(paralysed):
    for _ in range(2):
        paralysed.refuse("bob", "Wall attack Medic")
        paralysed.play("bob", "end")
        paralysed.play("alice", "end")
    paralysed.play("bob", "Wall attack Medic")


def test_paralysis_can_be_cured(paralysed):
    paralysed.play("bob", "Wall use Salve; Wall attack Medic")


@pytest.fixture
def charging():
    table = round_two()
    table.play("alice", "Medic cast Beam on Wall; end")
    return table


def test_a_charge_is_paid_for_at_once_and_fires_as_the_next_turn_starts(charging):
    assert (fighter(charging, "alice", "Medic").mp, player(charging, "alice").item_points) == (
        26,
        9,
    )
    assert fighter(charging, "bob", "Wall").hp == 50
    charging.restart()
    reply = charging.play("bob", "Wall speed-defend 8; end")
    assert "takes 12 (20 light - 8 defence; HP 38/50). alice has 3 moves left" in reply


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("Runner use Dart on Medic", "Beam is discarded, as Medic is paralysed"),
        ("Wall speed-defend 9", "Beam is discarded, as Wall is out of reach"),
        ("Runner use Boulder on Medic", "dies, with Beam unfired!"),
    ],
)
def test_a_charge_can_be_stopped_and_is_not_refunded(charging, answer, words):
    assert words in charging.play("bob", f"{answer}; end")
    assert fighter(charging, "bob", "Wall").hp == 50
    assert (fighter(charging, "alice", "Medic").mp, player(charging, "alice").item_points) == (
        26,
        9,
    )


@pytest.mark.parametrize(
    ("answer", "words"),
    [("end", "Wall is dead"), ("replace Wall with Spare; end", "left the field")],
)
def test_a_charge_needs_its_target_alive(charging, answer, words):
    rig(charging, "bob", "Wall", hp=0)
    reply = charging.play("bob", answer)
    assert words in reply
    assert "hits" not in reply


def test_no_attacks_on_ones_own_side():
    table = singles("Runner", "Wall", "Medic", "Spare", teams=TEAMS)
    assert "own side" in table.refuse("alice", "Runner attack Medic")
    assert "own side" in table.refuse("alice", "Runner attack Runner")
    assert "own side" in table.refuse("alice", "Runner use Pebble on Medic")
    table.play("alice", "end")
    table.play("bob", "Wall cast Quake")
    assert (fighter(table, "carol", "Medic").hp, fighter(table, "dave", "Spare").hp) == (22, 20)


def test_help_reaches_team_mates_and_not_enemies():
    table = singles("Medic", "Wall", "Runner", "Spare", teams=TEAMS)
    rig(table, "carol", "Runner", hp=5)
    assert "only works on your own side" in table.refuse("alice", "Medic cast Mend on Wall")
    assert "(15/30)" in table.play("alice", "Medic cast Mend on Runner")
    table.play("alice", "Medic use Mist on Runner; end")
    assert "for 4 " in table.play("bob", "Wall attack Runner")


def test_a_drain_takes_no_more_than_there_is():
    table = singles("Runner", "Wall")
    assert "loses 4 MP, 3 AP and 12 SP" in table.play("alice", "Runner use Magnet; end")
    assert "for 5:" in table.play("bob", "Wall attack Runner")
    assert "for 8:" in table.play("bob", "Wall use Salve; Wall attack Runner")


def test_a_leech_gains_a_share_of_what_it_takes():
    table = singles("Wall", "Runner")
    rig(table, "alice", "Wall", hp=10)
    reply = table.play("alice", "Wall cast Leech")
    assert "takes 15 (50% of 30 HP; HP 15/30); Wall regains 7 HP (17/50)" in reply


def test_passives():
    table = round_two()
    table.play("alice", "Medic equip Cactus")
    assert "for 12:" in table.play("alice", "Medic attack Wall; end")
    assert "takes 4 from thorns (HP 26/30)" in table.play("bob", "Runner attack Medic")
    assert "immune to paralysis" in table.play("bob", "Runner use Dart on Medic")
    assert "regains 3 HP (23/30)" in table.play("bob", "Runner use Boulder on Wall")
    assert "for 5:" in table.play("alice", "Medic attack Wall")
