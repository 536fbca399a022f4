"""Getting on to a network and into its channels, and staying there."""

import contextlib
import signal
import socket
import subprocess

import pytest

from tests.harness.irc import InspIrcd, NgIrcd, make_certificate
from tests.harness.processes import LOOPBACK, free_port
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
    assert "set ca_file" not in referee.log


async def signed_server(stage, days):
    """Start a server whose certificate is from an authority made by plain `openssl req -x509`."""
    server = InspIrcd()
    authority, key = make_certificate(stage.folder, name="authority")
    (names := stage.folder / "names").write_text(f"subjectAltName=IP:{LOOPBACK}")
    signing = ["-CA", authority, "-CAkey", key, "-days", str(days), "-out", server.certificate]
    command = ["openssl", "x509", "-clrext", "-extfile", names, *signing]
    subprocess.run(command, input=server.certificate.read_bytes(), check=True)
    return await stage.start(server), authority


async def test_a_home_made_authority_is_trusted_under_the_defaults_of_python_3_13(stage):
    (stage.folder / "sitecustomize.py").write_text(
        "import ssl\nplain = ssl.create_default_context\n"
        "def strict(*arguments, **named):\n"
        "    context = plain(*arguments, **named)\n"
        "    context.verify_flags |= ssl.VERIFY_X509_STRICT\n"
        "    return context\n"
        "ssl.create_default_context = strict\n"
    )
    server, authority = await signed_server(stage, days=2)
    await stage.serve(server.tls_url, {"PYTHONPATH": str(stage.folder)}, ca_file=authority)


async def test_the_renewal_of_an_expired_certificate_is_waited_for(stage):
    server, authority = await signed_server(stage, days=0)
    referee = await stage.launch(server.tls_url, ca_file=authority)
    assert "expired" in (await referee.logged("irc disconnected", count=2))["reason"]


async def test_an_address_that_drops_packets_is_passed_over(stage, ngircd):
    ports = free_port(), ngircd.port
    hole = stage.enter_context(socket.create_server((LOOPBACK, ports[0]), backlog=0))
    with contextlib.suppress(TimeoutError):
        while True:  # A listener whose queue is full answers nothing.
            stage.enter_context(socket.create_connection(hole.getsockname(), timeout=0.5))
    (stage.folder / "sitecustomize.py").write_text(
        "import socket\nreal = socket.getaddrinfo\n"
        "socket.getaddrinfo = lambda host, port, *more: "
        f"[real({LOOPBACK!r}, each, *more)[0] for each in {ports}]\n"
    )
    referee = await stage.serve(f"irc://localhost:{ports[0]}", {"PYTHONPATH": str(stage.folder)})
    assert "irc disconnected" not in referee.log


async def test_a_nick_that_the_network_holds_is_no_reason_to_stop(stage):
    server = await stage.start(InspIrcd(more='<badnick nick="referee" reason="Held">'))
    referee = await stage.serve(server.url)
    assert (await referee.logged("irc connected"))["nick"] == "referee_"


async def test_accounts_that_can_never_match_are_warned_of(stage, ngircd):
    warning, mask = "the irc server gives no accounts", f"*!*@{LOOPBACK}"
    referee = await stage.serve(ngircd.url, operators=["olga", mask])
    assert (await referee.logged(warning))["never_match"] == ["olga"]

    referee.config.write_text(referee.config.read_text().replace("olga", "oleg"))
    olga = await stage.player(ngircd, "olga")
    olga.say("!reload")
    assert (await referee.logged(warning, count=2))["never_match"] == ["oleg"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"require_accounts": True}, "does not offer account-tag"),
        ({"nick": "r" * 31}, "refuses the nick"),
    ],
)
async def test_what_the_server_cannot_do_is_an_error(stage, ngircd, keys, cause):
    referee = await stage.launch(ngircd.url, **keys)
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
