"""Players are told of their turn, and do not lose to a homeserver that hangs."""

import asyncio
import re

from tests.harness.matrix import open_table
from tests.harness.processes import frozen, hurried


def timed_out(player, room):
    return re.findall(r"(\w+) is out of time", "\n".join(player.lines(room)))


def mentioned(message):
    ids = message.content["m.mentions"].get("user_ids", [])
    assert message.content["msgtype"] == ("m.text" if ids else "m.notice")
    return ids


async def start(room, alice, bob, game):
    for player, line in [(alice, f"!new {game}"), (bob, "!join"), (alice, "!start")]:
        await player.ask(room, line)


async def test_a_turn_a_vote_and_a_warning_mention_their_player(encrypted_room, alice, bob):
    room = encrypted_room
    await bob.ask(room, "!notify on", "notify is on")
    await start(room, alice, bob, "sccg field=1 reserves=0 clock=12s")
    await bob.ask(room, "pick Knuckles", "bob fields")
    assert mentioned(await alice.ask(room, "pick Sonic", "alice has 1")) == []
    assert mentioned(await alice.ask(room, "Sonic speed-defend 1", "bob has 1")) == [bob.id]
    assert mentioned(await bob.ask(room, "!draw", "offers a draw")) == [alice.id]
    assert mentioned(await bob.ask(room, f"referee: @room {alice.id} alice", "not a move")) == []
    assert mentioned(await bob.hears(room, "left to move")) == [bob.id]


async def test_the_time_that_a_homeserver_hangs_is_given_back(synapse, serve, tmp_path, alice, bob):
    referee = await serve(env=hurried(tmp_path, "referee.app.service", "_OVERDUE", 6))
    room = await open_table(referee, alice, bob)
    await start(room, alice, bob, "sccg field=1 reserves=0 clock=8s")
    await bob.ask(room, "pick Knuckles", "bob fields")
    with frozen(synapse.pid):
        await referee.logged("the network does not answer, so its clocks are stopped")
    await referee.logged("the network was slow")
    await alice.ask(room, "pick Sonic", "alice fields Sonic")
    assert timed_out(alice, room) == []
    await alice.hears(room, "alice is out of time")


async def test_a_move_typed_while_the_referee_is_frozen_is_played(referee, room, alice, bob):
    await start(room, alice, bob, "sccg field=1 reserves=0 clock=5s")
    await bob.ask(room, "pick Knuckles", "bob fields")
    with frozen(referee.pid):
        await asyncio.sleep(6)
        await alice.say(room, "pick Sonic")
    await alice.hears(room, "alice fields Sonic")
    assert timed_out(alice, room) == []


async def test_nobody_stalls_by_ignoring_the_invitation(referee, player, bob):
    alice = await player("alice", accepts=False)
    room = await open_table(referee, alice, bob)
    await start(room, alice, bob, "smite2 first=creator clock=5s")
    await alice.say(room, "deck random")
    await bob.say(room, "deck random")
    assert alice.id in mentioned(await bob.hears(room, "alice: your private message is waiting"))
    await bob.hears(room, "alice is out of time")
