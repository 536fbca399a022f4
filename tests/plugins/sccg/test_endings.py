"""Death, revival, reserves, leaving, and the end of a match."""

import pytest

from tests.plugins.sccg.tables import (
    ROSTER,
    TEAMS,
    fighter,
    picking,
    player,
    rig,
    round_one,
    round_two,
    singles,
)

FIELD = ("Runner", "Wall", "Medic")


def test_at_zero_hp_a_character_is_dead():
    table = round_two()
    reply = table.play("alice", "Runner attack Medic boost 20")
    assert "HP 0/30. bob's Medic dies!" in reply
    assert "Medic is dead" in table.refuse("alice", "Runner attack Medic")
    table.play("alice", "end")
    assert "Medic is dead" in table.refuse("bob", "Medic attack Wall")
    assert "Medic is dead" in table.refuse("bob", "Runner use Salve on Medic")


def test_the_dead_can_be_revived_until_they_are_replaced():
    table = round_two()
    rig(table, "alice", "Runner", "Wall", hp=0)
    table.play("alice", "Medic cast Raise on Runner; replace Wall with Spare")
    assert "Wall is not on" in table.refuse("alice", "Medic cast Raise on my Wall")
    assert "Runner is not dead" in table.refuse("alice", "Medic cast Raise on Runner")


@pytest.mark.parametrize(
    ("revival", "hp", "sp"), [("cast Raise", 7, 20 - 1 - 4), ("use Feather", 8, 20)]
)
def test_revival_keeps_sp_and_mp_as_at_death_unless_the_card_says(revival, hp, sp):
    table = round_two()
    table.play("alice", "Runner cast Gust on Wall; Runner speed-defend 4; end")
    table.play("bob", "Runner use Dart on Runner; Runner use Boulder on Runner; end")
    table.play("alice", f"Medic {revival}")
    runner = fighter(table, "alice", "Runner")
    assert (runner.hp, runner.mp, runner.sp, runner.paralysis) == (hp, 10 - 2, sp, 0)


def test_a_reserve_enters_only_for_the_dead_and_may_act_at_once():
    table = round_two()
    assert "Wall is alive" in table.refuse("alice", "replace Wall with Spare")
    assert "Spare is in reserve" in table.refuse("alice", "Spare attack Wall")
    rig(table, "alice", "Wall", hp=0)
    assert "for 6:" in table.play("alice", "replace Wall with Spare; Spare attack Wall")
    assert player(table, "alice").reserves == ["Buddy"]


@pytest.fixture
def emptied():
    """alice has just killed the last character on bob's field, and has two moves left."""
    table = round_two(options="clock=1m")
    rig(table, "bob", *FIELD, hp=1)
    rig(table, "alice", "Runner", hp=10, mp=0)
    table.play("alice", "Wall cast Quake")
    return table


def test_an_empty_field_must_be_filled_first(emptied):
    assert "must replace first" in emptied.play("alice", "end")
    assert "replace" in emptied.refuse("bob", "pass")
    emptied.play("bob", "replace Wall with Buddy; pass")


def test_a_timeout_brings_in_the_first_reserve(emptied):
    emptied.play("alice", "end")
    emptied.wait(60)
    assert fighter(emptied, "bob", "Spare").hp == 20


def test_with_no_enemy_on_the_field_each_move_recovers_five(emptied):
    assert "Runner regains 5 HP (15/30)" in emptied.play("alice", "Runner recover hp")
    assert "Runner regains 5 MP (5/10)" in emptied.play("alice", "Runner recover mp")
    assert emptied.state.seat == 1


def test_a_pass_earns_nothing_and_the_dead_do_not_recover(emptied):
    rig(emptied, "alice", "Medic", hp=0)
    assert "Medic is dead" in emptied.refuse("alice", "Medic recover hp")
    emptied.play("alice", "pass")
    assert fighter(emptied, "alice", "Runner").hp == 10


def test_enemies_out_of_reach_earn_nothing():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner speed-defend 20; end")
    assert "only while no enemy is on the field" in table.refuse("bob", "Wall recover hp")


def test_a_player_who_is_out_is_skipped_until_a_team_mate_revives_them():
    table = singles("Runner", "Wall", "Spare", "Medic", teams=TEAMS)
    reply = table.play("alice", "Runner use Boulder on Wall; end")
    assert "bob is out" in reply
    assert "carol has 3 moves left" in reply
    table.play("carol", "end")
    table.play("dave", "Medic cast Raise on Wall; end")
    assert "bob has 3 moves left" in table.play("alice", "end")


def test_the_characters_of_one_who_resigns_leave_for_good():
    table = singles("Runner", "Wall", "Buddy", "Medic", teams=TEAMS)
    assert "HP 30/30" in table.say("carol", "!resign")
    table.say("bob", "!resign")
    table.play("alice", "end")
    assert "Wall is not on the field" in table.refuse("dave", "Medic cast Raise on Wall")


def test_resigning_on_turn_passes_the_turn_on():
    table = singles("Runner", "Wall", "Medic")
    assert "bob has 3 moves left" in table.say("alice", "!resign")


def test_resigning_during_the_picks():
    table = picking(3)
    table.play("bob", f"pick {ROSTER}")
    table.play("carol", f"pick {ROSTER}")
    assert "bob has 1 defensive move" in table.say("alice", "!resign")
    assert "ends before anyone can attack" in table.play("bob", "Wall speed-defend 1")


def test_the_last_one_left_wins_even_before_picking():
    table = picking()
    assert "bob wins" in table.say("alice", "!resign")


def test_the_last_side_in_wins_and_the_rest_rank_by_how_long_they_lasted():
    table = singles("Runner", "Buddy", "Spare")
    table.play("alice", "Runner attack Buddy")
    assert "alice wins" in table.play("alice", "Runner use Boulder on Spare")
    assert table.outcome.ranks == [[0], [2], [1]]


def test_a_team_wins_together():
    table = singles("Runner", "Wall", "Spare", "Buddy", teams=TEAMS)
    rig(table, "carol", "Spare", hp=0)
    reply = table.play("alice", "Runner attack Buddy; Runner use Boulder on Wall")
    assert "team red (alice and carol) wins" in reply


def test_a_charge_can_end_the_match_as_a_turn_starts():
    table = singles("Runner", "Spare")
    table.play("alice", "Runner cast Beam; end")
    assert "alice wins" in table.play("bob", "end")


def test_all_out_at_once_is_a_draw():
    table = singles("Runner", "Wall")
    assert "a draw" in table.play("alice", "Runner cast Nova")


def idle(table, rounds):
    for _ in range(rounds):
        table.play("alice", "end")
        table.play("bob", "end")


def test_ten_quiet_rounds_are_a_draw():
    table = round_one()
    table.play("alice", "Wall equip Charm")
    table.play("bob", "Wall equip Charm")
    idle(table, 8)
    assert "9 of 10" in table.say("alice", "!sheet")
    assert table.outcome is None
    idle(table, 1)
    assert table.outcome.ranks == [[0, 1]]


def test_only_a_new_lowest_hp_puts_off_a_stalemate():
    table = singles("Runner", "Medic", options="stalemate=3")
    for _ in range(4):  # Medic falls to 20 in each round, which is new only in the first.
        assert table.outcome is None
        table.play("alice", "Runner attack Medic; end")
        reply = table.play("bob", "Medic cast Mend; end")
    assert "Stalemate" in reply
