"""An encrypted Smite 2 match between two homeservers, through every outage. See `scripts/soak`."""

import asyncio
import contextlib
import re
from collections import Counter

import pytest

from tests.harness.federation import Federation
from tests.harness.matrix import MatrixReferee, Player, open_table

KINDS = ("move", "timeout", "leave")
OUTAGE = 25
"""Seconds for which each outage lasts, which is longer than a player has to move."""
RETRIES = 200
"""Seconds to wait for what a server has failed to deliver once."""


@pytest.fixture
def federation(tmp_path):
    with Federation(tmp_path).running() as servers:
        yield servers


async def test_a_match_ends_properly_through_every_outage(federation, tmp_path):
    account = await federation.home.register("referee")
    async with contextlib.AsyncExitStack() as stack:
        referee = MatrixReferee(tmp_path / "referee", account, invited_by=["*"])
        await stack.enter_async_context(referee)
        stack.callback(lambda: print(referee.log))
        alice = Player(await federation.home.register("alice"), account.id)
        bob = Player(await federation.far.register("bob"), account.id)
        for player in (alice, bob):
            await stack.enter_async_context(player)
        await play(federation, referee, alice, bob)
        assert "Traceback" not in referee.log


async def play(federation, referee, alice, bob):
    room = await open_table(referee, alice, bob, encrypted=True)
    await alice.ask(room, "!new smite2 first=creator location=Mid Lane clock=20s")
    await bob.ask(room, "!join")
    chats = {who: await who.direct_room() for who in (alice, bob)}
    await alice.ask(room, "!start")
    for who, chat in chats.items():
        await who.sees(who.id, chat)
        await who.say(chat, "deck 40 The Minotaur")
    typed = {"alice": 1, "bob": 1}

    async def cut(ending):
        federation.cut()
        await ending
        await asyncio.sleep(OUTAGE)
        federation.mend()

    async def kill_his_server(ending):
        federation.far.kill()
        await asyncio.sleep(OUTAGE)
        await federation.far.start()
        await ending

    async def restart_the_referees_server(ending):
        federation.home.kill()
        await ending
        await asyncio.sleep(OUTAGE)
        await federation.home.start()

    outages = {"Round 2: bob": cut, "Round 7: bob": kill_his_server}
    outages["Round 9: bob"] = restart_the_referees_server

    async def take_turns(who, name):
        while "is over" not in (news := (await who.hears(room, "", RETRIES)).body):
            if line := answer_to(news, name):
                typed[name] += 1
                due = [at for at in outages if at in news and name == "bob"]
                outage = outages.pop(due[0]) if due else None
                await (outage(who.say(room, line)) if outage else who.say(room, line))
        return news

    endings = await asyncio.gather(take_turns(alice, "alice"), take_turns(bob, "bob"))
    assert all("alice wins" in ending for ending in endings)
    assert not outages
    played = Counter((e["event"], e["seat"]) for e in referee.events if e["event"] in KINDS)
    assert played == {("move", 0): typed["alice"], ("move", 1): typed["bob"]}
    assert any("lost touch with bob's server" in line for line in alice.lines(room))
    for who in chats:
        assert all(m.encrypted and m.body for m in who.messages if m.sender == referee.id)


def answer_to(news, name):
    """Return a player's line. alice attacks with all that she can play, and bob does nothing."""
    if f"{name} to block" in news:
        return "no block"
    if f"{name} to end the turn" in news:
        return "end"
    if not (turn := re.search(rf"{name} has (\d+) to spend( and .* ready)?", news)):
        return ""
    if name == "alice" and int(turn[1]) >= 6:
        return "play Minotaur"
    return "all attack tower" if name == "alice" and turn[2] else "end"
