"""Eight players on two networks, and a referee that is killed in every round."""

import contextlib
import itertools
import re

import pytest

from referee.core.storage.store import Store
from referee.core.storage.tournaments import Tournaments
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.matrix import MatrixReferee, Player, Synapse

NAMES = ["alice", "bob", "carol", "dave", "erin", "frank", "gina", "hugo"]
"""In the order of their seeds. The earlier of any two wins."""


@pytest.fixture
def synapse(tmp_path):
    with Synapse(tmp_path / "synapse").running() as server:
        yield server


async def test_a_swiss_across_irc_and_matrix(synapse, tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        ircd, account = await stack.enter_async_context(NgIrcd()), await synapse.register("referee")
        irc = {n: await stack.enter_async_context(Client(ircd.port, n)) for n in NAMES[::2]}
        matrix = {
            name: await stack.enter_async_context(Player(await synapse.register(name), account.id))
            for name in NAMES[1::2]
        }
        host, *guests = matrix.values()
        room = await host.create_room(account.id, *(guest.id for guest in guests), encrypted=True)
        for client in irc.values():
            await client.join()
        for guest in guests:
            await guest.join(room)
        link = f'links = [["irc.test/#cards", "matrix.home/{room}"]]'
        referee = MatrixReferee(tmp_path, account, top=link, tables=irc_config(ircd.url))
        await stack.enter_async_context(referee)
        await referee.logged("irc joined")
        await host.hears(room)
        for player in matrix.values():
            for other in (account, *matrix.values()):
                await player.sees(other.id, room)

        numbers = itertools.count()

        async def say(name, text):
            if name in irc:
                await irc[name].ask(text)
            else:
                await matrix[name].say(room, text)
                mark = f"nobody{next(numbers)}"
                await matrix[name].ask(room, f"!history {mark}", f'"{mark}"')

        async def kill():
            await referee.crash_and_return()
            await referee.logged("irc joined")

        await say("alice", "!tournament new sccg format=swiss field=1 reserves=0")
        for name in NAMES:
            await say(name, "!tournament join")
        await kill()
        await say("alice", "!tournament start")
        for number in (1, 2, 3):
            heading = f"round {number} of 3"
            await host.until(lambda: heading in "".join(host.lines(room)), heading)  # noqa: B023
            line = next(line for line in irc["alice"].heard("#cards") if heading in line)
            pairs = re.findall(r"(\w+) v (\w+)", line.replace("\u200b", ""))
            assert sorted(name for pair in pairs for name in pair) == NAMES
            steps = [(name, "ready") for pair in pairs for name in pair]
            for first, second in pairs:
                steps += [(first, "pick Sonic"), (second, "pick Amy")]
                steps += [(first, "Sonic speed-defend 1"), (second, "Amy speed-defend 1")]
            steps += [(max(pair), "!resign") for pair in pairs]
            for index, step in enumerate(steps, 1):
                if index == len(steps) and step[0] in matrix:  # It comes while the referee is down.
                    await referee.kill()
                    await matrix[step[0]].say(room, step[1])
                    await kill()
                    continue
                await say(*step)
                if index in (3 * number, len(steps) - 2):
                    await kill()

        await host.until(lambda: "alice is the champion" in "".join(host.lines(room)), "the end")
        await irc["carol"].ask("")
        assert any("is the champion" in line for line in irc["carol"].heard("#cards"))
        tables = (m.content.get("formatted_body", "") for m in host.replies(room))
        assert any("<td>1 </td><td>alice </td><td>3 </td>" in table for table in tables)
        await referee.kill()

    with contextlib.closing(Store(referee.data)) as store:
        event = Tournaments(store).get(1)
        assert store.match(13) is None
    assert [p.points_of(min(p.entrants)) for p in event.pairings() if p.is_played] == [1] * 12
    assert "Traceback" not in referee.log
