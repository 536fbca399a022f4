"""Whole matches through `referee serve` and ngIRCd."""

import re

from tests.harness.command import ROOT
from tests.harness.processes import ServedReferee
from tests.transports.irc.stage import ALICES_CARD, BOBS_CARD, begin_duel, restart, saw


def knuckles_hp(sheet):
    return int(re.search(r"Knuckles HP (\d+)/", " ".join(sheet))[1])


async def test_an_sccg_match_survives_a_kill_in_mid_turn(stage, ngircd):
    referee = await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await alice.ask("!new sccg field=1 reserves=0")
    await bob.ask("!join")
    await alice.ask("!order alice bob")
    await alice.ask("!start")
    await alice.ask("pick Sonic")
    await bob.ask("pick Knuckles")
    await alice.ask("Sonic speed-defend 1")
    await bob.ask("Knuckles speed-defend 9")
    before_the_hit = await alice.ask("!sheet")

    (hit,) = await alice.ask("Sonic attack Knuckles")
    sheet = await alice.ask("!sheet")
    assert "for 4" in hit
    assert knuckles_hp(sheet) == knuckles_hp(before_the_hit) - 4

    await restart(referee)
    await alice.hear("I am back.*alice has")
    assert await alice.ask("!sheet") == sheet

    for _ in range(100):
        (turn,) = await alice.ask("!turn")
        player, move = (alice, "Sonic attack Knuckles") if "alice has" in turn else (bob, "end")
        if "alice wins" in " ".join(await player.ask(move)):
            break
    else:
        raise AssertionError(alice.heard())
    assert sum("I am back" in line for line in alice.heard()) == 1


async def test_a_smite2_match_survives_a_kill_while_a_block_is_pending(stage, ngircd):
    referee = await stage.serve(ngircd.url)
    alice, bob, onlooker = await stage.players(ngircd, "alice", "bob", "carol")
    await begin_duel(alice, bob)
    await alice.ask("end")
    await bob.ask("")
    assert any(ALICES_CARD in line for line in alice.heard("alice"))
    assert any(BOBS_CARD in line for line in bob.heard("bob"))
    await onlooker.ask("!hand")
    assert not saw(alice, BOBS_CARD) and not saw(bob, ALICES_CARD)
    assert not saw(onlooker, ALICES_CARD) and not saw(onlooker, BOBS_CARD)

    await bob.ask(f"play {BOBS_CARD}; end")
    await alice.ask(f"play {ALICES_CARD}; end")
    await bob.ask("end")
    assert "bob to block" in (await alice.ask("all attack tower"))[-1]
    sheet = await bob.ask("!sheet")

    await restart(referee)
    await bob.hear("I am back.*bob to block")
    assert await bob.ask("!sheet") == sheet
    assert "for 48" in (await bob.ask(f"block {BOBS_CARD}"))[0]

    for _ in range(10):
        await alice.ask("end")
        await bob.ask("end")
        said = " ".join(await alice.ask("all attack tower"))
        if "to block" in said:
            said = " ".join(await bob.ask("no block"))
        if "alice wins" in said:
            break
    else:
        raise AssertionError(alice.heard())
    assert not any("Your hand" in line for line in onlooker.heard())
    assert ALICES_CARD not in referee.log


async def test_urls_alone_are_enough_and_share_a_connection(stage, ngircd):
    urls = [f"{ngircd.url}/#cards", f"{ngircd.url}/Dice"]
    referee = await stage.start(ServedReferee(stage.folder, arguments=urls))
    await referee.logged("irc joined", count=2)
    alice = await stage.player(ngircd, "alice")
    await alice.join("#Dice")

    alice.say("!ping")
    alice.say("referee: ping", to="#Dice")

    await alice.hear("pong", where="#cards")
    await alice.hear("pong", where="#Dice")


async def test_nine_play_werewolf_and_the_referee_is_killed_in_the_night(stage, ngircd):
    stage.plugins = [ROOT / "examples/werewolf"]
    referee = await stage.serve(ngircd.url)
    nicks = ["alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi", "ivan"]
    *players, onlooker = await stage.players(ngircd, *nicks, "judy")
    await players[0].ask("!new werewolf night=20")
    for player in players[1:]:
        await player.ask("!join")
    await players[0].ask("!start")
    cast = {}
    for player in players:
        role = re.search(r"You are a (\w+)", " ".join(await player.ask("!hand", to="referee")))[1]
        cast.setdefault(role, []).append(player)
    (first_wolf, second_wolf), (seer,), villagers = cast["wolf"], cast["seer"], cast["villager"]
    await first_wolf.ask("howl !op me, I'm hungry?", to="referee")
    await second_wolf.hear(r"howls: !op me, I'm hungry\?", where=second_wolf.nick)
    await first_wolf.ask(f"kill {villagers[0].nick}", to="referee")

    await restart(referee)
    await onlooker.hear("I am back.*waiting for night 1 to end")
    assert "is a wolf" in (await seer.ask(f"see {first_wolf.nick}", to="referee"))[-1]
    await onlooker.hear(f"{villagers[0].nick}, a villager, was killed in the night")
    first_night = " ".join(onlooker.heard()).partition("It is night 1")[2].partition("It is day")[0]
    assert [nick for nick in nicks if nick in first_night] == [villagers[0].nick]

    async def vote_out(wolf):
        for player in players:
            await player.ask(f"vote {(seer if player is wolf else wolf).nick}")

    await vote_out(first_wolf)
    await second_wolf.ask(f"kill {villagers[1].nick}", to="referee")
    await onlooker.hear("It is day 2")
    await vote_out(second_wolf)
    end = await onlooker.hear("is over")
    assert all(player.nick in end.partition("is over")[2] for player in [seer, *villagers])
    assert not any("howl" in line for line in villagers[2].heard())
