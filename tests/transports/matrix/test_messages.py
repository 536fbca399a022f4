"""What counts as a message for the referee, and who it is from."""

from tests.harness.matrix import open_table


async def settled_lines(player, room):
    """Return all that the referee has said, once it has answered everything before this."""
    await player.ask(room, "referee: sync", "sync")
    return player.lines(room)[1:-1]  # between the greeting and that answer


async def test_a_reply_is_one_notice_that_mentions_nobody(room, alice):
    reply = await alice.ask(room, "!ping")
    assert reply.content == {
        "msgtype": "m.notice",
        "body": "pong",
        "format": "org.matrix.custom.html",
        "formatted_body": "<p>pong</p>",
        "m.mentions": {},
    }


async def test_replies_threads_and_mentions_are_heard(referee, room, alice):
    root = await alice.say(room, "Anyone for a game?")
    reply = {"m.relates_to": {"m.in_reply_to": {"event_id": root}}}
    await alice.ask(room, f"> <{alice.id}> Anyone for a game?\n\n!ping", "^pong$", **reply)
    thread = {"m.relates_to": {"rel_type": "m.thread", "event_id": root}}
    await alice.ask(room, "!ping", "^pong$", **thread)
    mention = {
        "format": "org.matrix.custom.html",
        "formatted_body": f'<a href="https://matrix.to/#/{referee.id}">Umpire</a> ping',
        "m.mentions": {"user_ids": [referee.id]},
    }
    await alice.ask(room, "Umpire ping", "^pong$", **mention)


async def test_a_mention_of_a_player_is_their_name_in_the_room(referee, alice, bob):
    await bob.account.rename("Robert")
    room = await open_table(referee, alice, bob)
    for who, text in [(alice, "!new sccg"), (bob, "!join"), (alice, "!start")]:
        await who.ask(room, text)
    by_name = await alice.ask(room, "!sheet Robert")
    assert by_name.body != (await alice.ask(room, "!sheet")).body
    assert (await alice.ask(room, f"\\!sheet {bob.id}")).body == by_name.body


async def test_a_mention_at_the_end_is_answered_only_after_a_command(referee, room, alice):
    await alice.say(room, f"thanks {referee.id}")
    await alice.ask(room, f"ping {referee.id}", "pong")
    assert await settled_lines(alice, room) == ["pong"]


async def test_notices_conversation_and_its_own_messages_get_no_answer(referee, room, alice):
    await alice.say(room, "!ping", msgtype="m.notice")
    await alice.say(room, "Sonic is overrated")
    await alice.say(room, "referee is a good bot")
    elsewhere = await referee.account.another_device()
    own = {"msgtype": "m.text", "body": "!ping"}
    await elsewhere.request("PUT", f"rooms/{room}/send/m.room.message/1", own)
    assert await settled_lines(alice, room) == ["!ping"]


async def test_an_edit_is_never_played_and_the_player_is_told(encrypted_room, alice):
    room = encrypted_room
    first = await alice.say(room, "!new sccg")
    await alice.hears(room, "match 1")
    edit = {
        "m.relates_to": {"rel_type": "m.replace", "event_id": first},
        "m.new_content": {"msgtype": "m.text", "body": "!cancel"},
    }
    assert "Edits are never played" in (await alice.ask(room, "* !cancel", **edit)).body
    assert "Edits are never played" in (await alice.ask(room, " * !cancel")).body
    assert "alice" in (await alice.ask(room, "!matches")).body


async def test_malformed_events_change_nothing_and_stop_nothing(referee, encrypted_room, alice):
    room = encrypted_room
    megolm = {"algorithm": "m.megolm.v1.aes-sha2"}
    for number, (kind, content) in enumerate(
        [
            ("m.room.message", {"msgtype": "m.text", "body": "!ping", "m.new_content": 7}),
            ("m.room.encrypted", {"algorithm": 5}),
            ("m.room.encrypted", megolm | {"ciphertext": []}),
        ]
    ):
        await alice.account.request("PUT", f"rooms/{room}/send/{kind}/{number}", content)
    await alice.send(room, {"body": ["!ping"]})
    await alice.send(room, {"msgtype": "m.text", "body": "half a pair: \ud83d"})

    [device] = alice.client.device_store.active_user_devices(referee.id)
    garbled = {
        "algorithm": "m.olm.v1.curve25519-aes-sha2",
        "sender_key": "?",
        "ciphertext": {device.curve25519: {"type": 0, "body": "?"}},
    }
    to_referee = {"messages": {referee.id: {"*": garbled}}}
    await alice.account.request("PUT", "sendToDevice/m.room.encrypted/1", to_referee)
    assert await settled_lines(alice, room) == []


async def test_a_seat_is_a_user_id_and_a_name_is_only_text(referee, alice, bob):
    for player in (alice, bob):
        await player.account.rename("x<b>y @room")
    room = await open_table(referee, alice, bob)
    await alice.ask(room, "!new sccg")
    await bob.ask(room, "!join")
    reply = await bob.ask(room, "!matches")
    assert reply.body.count("x<b>y") == 2 and "(2)" in reply.body
    assert "<b>" not in reply.content["formatted_body"]
    assert "@room" not in reply.body + reply.content["formatted_body"]


async def test_only_a_listed_bridge_speaks_for_others(serve, alice, bob):
    room = await open_table(await serve(bridges=[bob.id]), alice, bob)
    await alice.say(room, "<carol> !ping")
    await bob.ask(room, "<dave> !new sccg", "dave")
    assert "pong" not in await settled_lines(alice, room)


async def test_only_an_operator_cancels_the_match_of_others(serve, alice, bob, player):
    carol = await player("carol")
    room = await open_table(await serve(operators=[carol.id]), alice, bob, carol)
    await alice.ask(room, "!new sccg")
    assert "is cancelled" not in (await bob.ask(room, "!cancel 1")).body
    await carol.ask(room, "!cancel 1", "is cancelled")


async def test_a_bullet_in_a_direct_room_is_part_of_a_deck_list(referee, alice):
    chat = await open_table(referee, alice, is_direct=True, encrypted=True)
    await alice.ask(chat, "deck begin", "Send me your list")
    await alice.say(chat, "* The Minotaur x40")
    await alice.ask(chat, "deck done", "legal Smite 2 deck")


async def test_an_edit_that_a_bridge_relays_is_not_played(serve, alice):
    room = await open_table(await serve(bridges=[alice.id]), alice)
    await alice.ask(room, "<dave>  * !new sccg", "Edits are never played")
