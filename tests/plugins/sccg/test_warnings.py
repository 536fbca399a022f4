from tests.plugins.sccg.tables import rig, round_one, round_two, singles


def test_speed_is_warned_of_as_it_runs_low_and_as_it_runs_out():
    table = singles("Runner", "Wall")
    rig(table, "alice", "Runner", sp=6)
    first, low, last = (table.play("alice", "Runner attack Wall boost 2") for _ in range(3))
    assert "SP" not in first and "Runner is nearly out of SP" in low and "With no SP" in last


def test_a_move_that_spends_no_speed_is_not_warned_of():
    table = singles("Runner", "Wall")
    rig(table, "alice", "Runner", sp=0)
    assert "SP" not in table.play("alice", "Runner attack Wall")


def test_that_speed_does_not_come_back_is_said_before_any_can_be_spent():
    assert "it does not come back" in round_one().say("alice", "!log")


def test_an_empty_field_prompts_recovery():
    table = round_two()
    assert "recover" not in table.say("alice", "!turn")
    rig(table, "bob", "Runner", "Wall", "Medic", hp=0)
    assert table.say("alice", "!turn").endswith("Try: Runner recover hp")
