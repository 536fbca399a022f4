"""Whole matches, with the referee killed in the middle of a turn."""

import json
import re

from tests.harness.command import ROOT
from tests.harness.matrix import open_table


def health(sheet, name):
    return int(re.search(rf"{name} HP (\d+)/", sheet.body)[1])


async def test_a_whole_sccg_match(referee, room, alice, bob):
    for who, text in [
        (alice, "!new sccg field=1 reserves=0"),
        (bob, "!join"),
        (alice, "!start"),
        (alice, "pick Sonic"),
        (bob, "pick Knuckles"),
        (alice, "Sonic speed-defend 1"),
        (bob, "Knuckles speed-defend 9"),
    ]:
        await who.ask(room, text)
    whole = health(await bob.ask(room, "!sheet"), "Knuckles")
    await alice.ask(room, "Sonic attack Knuckles", "Sonic hits Knuckles for 4 ")
    sheet = await bob.ask(room, "!sheet")
    assert health(sheet, "Knuckles") == whole - 4
    assert "alice has 2 moves left" in sheet.body
    assert "<strong>Knuckles</strong> HP" in sheet.content["formatted_body"]

    await referee.crash_and_return()
    assert (await bob.ask(room, "!sheet")).content == sheet.content

    for _ in range(whole):
        reply = await alice.ask(room, "Sonic attack Knuckles")
        if "is over" in reply.body:
            break
        if "bob has 3 moves" in reply.body:
            await bob.ask(room, "end")
    assert "alice wins" in reply.body
    typed = [message for message in alice.messages if message.sender != referee.id]
    assert len(alice.replies(room)) == len(typed) + 1  # one event each, and the greeting


async def test_a_whole_smite2_match(referee, encrypted_room, alice, bob):
    room = encrypted_room
    chats = {
        who: await open_table(referee, who, is_direct=True, encrypted=True) for who in (alice, bob)
    }
    for who, text in [
        (alice, "!new smite2 first=creator location=Mid Lane"),
        (bob, "!join"),
        (alice, "!start"),
    ]:
        await who.ask(room, text)
    await alice.say(chats[alice], "deck 40 The Minotaur")
    await bob.say(chats[bob], "deck 20 The Minotaur, 20 Nu Wa")
    await alice.hears(chats[alice], "Minotaur")
    for _ in range(5):
        await alice.say(room, "end")
        await bob.say(room, "end")
    await alice.ask(room, "play Minotaur; end", "Minotaur")
    assert not any("Nu Wa" in line for line in alice.lines(room) + alice.lines(chats[alice]))
    await bob.ask(room, "play Minotaur; end")
    await alice.ask(room, "Minotaur attack tower", "block")
    sheet = await alice.ask(room, "!sheet")

    await referee.crash_and_return()
    assert (await alice.ask(room, "!sheet")).content == sheet.content
    await bob.ask(room, "block Minotaur", "alice")

    async def ends_match(who, text):
        await who.say(room, text)
        await who.ask(room, "!ping", "pong")
        return any("is over" in line for line in who.lines(room))

    turn = [(alice, "end"), (bob, "end"), (alice, "play Minotaur"), (alice, "all attack tower")]
    for who, text in [*turn, (bob, "no block")] * 20:
        if await ends_match(who, text):
            break
    assert any("alice wins" in line for line in bob.lines(room))
    assert all(reply.encrypted for who in chats for reply in who.messages)
    assert any("Nu Wa" in line for line in bob.lines(chats[bob]))


async def test_a_word_game_with_free_text_and_a_late_join(serve, alice, bob, player):
    referee = await serve(top=f"plugins = [{json.dumps(str(ROOT / 'examples/inkling'))}]")
    carol = await player("carol")
    room = await open_table(referee, alice, bob, carol)
    for who, text in [(alice, "!new inkling"), (bob, "!join"), (alice, "!start")]:
        await who.ask(room, text)
    chat = await alice.direct_room()
    word = re.search(r"Your words: (\w+)", (await alice.hears(chat, "Your words")).body)[1]

    clue = await alice.ask(room, "clue <b>It's</b> *HOT*; no?", "clue is")
    assert "<b>It" not in clue.content.get("formatted_body", "")
    assert """<b>It's</b> *HOT*; no?""" in clue.body

    await referee.crash_and_return()
    await carol.ask(room, "!join", "carol.* joins")
    await carol.ask(room, f"guess {word}", f"Yes, {word}: 1 of 8")
