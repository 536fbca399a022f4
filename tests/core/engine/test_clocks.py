from referee.testing import ChatTable
from tests.harness.games import Race, smite2_scene
from tests.harness.hall import IRC, MATRIX, Hall


def test_one_warning_and_then_the_default_move(scene):
    table = scene("clock=2m").table
    assert table.wait(89) == ""
    assert table.wait(1) == "alice: 30s left to move."
    table.restart()
    assert table.wait(29) == ""
    assert "alice is out of time" in table.wait(1)
    assert "bob has" in table.say("bob", "!turn")


def test_a_move_restarts_the_clock_and_a_refusal_does_not(scene):
    table, move = scene("clock=2m")
    table.wait(60)
    table.refuse("bob", "end")
    assert "1m left" in table.say("alice", "!turn")
    table.play("alice", move)
    assert "2m left" in table.say("alice", "!turn")


def test_time_when_the_referee_is_down_is_charged_to_nobody(scene):
    table = scene("clock=2m").table
    table.wait(50)
    table.restart(down_for=86400)
    assert "1m 10s left" in table.say("alice", "!turn")
    assert "out of time" not in table.wait(69)
    assert "out of time" in table.wait(1)


def test_nor_is_it_after_a_crash(hall):
    hall.start("sccg clock=10m")
    for _ in range(4):
        hall.wait(60)
    hall.now += 30
    hall.crash()
    hall.now += 5000
    hall.open()
    # The half minute since the last heartbeat is given back.
    assert "6m left" in hall.say("alice", "!turn")


def test_nor_is_time_out_of_any_of_the_tables_rooms():
    hall = Hall(links=[[IRC, MATRIX]])
    hall.start("sccg clock=2m")
    hall.wait(20)
    hall.referee.exited([MATRIX])
    assert hall.wait(9000) == ""
    assert hall.referee.next_tick() is None
    hall.referee.entered([MATRIX])
    assert "1m 40s left" in hall.say("alice", "!turn")
    assert "out of time" in hall.wait(100)


def test_three_turns_of_timeouts_forfeit(scene):
    table = scene("clock=1m").table
    for _ in range(2):
        assert "forfeits" not in table.wait(60)
        table.play("bob", "end")
        table.restart()
    assert "bob wins" in table.wait(60)


def test_a_move_of_ones_own_clears_the_count(scene):
    table = scene("clock=1m").table
    for _ in range(2):
        table.wait(60)
        table.play("bob", "end")
    table.play("alice", "end")
    table.play("bob", "end")
    assert "1 of 3" in table.wait(60)


def test_timeouts_count_once_a_turn():
    table = smite2_scene("clock=1m").table
    for line in ["play Minotaur; end", "play Minotaur; end"] * 2:
        table.play("alice" if "alice" in table.say("bob", "!turn") else "bob", line)
    for _ in range(2):
        table.play("alice", "Minotaur attack tower")
        assert "bob is out of time (1 of 3" in table.wait(60)


def test_a_prompt_with_no_default_times_out_with_a_legal_move():
    table = ChatTable(Race)
    table.start("alice", "bob", options="clock=5s")
    table.wait(5)
    assert table.state.total in (1, 2, 3)


def test_with_the_clock_off_a_match_closes_only_after_thirty_idle_days(hall):
    hall.start("sccg clock=off")
    assert hall.referee.next_tick() > hall.now + 3600
    assert hall.wait(29 * 86400) == ""
    hall.say("alice", "pick random")
    assert hall.wait(29 * 86400) == ""
    assert "cancelled" in hall.wait(86400)


def test_the_default_clock_is_ten_minutes(hall):
    assert "10m a move" in hall.start()
