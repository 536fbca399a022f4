"""Against Synapse's own rate limits: ten messages, then one in five seconds; five logins."""

import asyncio

import pytest

from tests.harness.matrix import Synapse, open_table


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    with Synapse(tmp_path_factory.mktemp("synapse"), default_limits=True).running() as server:
        yield server


@pytest.fixture
async def referee(serve, account):
    """Start the referee with a token, because the five logins are for all who share an address."""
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


async def test_a_player_who_waits_for_a_direct_room_is_told_and_loses_no_time(
    referee, room, alice, bob
):
    for _ in range(10):
        await referee.account.request("POST", "createRoom", {})
    for who, text in [
        (alice, "!new smite2 first=creator clock=5s"),
        (bob, "!join"),
        (alice, "!start"),
    ]:
        await who.say(room, text)
    await alice.say(room, "deck random")
    await bob.say(room, "deck random")
    waiting = await referee.logged("rate limited", doing=f"sending to matrix.home/{alice.id}")
    assert waiting["seconds"] > 20
    await alice.hears(room, "alice: the server is holding up .* Start a direct chat with me")
    while not any(entry.get("doing", "").endswith(room) for entry in referee.events):
        await bob.ask(room, "!ping", "pong")  # Until one has waited 5 s: all of her clock.
    assert "5s left" in (await bob.ask(room, "!turn", "alice has")).body
    assert not alice.invitations

    chat = await alice.create_room(referee.id, is_direct=True, encrypted=True)
    await alice.hears(chat, "Your hand")


async def test_rooms_take_turns(referee, alice, bob, player):
    people = [alice, bob, await player("carol")]
    rooms = [await open_table(referee, who) for who in people]
    while not any(entry["event"] == "rate limited" for entry in referee.events):
        await alice.ask(rooms[0], "!ping", "pong")
    answered = []

    async def keep_asking(who, room):
        while len(answered) < 6:
            await who.ask(room, "!ping", "pong")
            answered.append(room)

    async with asyncio.TaskGroup() as group:
        asking = [group.create_task(keep_asking(*pair)) for pair in zip(people, rooms, strict=True)]
        await asyncio.wait(asking, return_when=asyncio.FIRST_COMPLETED)
        for task in asking:
            task.cancel()
    assert sorted(answered[:3]) == sorted(rooms) and answered[3:6] == answered[:3]
