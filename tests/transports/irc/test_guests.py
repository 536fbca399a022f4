"""Who holds a seat on a network without accounts."""

import signal

import pytest

from tests.harness.irc import NgIrcd
from tests.transports.irc.stage import (
    ALICES_CARD,
    BOBS_CARD,
    begin_duel,
    give_word,
    holds,
    restart,
    saw,
    word_of,
)


async def duel(stage, server, **keys):
    referee = await stage.serve(server.url, **keys)
    alice, bob = await stage.players(server, "alice", "bob")
    await begin_duel(alice, bob)
    return referee, alice, bob


async def test_a_seat_follows_a_nick_change_even_across_a_restart(stage, ngircd):
    referee, alice, _ = await duel(stage, ngircd)
    await alice.rename("alicia")
    # Even with alice's own user@host, since we saw her move away.
    thief = await stage.player(ngircd, "alice")
    assert not await holds(thief, ALICES_CARD)
    assert await holds(alice, ALICES_CARD)

    await restart(referee)

    assert not await holds(thief, ALICES_CARD)
    assert await thief.ask("end") == []
    assert await holds(alice, ALICES_CARD)
    assert "bob has" in (await alice.ask("end"))[0]


async def test_a_new_nick_names_its_player_before_they_have_spoken(stage, ngircd):
    _, alice, bob = await duel(stage, ngircd)
    await alice.rename("zelda")
    assert "alice is here and has not timed out" in (await bob.ask("!kick zelda"))[0]


async def test_a_player_who_reconnects_beside_their_ghost_has_their_seat_with_their_nick(
    stage, ngircd
):
    _, ghost, _ = await duel(stage, ngircd)
    alice = await stage.player(ngircd, "alice_", user="alice")
    assert not await holds(alice, ALICES_CARD)

    await ghost.quit()
    await alice.rename("alice")
    await give_word(alice, ghost)

    assert await holds(alice, ALICES_CARD)


async def test_a_hand_waits_for_its_owner_and_not_for_their_nick(stage, ngircd):
    referee, alice, bob = await duel(stage, ngircd)
    await bob.quit()
    alice.say("end")
    await alice.hear("bob: I cannot reach you")
    thief = await stage.player(ngircd, "bob", user="thief")
    assert not await holds(thief, BOBS_CARD)
    await alice.ask("")
    assert sum("cannot reach you" in line for line in alice.heard()) == 1

    await restart(referee)
    assert not await holds(thief, BOBS_CARD)
    await thief.ask("end")
    assert "bob has" in (await alice.ask("!turn"))[0]
    await thief.quit()

    await bob.connect()
    await bob.join()
    bob.say(f"!back {word_of(bob)}", to="referee")
    await bob.hear(f"Your hand.*{BOBS_CARD}", where="bob")
    assert not saw(thief, BOBS_CARD)
    assert not saw(alice, BOBS_CARD)


async def test_a_nick_that_changes_hands_while_the_referee_lags_gets_no_secret(stage, ngircd):
    referee, alice, bob = await duel(stage, ngircd)
    referee.signal(signal.SIGSTOP)
    await alice.do("PRIVMSG #cards :end")
    await bob.quit()
    thief = await stage.player(ngircd, "bob", user="thief")
    referee.signal(signal.SIGCONT)

    await alice.hear("bob has")
    await thief.ask("", to="referee")
    assert not saw(thief, BOBS_CARD)


async def test_a_player_outside_the_channel_is_checked_before_each_secret(stage, ngircd):
    _, alice, bob = await duel(stage, ngircd)
    await bob.do("MODE bob +i")
    await bob.do("PART #cards")
    await give_word(bob, bob)
    await alice.ask("end")
    await bob.hear(f"Your hand.*{BOBS_CARD}", where="bob")
    await bob.ask("end", to="referee")

    await bob.rename("robert")  # The referee is not told of this.
    thief = await stage.player(ngircd, "bob", user="thief", room="#elsewhere")
    alice.say("end")

    await alice.hear("bob: I cannot reach you")
    assert not await holds(thief, BOBS_CARD)
    assert not saw(thief, BOBS_CARD)


async def test_a_hand_stops_waiting_in_the_end_but_can_be_asked_for(stage, ngircd):
    env = stage.hurried("recipients", "_LONGEST_ABSENCE", 0)
    referee, alice, bob = await duel(stage, ngircd, env=env)
    carol = await stage.player(ngircd, "carol")
    await bob.quit()
    alice.say("end")
    await alice.hear("bob: I cannot reach you")

    # What has waited too long is dropped when the next private message fails.
    referee.signal(signal.SIGSTOP)
    await alice.do("PRIVMSG #cards :!hand")
    await alice.quit()
    referee.signal(signal.SIGCONT)
    await carol.hear("alice: I cannot reach you")

    again = await stage.player(ngircd, "bob")
    await again.ask(word_of(bob), to="referee")
    assert not saw(again, BOBS_CARD)
    assert await holds(again, BOBS_CARD)


@pytest.mark.parametrize("leave", ["QUIT", "PART #cards"])
async def test_a_guests_nick_and_host_are_not_enough_once_they_have_left(stage, ngircd, leave):
    referee, alice, bob = await duel(stage, ngircd)
    bob.send(leave)
    await bob.quit()
    await alice.ask("end")
    for _ in ("before a restart", "and after"):
        thief = await stage.player(ngircd, "bob")
        await thief.hear("To get your seat back", where="bob")
        for guess in ("!back", "!back babababa"):
            await thief.ask(guess, to="referee")
        assert "in private" in (await thief.ask(f"!back {word_of(alice)}"))[0]
        assert await thief.ask("end") == []
        assert not await holds(thief, BOBS_CARD)
        assert not saw(thief, BOBS_CARD)
        await thief.quit()
        await restart(referee)

    phone = await stage.player(ngircd, "bobby", user="phone")
    assert BOBS_CARD in " ".join(await give_word(phone, bob))
    await restart(referee)
    assert "alice has" in (await phone.ask("end"))[0]


async def test_a_guest_who_never_got_their_word_is_not_asked_for_it(stage, ngircd):
    await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await alice.ask("!new smite2 clock=5s")
    await bob.ask("!join")
    await bob.quit()
    await alice.ask("!start")
    alice.say("deck random")
    await alice.hear("bob: I cannot reach you")

    bob = await stage.player(ngircd, "bob")
    await bob.hear("!back [a-z]{8}", where="bob")
    assert not saw(bob, "To get your seat back")


async def test_a_guest_is_themselves_again_when_the_match_is_over(stage, ngircd):
    _, alice, bob = await duel(stage, ngircd)
    await alice.ask("end")
    await bob.ask("end")
    await bob.quit()
    bob = await stage.player(ngircd, "bob")
    await alice.ask("!resign")
    assert "1 won" in " ".join(await bob.ask("!record"))


async def test_a_guest_in_a_game_with_no_secrets_needs_no_word(stage, ngircd):
    await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    for player, line in [(alice, "!new sccg"), (bob, "!join"), (alice, "!start")]:
        await player.ask(line)
    await bob.quit()
    again = await stage.player(ngircd, "bob")
    assert "alice wins" in " ".join(await again.ask("!resign"))
    assert not any(saw(each, "!back") for each in (alice, bob, again))


async def test_only_an_absent_players_seat_can_be_claimed(stage, ngircd):
    _, alice, bob = await duel(stage, ngircd)
    carol = await stage.player(ngircd, "carol")
    assert "claims" not in (await carol.ask("!claim bob"))[0]

    await bob.quit()
    assert "claims" in (await carol.ask("!claim bob"))[0]
    await alice.ask("!yes")

    assert await holds(carol, BOBS_CARD)


async def test_nicks_that_the_server_tells_apart_are_two_people(stage, ngircd):
    await stage.serve(ngircd.url)
    square = await stage.player(ngircd, "al[ce]", user="same")
    curly = await stage.player(ngircd, "al{ce}", user="same")
    await begin_duel(square, curly)
    assert await holds(square, ALICES_CARD)
    assert await holds(curly, BOBS_CARD)
    assert not saw(curly, ALICES_CARD)


async def test_nicks_that_the_server_takes_for_one_are_one_person(stage, inspircd):
    await stage.serve(inspircd.url, channels=["#Cards"])
    alice, bob = await stage.players(inspircd, "al[ce]", "bob")
    alice.room = bob.room = "#Cards"
    await begin_duel(alice, bob)
    await alice.quit()
    again = await stage.player(inspircd, "AL{CE}", user=alice.user)
    await again.hear("To get your seat back", where=again.nick)
    await give_word(again, alice)
    assert await holds(again, ALICES_CARD)


async def split_bob_off(stage, env=None):
    """Begin a duel, and have carol cut the link to bob's server."""
    hub, leaf = NgIrcd(name="hub.test"), NgIrcd(name="leaf.test")
    hub.peer_with(leaf)
    await stage.start(hub)
    await stage.start(leaf)
    await stage.serve(hub.url, env)
    alice, carol = await stage.players(hub, "alice", "carol")
    bob = await stage.player(leaf, "bob")
    await carol.do("OPER admin admin")
    carol.send("CONNECT leaf.test")
    await alice.expect("JOIN", nick="bob")
    await bob.expect("JOIN", nick="referee")
    await begin_duel(alice, bob)

    carol.send("DISCONNECT leaf.test")
    await alice.expect("QUIT", nick="bob")
    return alice, bob, carol


async def test_a_netsplit_that_does_not_heal_frees_the_seat_in_the_end(stage):
    _, _, carol = await split_bob_off(stage, stage.hurried("roster", "_LONGEST_SPLIT", 0))
    assert "claims" in (await carol.ask("!claim bob"))[0]


async def test_a_netsplit_neither_frees_a_seat_nor_loses_a_hand(stage):
    alice, bob, carol = await split_bob_off(stage)
    assert "claims" not in (await carol.ask("!claim bob"))[0]
    alice.say("end")
    await alice.hear("bob: I cannot reach you")
    await bob.expect("QUIT", nick="referee")

    carol.send("CONNECT leaf.test")
    await bob.hear(f"Your hand.*{BOBS_CARD}", where="bob")
    assert "alice has" in (await bob.ask("end"))[0]


async def test_only_a_listed_bridge_speaks_for_others(stage, ngircd):
    await stage.serve(ngircd.url, bridges=["relay*!~relay@127.0.0.1"])
    alice, bridge = await stage.players(ngircd, "alice", "relay")
    fake = await stage.player(ngircd, "relay2", user="fake")
    await alice.ask("!new sccg")

    assert await fake.ask("<mallory> !join") == []
    bridge.say("!join")
    bridge.say("<\x0304d\u200bana\x0f> referee: join")
    await alice.hear("dana")
    await bridge.rename("relay_")
    bridge.say("<dana> !leave")
    await alice.hear("dana")
    assert "dana" not in " ".join(await alice.ask("!matches"))
    assert not any("relay" in line for line in alice.heard())

    await alice.ask("!cancel")
    await alice.ask("!new smite2")
    bridge.say("<dana> !join")
    await alice.hear("through a bridge")
    assert "dana" not in " ".join(await alice.ask("!matches"))


async def test_an_operator_is_known_by_more_than_a_nick(stage, ngircd):
    _, alice, _ = await duel(stage, ngircd, operators=["olga!~olga@127.0.0.*"])
    fake = await stage.player(ngircd, "olga", user="fake")
    assert "cancelled" not in " ".join(await fake.ask("!cancel 1"))
    await fake.quit()
    olga = await stage.player(ngircd, "olga")
    olga.say("!cancel 1")
    await alice.hear("cancelled")
