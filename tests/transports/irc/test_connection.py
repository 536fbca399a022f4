"""Getting on to a network and into its channels, and staying there."""

import signal

import pytest

from tests.harness.irc import NgIrcd
from tests.transports.irc.stage import ALICES_CARD, begin_duel, holds


async def test_an_unknown_certificate_is_an_error(stage, inspircd):
    referee = await stage.launch(inspircd.tls_url)
    assert await referee.wait() == 1
    assert "is not trusted" in referee.log


async def test_a_certificate_for_another_name_is_an_error(stage, inspircd):
    url = inspircd.tls_url.replace("127.0.0.1", "localhost")
    referee = await stage.launch(url, ca_file=inspircd.certificate)
    assert await referee.wait() == 1
    assert "mismatch" in referee.log


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"password_env": "SECRET"}, "does not offer SASL"),
        ({"require_accounts": True}, "does not offer account-tag"),
        ({"nick": "r" * 31}, "refuses the nick"),
    ],
)
async def test_what_the_server_cannot_do_is_an_error(stage, ngircd, keys, cause):
    referee = await stage.launch(ngircd.url, {"SECRET": "horse"}, **keys)
    assert await referee.wait() == 1
    assert cause in referee.log
    assert "irc joined" not in referee.log


async def test_a_server_password_and_a_channel_key(stage):
    server = await stage.start(NgIrcd(password="open sesame"))
    alice = await stage.player(server, "alice", password="open sesame")
    await alice.do("MODE #cards +k swordfish")
    keys = {"server_password_env": "SECRET", "channel_keys": {"#Cards": "swordfish"}}

    refused = await stage.launch(server.url, {"SECRET": "open barley"}, **keys)
    assert await refused.wait() == 1
    assert "server_password_env" in refused.log
    referee = await stage.serve(server.url, {"SECRET": "open sesame"}, **keys)

    assert await alice.ask("") == []
    for secret in ("sesame", "barley", "swordfish"):
        assert secret not in refused.log + referee.log


async def test_a_nick_in_use_is_regained_when_it_is_free(stage, ngircd):
    squatter = await stage.player(ngircd, "referee")
    alice = await stage.player(ngircd, "alice", referee="referee_")
    await stage.serve(ngircd.url)
    alice.say("referee_: ping")
    await alice.hear("pong")

    await squatter.quit()

    await alice.expect("NICK", nick="referee_", text="referee")
    alice.referee = "referee"
    alice.say("REFEREE, ping")
    await alice.hear("pong")


async def test_a_kick_and_a_refused_join_are_retried(stage, ngircd):
    alice = await stage.player(ngircd, "alice")
    bob = await stage.player(ngircd, "bob")
    referee = await stage.serve(ngircd.url)
    await begin_duel(alice, bob)
    await alice.do("MODE #cards +b referee!*@*")
    await alice.do("KICK #cards referee :out")
    await referee.logged("irc join refused", channel="#cards")
    await alice.ask("end", to="referee")

    await alice.do("MODE #cards -b referee!*@*")
    await alice.do("INVITE referee #cards")

    await bob.hear("bob has 1 to spend", where="#cards")
    await bob.hear("I am back.*bob has", where="#cards")


async def test_a_reply_that_the_server_never_took_is_sent_after_it_restarts(stage, ngircd):
    referee = await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await begin_duel(alice, bob)
    moves = sum(entry["event"] == "move" for entry in referee.events)

    # The move reaches the referee, but its reply goes to a server that will never read again.
    referee.signal(signal.SIGSTOP)
    alice.say(f"play {ALICES_CARD}")
    await bob.expect("PRIVMSG", text=f"play {ALICES_CARD}")
    await bob.do("PONG :passed on")
    ngircd.signal(signal.SIGSTOP)
    referee.signal(signal.SIGCONT)
    await referee.logged("move", count=moves + 1)

    referee.signal(signal.SIGSTOP)
    await ngircd.kill()
    await ngircd.start()
    await alice.quit()
    await alice.connect()
    await alice.join()
    referee.signal(signal.SIGCONT)

    await alice.hear(f"alice plays {ALICES_CARD}")
    await alice.hear("I am back")
    assert await holds(alice, ALICES_CARD)
    assert sum("alice plays" in line for line in alice.heard()) == 1


async def test_a_silent_server_is_given_up_and_rejoined(stage, ngircd):
    referee = await stage.serve(ngircd.url, keepalive=1)
    ngircd.signal(signal.SIGSTOP)
    assert "PING" in (await referee.logged("irc disconnected"))["reason"]
    ngircd.signal(signal.SIGCONT)
    await referee.logged("irc joined", count=2)


async def test_a_server_that_is_down_at_the_start_is_waited_for(stage, ngircd):
    await ngircd.kill()
    referee = await stage.launch(ngircd.url)
    first = await referee.logged("irc disconnected")
    second = await referee.logged("irc disconnected", count=2)
    assert second["retry_in"] > first["retry_in"]
    await ngircd.start()
    await referee.logged("irc joined")


async def test_sigterm_says_goodbye_and_nothing_is_said_twice(stage, ngircd):
    referee = await stage.serve(ngircd.url, line_interval=1.1)
    alice = await stage.player(ngircd, "alice")
    alice.say("!new sccg")
    opened = await alice.hear()

    assert await referee.stop() == 0

    assert "saved" in (await alice.expect("QUIT", nick="referee")).text
    await referee.start()
    await alice.expect("JOIN", nick="referee")
    alice.say("!ping")
    await alice.hear("pong")
    assert alice.heard().count(opened) == 1
