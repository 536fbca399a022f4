"""Two real homeservers: the referee and alice on one, and bob on the other."""

import asyncio

import pytest

from tests.harness.federation import Federation
from tests.harness.matrix import Player, open_table
from tests.harness.processes import hurried

LOST = "I have lost touch with bob's server"
OPENING = ["pick Sonic", "pick Knuckles", "Sonic speed-defend 1", "Knuckles speed-defend 1"]


@pytest.fixture(scope="module")
def federation(tmp_path_factory):
    with Federation(tmp_path_factory.mktemp("federation")).running() as servers:
        yield servers


@pytest.fixture
def synapse(federation):
    yield federation.home
    federation.mend()


@pytest.fixture
async def referee(serve, federation):
    return await serve(invited_by=["*"])


@pytest.fixture
async def bob(federation, account, cleanup):
    player = Player(await federation.far.register("bob"), account.id)
    return await cleanup.enter_async_context(player)


async def at_bobs_turn(referee, alice, bob, clock):
    room = await open_table(referee, alice, bob)
    await alice.ask(room, f"!new sccg field=1 reserves=0 clock={clock}")
    await bob.ask(room, "!join")
    await alice.ask(room, "!start")
    for number, line in enumerate([*OPENING, "end"]):
        await (alice, bob)[number % 2].ask(room, line)
    return room


async def test_every_invitation_from_a_slow_server_is_accepted(referee, federation, bob):
    await referee.logged("connected")
    federation.delay(0.15)
    rooms = [await bob.create_room(referee.id) for _ in range(4)]
    for room in rooms:
        await bob.hears(room, "I referee games")


async def test_a_move_that_is_typed_in_time_during_a_cut_is_played(referee, federation, alice, bob):
    room = await at_bobs_turn(referee, alice, bob, "10s")
    federation.cut()
    await bob.say(room, "Knuckles attack Sonic")
    await alice.hears(room, LOST)
    federation.mend()
    await alice.hears(room, "Knuckles hits Sonic", timeout=120)
    assert not any("out of time" in line for line in alice.lines(room))


async def test_a_move_that_is_held_up_is_not_played_into_a_later_turn(
    referee, federation, alice, bob
):
    room = await at_bobs_turn(referee, alice, bob, "off")
    await bob.ask(room, "end")
    federation.cut()
    await bob.say(room, "Knuckles attack Sonic; end")
    assert await asyncio.to_thread(federation.links[0].retried.wait, 30)
    await alice.ask(room, "end", "bob has 3 moves")
    federation.mend()
    await alice.hears(room, "I have not played it", timeout=120)
    await bob.ask(room, "Knuckles attack Sonic", "bob has 2 moves left")


# This comes last, since the other server goes on shunning one that has died, for a while.
async def test_a_dead_server_costs_no_time_and_cannot_stall_for_ever(
    serve, federation, alice, bob, tmp_path
):
    patience = hurried(tmp_path, "referee.core.match.live", "_LONGEST_WAIT", 1)
    room = await at_bobs_turn(await serve(invited_by=["*"], env=patience), alice, bob, "15s")
    federation.far.kill()
    try:
        await alice.hears(room, LOST)
        await alice.hears(room, "The others can wait on, or !cancel")
        await alice.ask(room, "!cancel", "bob cannot be reached")
        assert not any("out of time" in line for line in alice.lines(room))
    finally:
        await federation.far.start()
