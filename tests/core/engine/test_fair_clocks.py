"""A clock runs only while its player can play."""

import asyncio
import math

import pytest

from referee.app.service import Service
from referee.loading.plugins import Plugins
from tests.harness.hall import IRC, MATRIX, Hall, full_disk, private

ALICE = private("alice")


def time_left(hall, seat=0):
    engine = hall.referee.engine
    return hall.store.clocks(1).of[seat].time_left(engine.time.now(IRC))


def timeouts(hall):
    return sum(count for count, _ in hall.store.clocks(1).strikes.values())


@pytest.fixture
def dealt(hall):
    """alice has been asked for a move, with a minute for it, and has been told nothing yet."""
    hall.start("smite2 first=creator clock=1m")
    hall.say("alice", "deck random")
    hall.hear("bob", "deck random")
    return hall


@pytest.fixture
def told(dealt):
    dealt.drain()
    return dealt


@pytest.mark.parametrize("order", [(IRC, ALICE), (ALICE, IRC)], ids=["hand last", "prompt last"])
def test_a_clock_starts_when_both_the_prompt_and_the_hand_have_arrived(dealt, order):
    for address in order:
        dealt.lag(1000)
        assert (time_left(dealt), timeouts(dealt)) == (60, 0)
        dealt.deliver(address)
    dealt.lag(59)
    assert timeouts(dealt) == 0
    dealt.lag(1)
    assert timeouts(dealt) == 1


def test_it_still_waits_after_a_crash(dealt):
    dealt.deliver(IRC)
    dealt.crash()
    dealt.open()
    dealt.lag(1000)
    assert timeouts(dealt) == 0
    dealt.deliver(ALICE)
    dealt.lag(60)
    assert timeouts(dealt) == 1


def test_it_runs_while_the_player_will_not_take_the_hand_and_waits_once_they_will(dealt):
    dealt.deliver(IRC)
    dealt.referee.delivery.waits_for_person(ALICE, True)
    dealt.lag(20)
    dealt.referee.delivery.waits_for_person(ALICE, False)
    dealt.lag(1000)
    assert time_left(dealt) == 40
    dealt.referee.delivery.waits_for_person(ALICE, True)
    dealt.lag(40)
    assert timeouts(dealt) == 1


def test_it_waits_until_the_room_has_heard_how_to_get_the_hand(dealt):
    dealt.deliver(IRC)
    dealt.referee.delivery.tell_room(dealt.waiting(ALICE)[0], "Accept my invitation.")
    dealt.referee.delivery.waits_for_person(ALICE, True)
    dealt.lag(1000)
    dealt.deliver(IRC)
    dealt.lag(10)
    assert time_left(dealt) == 50


def test_a_prompt_that_the_server_refused_is_said_again(dealt):
    dealt.referee.delivery.abandoned(dealt.waiting()[0])
    dealt.deliver(ALICE)
    dealt.lag(1000)
    assert timeouts(dealt) == 0
    assert dealt.deliver(IRC) == "Smite 2 match 1: alice has 1 to spend."
    dealt.lag(60)
    assert timeouts(dealt) == 1


def test_nobody_stalls_by_keeping_the_room_busy(told):
    for _ in range(6):
        told.hear("alice", "!draw")
        told.hear("alice", "!no")
        told.hear("alice", "!hand")
        told.lag(10)
    assert timeouts(told) == 1


def test_a_linked_room_on_another_network_holds_up_only_its_own_players():
    hall = Hall(links=[[IRC, MATRIX]])
    hall.say("alice", "!new sccg clock=1m")
    hall.say("bob", "!join", MATRIX)
    hall.hear("alice", "!start")
    hall.deliver(IRC)
    hall.lag(10)
    assert [time_left(hall, seat) for seat in (0, 1)] == [50, 60]


def test_a_vote_lasts_from_when_the_room_has_heard_of_it(hall):
    hall.start("sccg clock=off")
    hall.hear("alice", "!draw")
    hall.lag(1000)
    assert hall.deliver().endswith("within 2m.")
    assert hall.wait(119) == ""
    assert "bob did not answer" in hall.wait(1)


@pytest.fixture
def watched(told):
    told.listening = told.referee.engine.listening
    told.listening.watch(IRC.network)
    return told


def round_trip(hall, seconds=0.01):
    hall.listening.check_begun(IRC.network)
    hall.lag(seconds)
    hall.listening.check_answered(IRC.network, seconds)
    hall.lag(0)


def test_a_timeout_waits_for_a_round_trip_that_began_after_its_deadline(watched):
    watched.lag(59.9)
    round_trip(watched, 0.5)
    assert timeouts(watched) == 0
    assert watched.listening.next_check(IRC.network) <= watched.now
    round_trip(watched)
    assert timeouts(watched) == 1


def test_a_move_that_comes_before_the_proof_is_played(watched):
    watched.lag(90)
    assert "bob has" in watched.say("alice", "end")
    round_trip(watched)
    assert timeouts(watched) == 0


def test_so_does_the_end_of_a_vote(hall):
    hall.start("sccg clock=off")
    hall.listening = hall.referee.engine.listening
    hall.listening.watch(IRC.network)
    hall.say("alice", "!draw")
    assert hall.wait(1000) == ""
    round_trip(hall)
    assert "bob did not answer" in hall.deliver()


def test_the_time_of_a_hung_server_is_given_back(watched):
    watched.lag(20)
    round_trip(watched, 0)
    watched.lag(3)
    round_trip(watched, 120)
    assert timeouts(watched) == 0
    assert time_left(watched) == 40 + 5  # With the grace.


def test_it_is_given_back_if_the_connection_dies_meanwhile(watched):
    watched.lag(20)
    round_trip(watched, 0)
    watched.listening.check_begun(IRC.network)
    watched.lag(15)
    watched.referee.exited([IRC])
    watched.lag(1000)
    watched.referee.entered([IRC])
    assert time_left(watched) == 40 + 5


def test_a_server_that_is_always_slow_does_not_stop_the_clocks_for_ever(watched):
    for _ in range(40):
        watched.drain()
        round_trip(watched, 2.5)
    assert timeouts(watched) == 1


def test_the_time_of_a_frozen_process_is_given_back_once(watched):
    watched.lag(20)
    round_trip(watched, 0)
    watched.listening.check_begun(IRC.network)
    watched.referee.expect_to_wake(watched.now + 3)
    watched.now += 500
    watched.referee.expect_to_wake(math.inf)
    watched.listening.check_answered(IRC.network, 500)
    assert time_left(watched) == 40


async def test_a_freeze_just_as_the_first_clock_starts_is_given_back(hall):
    service = Service(hall.referee, Plugins())
    keeping_time = asyncio.create_task(service.keep_time())
    await asyncio.sleep(0)
    hall.start("sccg clock=1m")
    service.notify()
    hall.now += 30  # It has yet to wake, and to learn that there is a clock.
    assert time_left(hall) == 60
    keeping_time.cancel()


def test_a_clock_that_starts_as_the_process_thaws_gains_nothing(dealt):
    dealt.referee.expect_to_wake(dealt.now + 3)
    dealt.now += 500
    dealt.drain()
    dealt.referee.expect_to_wake(math.inf)
    assert time_left(dealt) == 60


def test_a_move_that_is_read_as_the_process_thaws_costs_none_of_a_total_time(hall):
    hall.start("smite2 first=creator clock=5m+0s")
    hall.say("alice", "deck random")
    hall.say("bob", "deck random")
    hall.referee.expect_to_wake(hall.now + 3)
    hall.now += 100
    hall.say("alice", "end")
    hall.referee.expect_to_wake(math.inf)
    assert hall.store.clocks(1).totals[0] == 300


def test_a_freeze_that_also_loses_the_connection_is_given_back(told):
    told.lag(20)
    told.referee.expect_to_wake(told.now + 3)
    told.now += 500
    told.referee.exited([IRC])
    told.referee.expect_to_wake(math.inf)
    told.referee.entered([IRC])
    assert time_left(told) == 40


def test_a_wall_clock_that_was_put_back_during_a_restart_changes_nothing(told):
    told.lag(20)
    told.referee.close()
    told.now -= 500
    told.open()
    assert time_left(told) == 40
    told.lag(40)
    assert timeouts(told) == 1


def test_the_time_of_a_full_disk_is_given_back_and_its_end_is_announced(told):
    told.lag(20)
    with full_disk(told.folder):
        assert "The clocks are stopped" in told.say("alice", "end")
        told.lag(1000)
    told.lag(10)
    assert told.deliver().startswith("I can save again. Smite 2 match 1: alice has")
    assert (time_left(told), timeouts(told)) == (40, 0)
    told.lag(40)
    assert timeouts(told) == 1


def test_after_a_recap_there_is_time_to_type_the_move_again(told):
    told.lag(58)
    told.referee.entered([IRC], recap=True)
    told.lag(1000)
    told.deliver()
    assert time_left(told) == 60 / 4
