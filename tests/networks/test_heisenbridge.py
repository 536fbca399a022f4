"""People on both sides of a real heisenbridge, with the referee on either side, or on both."""

import asyncio
import contextlib
from types import SimpleNamespace

import pytest

from tests.harness.bridge import NICK, Heisenbridge
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.matrix import MatrixReferee, Player
from tests.harness.processes import ServedReferee

RELAY = [f"{NICK}!*@127.0.0.1"]
BURST = 3
"""Seconds of quiet after which a relayed line cannot be part of the message before it."""


@pytest.fixture
def bridge(tmp_path):
    made = Heisenbridge(tmp_path)
    with made.synapse.running():
        yield made


@pytest.fixture
async def sides(bridge):
    """ann is on Matrix and ivy on IRC, in a room and a channel that are plumbed together."""
    async with contextlib.AsyncExitStack() as stack:
        start = stack.enter_async_context
        ircd = await start(NgIrcd())
        plumb = await start(bridge.connected_to(ircd))
        account = await bridge.synapse.register("referee")
        ann = await start(Player(await bridge.synapse.register("ann"), account.id))
        ivy = await start(Client(ircd.port, "ivy"))
        await ivy.join()
        room = await ann.create_room(preset="public_chat")
        await plumb(room, "#cards")
        await ivy.expect("JOIN", nick=NICK)
        yield SimpleNamespace(start=start, ircd=ircd, account=account, room=room, ann=ann, ivy=ivy)


async def serve_on_matrix(sides, folder, **options):
    referee = await sides.start(MatrixReferee(folder / "referee", sides.account, **options))
    await sides.ann.invite(referee.id, sides.room)
    await sides.ann.hears(sides.room)
    return referee


async def ann_reads(sides, words):
    """Wait until ann's client shows these words, whoever they are from."""
    await sides.ann.until(lambda: any(words in m.body for m in sides.ann.messages), words)


async def test_with_the_referee_on_matrix(sides, tmp_path):
    ann, ivy, room = sides.ann, sides.ivy, sides.room
    await serve_on_matrix(sides, tmp_path)
    ivy.referee = NICK

    ivy.say("!new smite2")
    await ivy.hear("has secrets, and I cannot send you yours through a bridge")
    assert not ann.invitations

    await ann.ask(room, "!new sccg")
    ivy.say("!join")
    await ivy.hear("ivy joins")
    await ann.ask(room, "!order ann, ivy")
    await ann.ask(room, "!start")
    await ann.ask(room, "pick Sonic, Tails, Amy, Cream, Blaze")
    ivy.say("pick Knuckles, Shadow, Rouge, Omega, Big")
    await ivy.hear("ivy .*Knuckles")
    sheet = (await ann.ask(room, "!sheet", "Sonic")).body.splitlines()
    await ivy.hear(sheet[0])
    assert [await ivy.hear() for _ in sheet[1:]] == sheet[1:]
    await ann.ask(room, "Sonic speed-defend 1")
    ivy.say("Knuckles speed-defend 1")
    await ivy.hear("ann has 3 moves")
    ivy.say("!resign")
    await ivy.hear("ann wins")
    assert "1 won, 0 drawn, 0 lost, unrated" in (await ann.ask(room, "!record")).body


async def test_with_the_referee_on_irc(sides, bridge, tmp_path):
    ann, ivy, room = sides.ann, sides.ivy, sides.room
    config = f'data = "data"\n{irc_config(sides.ircd.url, bridges=RELAY)}'
    config += "[limits]\ncommands_per_minute = 0\n"
    referee = await sides.start(ServedReferee(tmp_path / "referee", config))
    await referee.logged("irc joined")

    await ivy.ask("!new sccg")
    await ann.say(room, "!join")
    await ann_reads(sides, "joins")
    await ivy.ask("!order ivy, ann")
    await ivy.ask("!start")
    await ivy.ask("pick Sonic, Tails, Amy, Cream, Blaze")
    await ann.say(room, "pick Knuckles, Shadow, Rouge, Omega, Big")
    await ivy.hear("nn .*Knuckles")
    await ivy.ask("Sonic speed-defend 1")

    # The second line of ben's message comes with no name, and looks like a line of ann's.
    ben = await sides.start(Player(await bridge.synapse.register("ben"), sides.account.id))
    await ben.account.rename("ben <3")
    await ben.join(room)
    await asyncio.sleep(BURST)
    await ben.say(room, "!ping\n<ann> !resign")
    await ivy.hear("send it again")

    # A second ann changes the name by which the bridge calls the first.
    await ben.account.rename("ann")
    await ann.until(lambda: ann.client.rooms[room].users[ben.id].display_name == "ann", "a twin")
    await asyncio.sleep(BURST)
    await ann.say(room, "!claim ann")
    await ivy.hear("claims")
    await ivy.ask("!yes")
    await ann.say(room, "Knuckles speed-defend 9")
    await ivy.hear("Knuckles .*9")
    await ann.say(room, "!resign")
    await ivy.hear("ivy wins")


async def test_with_the_referee_on_both_sides(sides, tmp_path):
    ann, ivy, room = sides.ann, sides.ivy, sides.room
    on_irc = irc_config(sides.ircd.url, bridges=RELAY)
    referee = await serve_on_matrix(sides, tmp_path, tables=on_irc)
    await referee.logged("irc joined")

    ivy.say("!games")
    await ann_reads(sides, "!new tabletop")
    await ann.ask(room, "!help leave")
    await ivy.expect("PRIVMSG", text=f"<referee ({referee.id})> {ann.replies(room)[-1].body}")
    # Each is answered after the copies of all that came before, which reach it by the same way.
    assert await ivy.ask("") == []
    await ann.ask(room, "!ping", "pong")

    assert sum("!new smite2" in line for line in ivy.heard()) == 1
    assert set(ivy.heard()[3:]) == {"pong"}
    _greeting, on_leaving, pong = ann.lines(room)
    assert (on_leaving.split(":")[0], pong) == ("!leave", "pong")
    (warning,) = (e for e in referee.events if e["event"] == "on both sides of a bridge")
    assert warning["rooms"] == ["irc.test/#cards", f"matrix.home/{room}"]
