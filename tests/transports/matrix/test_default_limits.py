"""Against Synapse's own rate limits: ten messages, then one in five seconds; five logins."""

import pytest

from tests.harness.matrix import Synapse, open_table


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    with Synapse(tmp_path_factory.mktemp("synapse"), default_limits=True).running() as server:
        yield server


@pytest.fixture
async def referee(serve, account):
    """With a token, because the five logins are for all who share an address."""
    return await serve(token_env="TOKEN", env={"TOKEN": account.token})


async def test_replies_are_merged_during_a_wait_that_stops_no_intake(referee, alice, bob, player):
    carol = await player("carol")
    room = await open_table(referee, alice, bob, carol, preset="public_chat")
    people = [alice, bob, carol] * 5
    for who in people[:8]:
        await who.ask(room, "!ping", "pong")
    for who in people[8:]:
        await who.say(room, "!ping")
    await referee.logged("rate limited")

    await bob.say(room, "!new sccg")
    await carol.say(room, "!join")
    await bob.say(room, "!start")
    await referee.logged("start", match=1)
    assert not any("pick" in line for line in alice.lines(room))
    await alice.hears(room, "pick")
    assert alice.lines(room).count("pong") == len(people)
    assert len(alice.replies(room)) < len(people)


async def test_a_restart_needs_no_login_when_none_are_left(serve):
    referee = await serve()
    await referee.logged("connected")
    for _ in range(4):
        await referee.account.another_device()
    await referee.crash_and_return()
    assert not any(entry["event"] == "rate limited" for entry in referee.events)


async def test_waiting_to_make_a_direct_room_stops_no_other_room(referee, room, alice, bob):
    for _ in range(10):
        await referee.account.request("POST", "createRoom", {})
    for who, text in [(alice, "!new smite2"), (bob, "!join"), (alice, "!start")]:
        await who.say(room, text)
    await alice.say(room, "deck random")
    await bob.say(room, "deck random")
    waiting = await referee.logged("rate limited", doing=f"sending to matrix.home/{alice.id}")
    assert waiting["seconds"] > 20
    await alice.ask(room, "!ping", "pong")
    assert not alice.invitations
