"""One table made of an IRC channel and an encrypted Matrix room."""

import contextlib

import pytest

from tests.harness.command import ROOT
from tests.harness.command import referee as command
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.matrix import MatrixReferee, Player, Synapse


@pytest.fixture
def synapse(tmp_path):
    with Synapse(tmp_path / "synapse").running() as server:
        yield server


@pytest.fixture
async def table(synapse, tmp_path):
    """alice is on IRC, and bob is in `room` on Matrix."""
    async with contextlib.AsyncExitStack() as stack:
        ircd = await stack.enter_async_context(NgIrcd())
        alice = await stack.enter_async_context(Client(ircd.port, "alice"))
        await alice.join()
        account = await synapse.register("referee")
        bob = await stack.enter_async_context(Player(await synapse.register("bob"), account.id))
        room = await bob.create_room(account.id, encrypted=True)

        link = f'links = [["irc.test/#cards", "matrix.home/{room}"]]'
        link += f'\nplugins = ["{ROOT / "examples/no-code"}"]'
        referee = MatrixReferee(tmp_path, account, top=link, tables=irc_config(ircd.url))
        await stack.enter_async_context(referee)
        await alice.expect("JOIN", nick="referee")
        await bob.hears(room)
        yield alice, bob, room, referee


async def test_a_smite2_match_between_irc_and_matrix(table):
    alice, bob, room, _ = table

    async def on_irc(text):
        return "\n".join(await alice.ask(text))

    async def on_matrix(text):
        await bob.say(room, text)
        await bob.ask(room, "referee: marco", '"marco"')

    await on_irc("!new smite2 first=creator location=Mid Lane")
    await on_matrix("!join")
    await on_irc("!start")
    await alice.ask("deck 40 The Minotaur", to="referee")
    chat = await bob.create_room(bob.referee_id, encrypted=True, is_direct=True)
    await bob.hears(chat)
    await bob.ask(chat, "deck 20 The Minotaur, 20 Nu Wa")
    for _ in range(5):
        await on_irc("end")
        await on_matrix("end")

    # Nothing has been played yet, so any card's name would be a secret.
    assert "Minotaur" in "".join(alice.heard("alice"))
    assert "Nu Wa" not in "".join(alice.heard())
    assert "Minotaur" not in "".join(alice.heard("#cards") + bob.lines(room))
    assert "Nu Wa" in "".join(bob.lines(chat))

    await on_irc("play Minotaur; end")
    await on_matrix("play Minotaur; end")
    assert "block" in await on_irc("Minotaur attack tower")
    await on_matrix("block Minotaur")
    for _ in range(20):
        await on_irc("end")
        await on_matrix("end")
        await on_irc("play Minotaur")
        await on_irc("all attack tower")
        await on_matrix("no block")
        if any("is over" in line for line in bob.lines(room)):
            break

    await on_irc("!turn")
    for seen in ("\n".join(alice.heard("#cards")), "\n".join(bob.lines(room))):
        assert "alice wins" in seen
        assert "alice plays The Minotaur" in seen and "bob plays The Minotaur" in seen
    assert all(message.encrypted for message in bob.messages)


async def test_cards_pasted_on_matrix_and_typed_on_irc_are_played_through_a_kill(table, tmp_path):
    alice, bob, room, referee = table
    await bob.ask(room, "!set new Fire smite2", "new Smite 2 set")
    pasted = "Agni\nGod/Mage\n3ATK/5HP/1 COST\nWhen you play this, summon a 1/1\nEmber token."
    await bob.ask(room, f"!set add\n{pasted}\n\nBrew\nItem / 1 Cost\nDraw 2 cards.", "2 added")
    for line in ("!set new Ice smite2", "!set begin", "Rime", "Minion/Spirit", "1ATK/2HP/1 COST"):
        await alice.ask(line)
    await alice.ask("When you play this, an enemy of your choice trips over.")
    assert "By hand: When you play this" in " ".join(await alice.ask("!set done"))

    await bob.ask(room, "!new smite2 set=Fire,Ice first=creator location=Mid Lane", "opens")
    await alice.ask("!join")
    await alice.ask("!start")
    await alice.ask("deck 40 Rime", to="referee")
    await bob.ask(room, "deck random with 40 Agni", "goes first")
    await bob.ask(room, "play Agni; end", "gets Ember")
    assert "By hand" in " ".join(await alice.ask("play Rime"))
    await referee.crash_and_return()
    await alice.expect("JOIN", nick="referee")
    assert "Ember dies" in " ".join(await alice.ask("!adjust Ember HP -1"))
    await bob.ask(room, "!playtest Agni", "Computers are playing")
    await bob.ask(room, "!resign", "alice wins")
    assert "Ember dies" in command("replay", 1, "--data", referee.data).stdout


async def test_a_game_with_no_code_is_played_through_a_kill(table):
    alice, bob, room, referee = table
    await alice.ask("!new duel")
    await bob.ask(room, "!join", "joins")
    await alice.ask("!start")
    await alice.ask("search deck for Sinkhole", to="referee")
    await alice.ask("play Sinkhole face down; end", to="referee")
    await bob.ask(room, "search deck for Marsh Rat; play Marsh Rat", "plays Marsh Rat")
    await referee.crash_and_return()
    await alice.expect("JOIN", nick="referee")
    await bob.ask(room, "!sheet", "face-down card")
    assert "Sinkhole" not in "".join(alice.heard("#cards") + bob.lines(room))
    assert "destroy an attacking" in " ".join(await alice.ask("turn Sinkhole face up"))
    await bob.ask(room, "discard Marsh Rat from table", "discards Marsh Rat")
    await bob.ask(room, "!adjust bob life -15", "alice wins")
    games = ROOT / "examples/no-code"
    replayed = command("replay", 1, "--data", referee.data, "--plugins", games)
    assert "turns Sinkhole face up" in replayed.stdout
