"""Secrets go to a room that is encrypted and holds nobody else, or they wait."""

import json

import pytest
from aiohttp import web

from tests.harness.matrix import open_table
from tests.harness.web import Site

HAND = "Minotaur"


async def deal(room, first, second):
    """Start a match in which `first` holds nothing but Minotaurs."""
    await first.ask(room, "!new smite2 first=creator")
    await second.ask(room, "!join")
    await first.ask(room, "!start")
    await first.say(room, "deck 40 The Minotaur")
    await second.say(room, "deck 40 Nu Wa")


def rooms_made_for(player, referee):
    made = (entry for entry in referee.events if entry["event"] == "made a direct room")
    return sum(entry["user"] == player.id for entry in made)


async def test_a_named_room_is_offered_on_sitting_down_and_only_once(referee, bob, player):
    carol = await player("carol", accepts=False)
    room = await open_table(referee, carol, bob)
    await carol.ask(room, "!new smite2", "carol: I have invited you to a private chat")
    chat = await carol.direct_room()
    await carol.join(chat)
    await carol.hears(chat, "You have a seat in Smite 2 match 1")
    assert carol.client.rooms[chat].name == "Your cards"
    await carol.ask(room, "!leave", "cancelled")
    await carol.ask(room, "!new smite2", "match 2")
    await carol.ask(chat, "!ping", "pong")
    assert carol.lines(chat)[1:] == ["pong"]


async def test_a_hand_waits_until_its_player_accepts(referee, bob, player):
    carol = await player("carol", accepts=False)
    room = await open_table(referee, carol, bob)
    await deal(room, carol, bob)
    await carol.hears(room, "carol: your private message is waiting. Accept my invitation")

    async def times_told():
        await carol.ask(room, "!ping", "pong")
        return sum("carol: your private message" in line for line in carol.lines(room))

    told = await times_told()
    await referee.crash_and_return()
    assert await times_told() == told
    await carol.ask(room, "!hand", "carol: your private message")

    chat = await carol.direct_room()
    await carol.join(chat)
    assert (await carol.hears(chat, HAND)).encrypted
    assert rooms_made_for(carol, referee) == 1


async def test_a_direct_room_is_reused_after_a_kill_and_after_leaving(referee, room, alice, bob):
    await deal(room, alice, bob)
    chat = await alice.direct_room()
    await alice.hears(chat, HAND)
    await referee.kill()
    await alice.leave(chat)
    await referee.connect()
    await alice.say(room, "!hand")
    assert await alice.direct_room(2) == chat
    await alice.hears(chat, HAND)
    assert rooms_made_for(alice, referee) == 1


async def test_someone_who_declines_is_invited_again_only_on_asking(referee, bob, player):
    carol = await player("carol", accepts=False)
    room = await open_table(referee, carol, bob)
    await deal(room, carol, bob)
    await carol.leave(await carol.direct_room())
    await carol.say(room, "end")
    await bob.say(room, "end")  # which deals carol another card
    await carol.ask(room, "!ping", "pong")
    assert len(carol.invitations) == 1
    await carol.say(room, "!hand")
    await carol.direct_room(2)


@pytest.mark.parametrize("encrypted", [True, False])
async def test_a_players_own_direct_room_is_used_and_encrypted(referee, alice, bob, encrypted):
    room = await open_table(referee, alice, bob)
    chat = await open_table(
        referee, alice, is_direct=True, encrypted=encrypted, preset="trusted_private_chat"
    )
    await deal(room, alice, bob)
    assert (await alice.hears(chat, HAND)).encrypted
    await alice.say(chat, "end")
    await bob.hears(room, "bob")
    assert (await alice.ask(chat, "ping", "pong")).encrypted
    assert rooms_made_for(alice, referee) == 0


async def test_a_room_that_cannot_be_encrypted_gets_no_secrets(referee, room, alice, bob):
    plain = await open_table(referee, alice, is_direct=True, preset="private_chat")
    await deal(room, alice, bob)
    assert (await alice.hears(await alice.direct_room(), HAND)).encrypted
    assert len(alice.replies(plain)) == 1


async def test_a_direct_room_with_a_third_person_gets_no_secrets(referee, room, alice, bob):
    chat = await open_table(referee, alice, is_direct=True, encrypted=True)
    await alice.invite(bob.id, chat)
    await deal(room, alice, bob)
    await alice.hears(await alice.direct_room(), HAND)
    assert len(alice.replies(chat)) == 1


async def test_where_encryption_is_required_a_player_without_keys_is_told_so(serve, bob, player):
    referee = await serve(limits={"outbox_per_room": 8}, require_encryption=True)
    carol = await player("carol", keys=False)
    room = await open_table(referee, carol, bob)
    chat = await open_table(referee, carol, is_direct=True, preset="trusted_private_chat")
    await deal(room, carol, bob)
    await carol.hears(room, "carol: I cannot reach you in private.*encryption")
    await carol.hears(chat, "only encrypted")

    for _ in range(10):  # past the limit of an outbox that cannot empty
        await carol.say(chat, "ping")
    await carol.ask(room, "!ping", "pong")
    assert not any(HAND in line for line in carol.lines(chat))


async def test_only_a_player_without_keys_gets_a_plain_direct_room(serve, bob, player):
    carol = await player("carol", keys=False)
    room = await open_table(await serve(), carol, bob)
    await deal(room, carol, bob)
    assert not (await carol.hears(await carol.direct_room(), HAND)).encrypted
    assert (await bob.hears(await bob.direct_room(), "Nu Wa")).encrypted


async def test_a_player_without_keys_is_told_once_that_the_chat_is_plain(referee, bob, player):
    carol = await player("carol", keys=False)
    room = await open_table(referee, carol, bob)
    await deal(room, carol, bob)
    chat = await carol.direct_room()
    await carol.hears(chat, HAND)
    await referee.crash_and_return()
    await carol.say(room, "!hand")
    await carol.ask(chat, "ping", "pong")
    warnings = [line for line in carol.lines(chat) if "not encrypted" in line]
    assert warnings == carol.lines(chat)[:1]
    await bob.hears(await bob.direct_room(), "Nu Wa")
    assert not any("not encrypted" in message.body for message in bob.messages)


async def block_invitations(player, blocks):
    path = f"user/{player.id}/account_data/m.invite_permission_config"
    await player.account.request("PUT", path, {"default_action": "block"} if blocks else {})


async def count_rooms(referee):
    return len((await referee.account.request("GET", "joined_rooms"))["joined_rooms"])


@pytest.mark.parametrize("way_out", ["opens a chat", "unblocks"])
async def test_blocked_invitations_cost_one_room(referee, room, alice, bob, way_out):
    advice = "alice: I cannot invite you to a private chat. Start one with me"
    await block_invitations(alice, True)
    await deal(room, alice, bob)
    await bob.hears(await bob.direct_room(), "Nu Wa")
    for _ in range(2):
        await alice.ask(room, "!hand", advice)
        await referee.crash_and_return()
    await alice.ask(room, "!hand", advice)
    assert await count_rooms(referee) == 3  # The table, bob's and hers.
    told = [line for line in alice.lines(room) if line.startswith("alice: ")]
    assert not any("invited you" in line or "Accept" in line for line in told)

    if way_out == "unblocks":
        await block_invitations(alice, False)
        await alice.say(room, "!hand")
        chat = await alice.direct_room()
        assert await count_rooms(referee) == 3
    else:
        chat = await alice.create_room(referee.id, is_direct=True, encrypted=True)
    assert (await alice.hears(chat, HAND)).encrypted


async def test_a_room_that_was_made_despite_an_error_is_used(serve, synapse, cleanup, alice):
    proxy = await cleanup.enter_async_context(Site(synapse.url))

    async def fail_to_invite(request):
        await proxy.forward(request, json.dumps(await request.json() | {"invite": []}))
        return web.json_response({"errcode": "M_UNKNOWN", "error": "No route"}, status=502)

    proxy.pages["*/createRoom"] = fail_to_invite
    referee = await serve(homeserver=proxy.url)
    await alice.say(await open_table(referee, alice), "!new smite2")
    await alice.hears(await alice.direct_room(), "You have a seat")
    assert await count_rooms(referee) == 2
