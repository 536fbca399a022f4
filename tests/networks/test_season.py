"""A season of three events on IRC, beside a slow league, with a referee that keeps being killed."""

import contextlib

import pytest

from referee.core.storage.store import Store
from referee.core.storage.tournaments import Tournaments
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.processes import ServedReferee

NAMES = ["alice", "bob", "carol", "dave"]
EVENTS = [("Opening", "knockout"), ("Middle", "swiss"), ("Closing", "round-robin")]


@pytest.fixture
async def ircd():
    async with NgIrcd() as server:
        yield server


async def test_a_season_beside_a_league(ircd, tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        people = {name: await stack.enter_async_context(Client(ircd.port, name)) for name in NAMES}
        for client in people.values():
            await client.join()
        limits = "[limits]\ncommands_per_minute = 0\n"
        config = f'timezone = "Asia/Tokyo"\n{limits}{irc_config(ircd.url)}'
        referee = await stack.enter_async_context(ServedReferee(tmp_path, config))
        await referee.logged("irc joined")
        alice = people["alice"]

        async def kill():
            await referee.kill()
            await referee.start()
            await referee.logged("irc joined")

        def event(id):
            with contextlib.closing(Store(tmp_path / "referee-data", read_only=True)) as store:
                return Tournaments(store).get(id)

        async def decide(id, pairing):
            pair = sorted(map(event(id).name, pairing.entrants))
            for name in pair:
                await people[name].ask(f"!ready {id}")
            for name in pair:
                await people[name].ask("draw")
            await people[pair[1]].ask("!resign")

        await alice.ask("!tournament new tabletop round-robin name=League wait=7d clock=3d")
        for client in people.values():
            await client.ask("!tournament join")
        await alice.ask("!tournament start")
        for id, (name, format) in enumerate(EVENTS, 2):
            terms = f"{format} name={name} season=Winter start=5s"
            assert "JST" in " ".join(await alice.ask(f"!tournament new tabletop {terms}"))
            for client in list(people.values())[:3]:
                await client.ask("!tournament join")
            await kill()
            await alice.hear(rf"{name} .*(round 1|semi-finals)")
            await people["dave"].ask(f"!tournament {id} join")
            while pairings := event(id).undecided():
                await decide(id, pairings[0])
                if len(pairings) == 1 and len(event(id).rounds) == 2:
                    await kill()
            await decide(1, event(1).undecided()[0])

        await people["bob"].ask("!seek sccg 1d")
        await kill()
        assert "!accept" in " ".join(await people["dave"].ask("!seek sccg"))
        assert "begins" in " ".join(await people["bob"].ask("!accept"))
        assert "1. alice 30 | 2. bob" in " ".join(await alice.ask("!season")).replace("\u200b", "")
        assert "3 titles" in " ".join(await alice.ask("!record"))
        assert "round 2 of 3" in (await alice.ask("!tournaments"))[0]
        (tmp_path / "heard.txt").write_text("\n".join(alice.heard("#cards")))
    assert "Traceback" not in referee.log
