"""Speed defence and boost."""

import pytest

from tests.plugins.sccg.tables import fighter, rig, round_one, round_two, singles


def defended(points, *characters):
    """bob's turn, with these characters of alice's behind a speed defence."""
    table = round_two()
    for character in characters:
        table.play("alice", f"{character} speed-defend {points}")
    table.play("alice", "end")
    return table


def test_spent_speed_never_comes_back():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner speed-defend 4; Runner attack Wall boost 3; Runner use Salve")
    table.play("bob", "end")
    assert fighter(table, "alice", "Runner").sp == 20 - 4 - 3


@pytest.mark.parametrize("points", ["0", "13", "-9", "2.5"])
def test_a_defence_spends_from_one_sp_to_all_of_it(points):
    round_two().refuse("alice", f"Wall speed-defend {points}")


def test_no_defence_without_speed():
    table = round_two()
    table.play("alice", "Wall speed-defend 12")
    assert "Wall has no SP left" in table.refuse("alice", "Wall speed-defend 1")


def test_a_defence_lasts_until_its_owners_next_turn():
    table = singles("Wall", "Runner", "Runner")
    table.play("alice", "Wall speed-defend 4; end")
    assert "for 6 " in table.play("bob", "Runner attack Wall; end")
    assert "for 6 " in table.play("carol", "Runner attack Wall; end")
    table.play("alice", "end")
    assert "for 10:" in table.play("bob", "Runner attack Wall")


def test_two_defences_add_up():
    table = round_two()
    table.play("alice", "Wall speed-defend 4; Wall speed-defend 3; end")
    assert "for 3 (10 AP - 7 defence)" in table.play("bob", "Runner attack Wall")


def test_only_a_greater_speed_reaches():
    assert "Medic has 9 SP and needs more than 9" in defended(9, "Wall").refuse(
        "bob", "Medic attack Wall"
    )
    defended(8, "Wall").play("bob", "Medic attack Wall")


def test_reach_goes_by_current_speed():
    table = defended(9, "Wall")
    table.play("bob", "Runner speed-defend 11")
    assert "out of reach" in table.refuse("bob", "Runner attack Wall")


def test_an_attacker_with_no_speed_reaches_the_undefended():
    table = round_two()
    rig(table, "alice", "Runner", sp=0)
    table.play("alice", "Runner attack Wall")


@pytest.mark.parametrize(
    ("move", "damage"), [("Runner cast Dash on Wall", 12 - 9), ("Runner attack Wall +15", 25 - 9)]
)
def test_speed_is_checked_before_the_attack_is_paid_for(move, damage):
    table = defended(9, "Wall")
    table.play("bob", move)
    assert fighter(table, "bob", "Runner").sp == 5
    assert fighter(table, "alice", "Wall").hp == 50 - damage


def test_an_area_attack_skips_those_out_of_reach():
    table = round_two()
    table.play("alice", "Runner speed-defend 12; Medic speed-defend 3; end")
    assert "Runner is too fast to reach" in table.play("bob", "Wall cast Quake")
    hp = [fighter(table, "alice", name).hp for name in ("Runner", "Wall", "Medic")]
    assert hp == [30, 50 - 8, 30 - (8 - 3)]


def test_an_area_attack_that_reaches_nobody_is_refused():
    table = singles("Runner", "Wall")
    table.play("alice", "Runner speed-defend 12; end")
    assert "out of reach" in table.refuse("bob", "Wall cast Quake")


@pytest.mark.parametrize(
    ("move", "damage"),
    [
        ("attack", 10 - 4),
        ("cast Gust on", 7 - 4),
        ("use Pebble on", 6 - 4),
        ("cast Spark on", 5 - 4),
    ],
)
def test_every_kind_of_hit_is_reduced(move, damage):
    table = defended(4, "Wall")
    table.play("bob", f"Runner {move} Wall; Runner attack Wall")
    assert fighter(table, "alice", "Wall").hp == 50 - damage - (10 - 4)


def test_a_hit_is_not_reduced_below_zero_and_costs_the_attacker_no_speed():
    table = defended(12, "Wall")
    assert "for 0 (10 AP - 12 defence): HP 50/50" in table.play("bob", "Runner attack Wall")
    assert fighter(table, "bob", "Runner").sp == 20


def test_the_published_example():
    table = round_one("Sonic, Tails, Amy, Shadow, Rouge", "Knuckles, Amy, Rouge, Shadow, Sonic")
    table.play("alice", "Amy speed-defend 1")
    table.play("bob", "Knuckles speed-defend 9")
    assert table.play("alice", "Sonic attack Knuckles") == (
        "Sonic hits Knuckles for 4 (13 AP - 9 defence): HP 36/40. alice has 2 moves left."
    )


def test_each_sp_of_boost_adds_one_damage():
    table = round_two()
    assert "for 15 (10 AP + 5 boost)" in table.play("alice", "Runner attack Wall boost 5")
    assert fighter(table, "alice", "Runner").sp == 15


def test_only_what_is_marked_can_be_boosted():
    table = round_two()
    assert "not boostable" in table.refuse("alice", "Runner cast Spark on Wall boost 1")
    assert "0 to 19" in table.refuse("alice", "Runner cast Gust on Wall boost 20")
    assert "takes 26 (7 wind + 19 boost;" in table.play(
        "alice", "Runner cast Gust on Wall boost 19"
    )
    assert fighter(table, "alice", "Runner").sp == 0
