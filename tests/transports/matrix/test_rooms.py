"""Invitations, upgrades, and being put out."""

from tests.harness.matrix import open_table


async def upgrade(player, room, version):
    answer = await player.account.request("POST", f"rooms/{room}/upgrade", {"new_version": version})
    return answer["replacement_room"]


async def test_an_invitation_made_while_down_is_accepted_and_history_is_ignored(referee, alice):
    await referee.logged("connected")
    await referee.kill()
    room = await alice.create_room(referee.id)
    for _ in range(3):
        await alice.say(room, "!ping")
    await referee.connect()
    greeting = await alice.hears(room)
    await referee.crash_and_return()
    await alice.ask(room, greeting.body.partition("or ")[2].partition(" to begin")[0], "!new")
    assert alice.lines(room).count(greeting.body) == 1
    assert "pong" not in alice.lines(room)


async def test_what_was_said_before_the_first_run_is_ignored(account, serve, alice):
    room = await alice.create_room(account.id)
    await account.request("POST", f"join/{room}", {})
    await alice.say(room, "!new sccg")
    await (await serve()).logged("connected")
    await alice.ask(room, "!ping", "pong")
    assert alice.lines(room) == ["pong"]


async def test_only_allowed_people_invite_but_any_player_may_chat_directly(serve, alice, player):
    referee = await serve(invited_by=[alice.id])
    bob, stranger = await player("bob"), await player("carol")
    table = await open_table(referee, alice, bob)

    for sender, direct in [(bob, False), (stranger, True)]:
        room = await sender.create_room(referee.id, is_direct=direct)
        await referee.logged("declining: not in invited_by", room=room)
    chat = await open_table(referee, bob, is_direct=True, encrypted=True)
    await bob.ask(chat, "!ping", "pong")
    joined = await referee.account.request("GET", "joined_rooms")
    assert set(joined["joined_rooms"]) == {table, chat}


async def test_a_match_follows_its_room_through_upgrades(referee, alice, bob):
    room = await open_table(referee, alice, bob, preset="public_chat", room_version="10")
    await alice.ask(room, "!new sccg")
    room = await upgrade(alice, room, "11")
    await alice.sees(referee.id, room)
    await bob.join(room)
    await bob.ask(room, "!join", "bob")

    await referee.kill()
    await alice.say(room, "!start")
    room = await upgrade(alice, room, "12")
    await referee.connect()
    await alice.hears(room, "pick")


async def test_an_upgraded_private_room_waits_for_its_invitation(serve, alice, bob):
    referee = await serve(invited_by=[alice.id])
    owners = {"users": {alice.id: 100, bob.id: 100}}
    old = await open_table(
        referee, alice, bob, encrypted=True, room_version="10", power_level_content_override=owners
    )
    await bob.ask(old, "!new sccg")
    new = await upgrade(bob, old, "11")
    await referee.logged("cannot get into a room", room=new)
    await bob.invite(referee.id, new)
    await bob.sees(referee.id, new)
    assert (await bob.ask(new, "!matches", "bob")).encrypted


async def test_a_tombstone_does_not_lead_into_an_unrelated_room(referee, room, alice, bob):
    other = await bob.create_room(preset="public_chat")
    await alice.set_state(room, "m.room.tombstone", {"body": "", "replacement_room": other})
    await referee.logged("not an upgrade", to=other)
    await alice.ask(room, "!ping", "pong")


async def test_a_kicked_referee_keeps_the_match_for_when_it_is_invited_back(referee, room, alice):
    await alice.ask(room, "!new sccg")
    await alice.account.request("POST", f"rooms/{room}/kick", {"user_id": referee.id})
    await referee.logged("out of a room", room=room)
    await alice.say(room, "!cancel")
    await alice.invite(referee.id, room)
    await alice.hears(room, "I referee games")
    await alice.ask(room, "!matches", "alice")


async def test_a_room_that_silences_the_referee_holds_nothing_up(referee, room, alice):
    path = f"rooms/{room}/state/m.room.power_levels"
    levels = await alice.account.request("GET", path)
    await alice.account.request("PUT", path, levels | {"events_default": 50})
    await alice.say(room, "!games")
    await referee.logged("reply dropped", room=room)
    await alice.account.request("PUT", path, levels)
    assert (await alice.ask(room, "!ping")).body == "pong"


async def test_a_seat_can_be_claimed_only_once_its_holder_has_left(referee, alice, bob, player):
    carol = await player("carol")
    room = await open_table(referee, alice, bob, carol)
    for who, text in [(alice, "!new sccg"), (bob, "!join"), (alice, "!start")]:
        await who.ask(room, text)
    assert "!yes" not in (await carol.ask(room, "!claim bob")).body
    await bob.leave(room)
    await carol.ask(room, "!claim bob", "!yes")
