"""Who holds a seat on a network with accounts, and the referee's own login."""

import asyncio

from tests.transports.irc.stage import ALICES_CARD, BOBS_CARD, begin_duel, holds, restart, saw

PASSWORD = "correct-horse-battery"


async def test_a_seat_follows_the_account(stage, inspircd, atheme):
    referee, (alice, bob) = await asyncio.gather(
        stage.serve(inspircd.url), stage.players(inspircd, "alice", "bob")
    )
    await bob.register(PASSWORD)
    await begin_duel(alice, bob)
    await bob.quit()
    thief = await stage.player(inspircd, "bob")  # With bob's very nick, user and host.
    alice.say("end")
    await alice.hear("bob: I cannot reach you")
    assert not await holds(thief, BOBS_CARD)

    await referee.kill()
    robert = await stage.player(inspircd, "robert", sasl=("bob", PASSWORD))
    await referee.start()

    await robert.hear(f"Your hand.*{BOBS_CARD}", where="robert")
    assert not await holds(thief, BOBS_CARD)
    assert not saw(thief, BOBS_CARD)

    await robert.ask("end")
    await robert.do("PART #cards")
    await alice.ask("end")
    await robert.hear(f"Your hand.*{BOBS_CARD}", where="robert")

    robert.say("LOGOUT", to="NickServ")
    await robert.expect("NOTICE", nick="NickServ")
    assert not await holds(robert, BOBS_CARD)


async def test_a_guest_keeps_their_seat_through_a_new_host_and_a_login(stage, inspircd, atheme):
    referee, (alice, bob) = await asyncio.gather(
        stage.serve(inspircd.url), stage.players(inspircd, "alice", "bob")
    )
    await begin_duel(alice, bob)
    await bob.do("MODE bob +x")
    assert await holds(bob, BOBS_CARD)
    await alice.register(PASSWORD)
    assert await holds(alice, ALICES_CARD)

    await alice.quit()
    await restart(referee)
    thief, alicia = await asyncio.gather(
        stage.player(inspircd, "alice"), stage.player(inspircd, "alicia", sasl=("alice", PASSWORD))
    )

    assert not await holds(thief, ALICES_CARD)
    assert await holds(alicia, ALICES_CARD)
    assert await holds(bob, BOBS_CARD)


async def test_accounts_can_be_required_and_name_operators(stage, inspircd, atheme):
    _, (alice, olga) = await asyncio.gather(
        stage.serve(inspircd.url, require_accounts=True, operators=["Olga"]),
        stage.players(inspircd, "alice", "olga"),
    )
    alice.say("good evening")
    alice.say("!new sccg")
    assert "Log in" in await alice.hear()

    await alice.register(PASSWORD)
    assert "match 1" in " ".join(await alice.ask("!new sccg"))
    olga.say("!cancel 1")
    assert "Log in" in await alice.hear()
    await olga.register(PASSWORD)
    olga.say("!cancel 1")
    assert "cancelled" in await alice.hear()


async def test_the_referee_logs_in_over_tls_and_waits_out_a_loss_of_services(
    stage, inspircd, atheme
):
    _, alice = await asyncio.gather(
        atheme.register("umpire", PASSWORD), stage.player(inspircd, "alice")
    )
    keys = {"ca_file": inspircd.certificate, "account": "umpire", "password_env": "SECRET"}
    referee = await stage.serve(inspircd.tls_url, {"SECRET": PASSWORD}, **keys)
    alice.send("WHOIS referee")
    assert (await alice.expect("330")).parameters[2] == "umpire"

    await atheme.stop()
    await inspircd.kill()
    await inspircd.start()
    await referee.wait_for_lines(lambda line: "does not offer SASL" in line, "the failed login")
    assert sum(entry["event"] == "irc joined" for entry in referee.events) == 1
    await atheme.start()
    await referee.logged("irc joined", count=2)
    assert PASSWORD not in referee.log


async def test_a_wrong_password_is_an_error_and_never_an_anonymous_session(stage, inspircd, atheme):
    await atheme.register("referee", PASSWORD)
    referee = await stage.launch(inspircd.url, {"SECRET": "wrong-horse"}, password_env="SECRET")
    assert await referee.wait() == 1
    assert "SASL login as referee failed" in referee.log
    assert "irc connected" not in referee.log
    assert "wrong-horse" not in referee.log


async def test_a_player_who_blocks_strangers_is_told_in_the_room(stage, inspircd, atheme):
    _, (alice, bob) = await asyncio.gather(
        stage.serve(inspircd.url), stage.players(inspircd, "alice", "bob")
    )
    await begin_duel(alice, bob)
    await bob.do("MODE bob +R")
    alice.say("end")
    await bob.hear("bob: I cannot reach you.*private messages", where="#cards")

    await bob.do("MODE bob -R")
    bob.say("sorry")

    await bob.hear(f"Your hand.*{BOBS_CARD}", where="bob")
    assert not saw(alice, BOBS_CARD)
