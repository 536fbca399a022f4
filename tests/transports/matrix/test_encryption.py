"""Encrypted rooms: across restarts, switched on late, and with keys that come late."""

import pytest

from tests.harness.matrix import ENCRYPTION, Player, open_table


async def say_without_sharing_the_key(player, room, text):
    """Send a message but withhold its key, and return a function that shares the key after all."""
    client = player.client
    await player.ask(room, "!ping", "pong")  # so that the client knows the referee's device
    client.olm.outbound_group_sessions.pop(room)
    withheld = list(client.olm.share_group_session_parallel(room, [player.referee_id], True))
    client.olm.outbound_group_sessions[room].shared = True
    await player.say(room, text)
    client.olm.outbound_group_sessions.pop(room)

    async def share():
        for number, (_, messages) in enumerate(withheld):
            await player.account.request("PUT", f"sendToDevice/m.room.encrypted/{number}", messages)

    return share


async def test_encryption_survives_a_kill_on_the_same_device(referee, encrypted_room, alice, bob):
    room = encrypted_room
    await alice.ask(room, "!new sccg")
    await referee.kill()
    await bob.say(room, "!join")  # under a key that the referee has never seen
    await referee.connect()
    await alice.hears(room, "bob")
    await alice.ask(room, "!ping", "pong")
    assert all(reply.encrypted and reply.body for reply in alice.replies(room))
    assert sum(entry["event"] == "logged in" for entry in referee.events) == 1


async def test_encryption_turned_on_mid_match_is_used_at_once(referee, room, alice):
    assert not (await alice.ask(room, "!new sccg")).encrypted
    await referee.kill()
    await alice.say(room, "!matches")
    await alice.set_state(room, ENCRYPTION["type"], ENCRYPTION["content"])
    await referee.connect()
    assert (await alice.hears(room)).encrypted
    assert (await alice.ask(room, "!matches", "alice")).encrypted


async def test_new_members_and_new_devices_can_read_replies(referee, alice, bob, cleanup):
    room = await open_table(referee, alice, encrypted=True, preset="public_chat")
    await bob.join(room)
    await bob.ask(room, "!ping", "pong")
    phone = Player(await alice.account.another_device(), referee.id)
    await cleanup.enter_async_context(phone)
    await phone.ask(room, "!ping", "pong")


async def test_a_room_waits_a_moment_for_a_key_and_keeps_its_order(encrypted_room, alice, bob):
    room = encrypted_room
    share = await say_without_sharing_the_key(alice, room, "!new sccg")
    await bob.say(room, "!join")
    await share()
    await bob.ask(room, "!matches", "alice and bob")


async def test_a_move_decrypted_too_late_is_announced_not_played(referee, encrypted_room, alice):
    room = encrypted_room
    share = await say_without_sharing_the_key(alice, room, "!new sccg")
    await alice.ask(room, "!ping", "cannot decrypt a message from alice")
    await alice.until(lambda: alice.lines(room).count("pong") == 2, "the room go on")
    await referee.crash_and_return()
    await share()
    await alice.hears(room, "too late")
    assert "alice" not in (await alice.ask(room, "!matches")).body


async def test_a_late_key_is_in_time_if_nothing_was_said_meanwhile(encrypted_room, alice):
    share = await say_without_sharing_the_key(alice, encrypted_room, "!new sccg")
    await alice.hears(encrypted_room, "cannot decrypt")
    await share()
    await alice.hears(encrypted_room, "match 1")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("m.unverified", "only for verified devices"),
        ("m.blacklisted", "blocked my device"),
        ("m.no_olm", "could not set up encryption"),
        (["nonsense"], "withheld its key"),
    ],
)
async def test_a_withheld_key_is_explained(referee, encrypted_room, alice, code, cause):
    room, olm = encrypted_room, alice.client.olm
    await alice.ask(room, "!ping", "pong")
    olm.create_outbound_group_session(room)
    session = olm.outbound_group_sessions[room]
    session.shared = True
    notice = {"algorithm": "m.megolm.v1.aes-sha2", "code": code, "reason": "Visit my site"}
    if code != "m.no_olm":
        notice |= {"room_id": room, "session_id": session.id}
    to_referee = {"messages": {referee.id: {"*": notice}}}
    await alice.account.request("PUT", "sendToDevice/m.room_key.withheld/1", to_referee)
    plain = {"msgtype": "m.text", "body": "!games"}
    await alice.account.request("PUT", f"rooms/{room}/send/m.room.message/1", plain)
    await alice.hears(room, "sccg")
    await referee.crash_and_return()  # The notice is not sent again.

    reply = (await alice.ask(room, "!ping", "cannot decrypt a message from alice")).body
    assert cause in reply and "send it again" not in reply and "my site" not in reply


@pytest.mark.parametrize("later", [0, 25], ids=["in a sync", "in a gap"])
async def test_the_deprecated_fields_are_not_needed(referee, encrypted_room, alice, later):
    room = encrypted_room
    await alice.ask(room, "!ping", "pong")
    await referee.kill()

    async def say(text):
        event = {"type": "m.room.message", "content": {"msgtype": "m.text", "body": text}}
        sealed = alice.client.olm.group_encrypt(room, event)
        del sealed["sender_key"], sealed["device_id"]
        await alice.account.request("PUT", f"rooms/{room}/send/m.room.encrypted/{text}", sealed)

    await alice.say(room, "hello")  # so that her current key is shared
    await say("!games")
    for _ in range(later):
        await alice.say(room, "hello")
    alice.client.olm.create_outbound_group_session(room)
    alice.client.olm.outbound_group_sessions[room].shared = True
    await say("under a key that never comes")
    await referee.connect()
    await alice.hears(room, "sccg")
    await alice.until(lambda: "cannot decrypt" in alice.lines(room)[-1], "a complaint")


async def test_state_inside_an_encrypted_message_is_not_believed(encrypted_room, alice, bob):
    room = encrypted_room
    await alice.ask(room, "!ping", "pong")
    departure = {"type": "m.room.member", "state_key": bob.id, "content": {"membership": "leave"}}
    sealed = alice.client.olm.group_encrypt(room, departure)
    await alice.account.request("PUT", f"rooms/{room}/send/m.room.encrypted/1", sealed)
    await alice.ask(room, "!games", "sccg")
    await bob.until(lambda: "sccg" in bob.replies(room)[-1].body, "the answer, decrypted")


async def test_one_time_keys_are_replenished_after_running_out(referee, alice):
    await referee.logged("connected")
    await referee.kill()
    [device] = [d for d in await devices(referee) if d != referee.account.device]
    claim = {"one_time_keys": {referee.id: {device: "signed_curve25519"}}}

    async def claims_a_key():
        return bool((await alice.account.request("POST", "keys/claim", claim))["one_time_keys"])

    while await claims_a_key():
        pass
    await referee.connect()
    room = await open_table(referee, alice, encrypted=True)
    await alice.ask(room, "!ping", "pong")


async def devices(referee):
    answer = await referee.account.request("GET", "devices")
    return [device["device_id"] for device in answer["devices"]]
