"""The referee's login without SASL or without a password, and what it asks of the server."""

import re

import pytest

from tests.harness.command import ROOT
from tests.harness.irc import Atheme, Client, InspIrcd, make_certificate

PASSWORD = "correct-horse-battery"
SECRET = {"SECRET": PASSWORD}
ALIAS = (
    '<module name="alias">'
    '<alias text="NICKSERV" replace="PRIVMSG NickServ :$2-" requires="NickServ">'
)
"""The command that most networks have for reaching NickServ."""


async def network(stage, **options):
    """Start a server and its services, with alice in a channel that needs a login."""
    server = await stage.start(InspIrcd(**options))
    atheme = await stage.start(Atheme(server))
    alice = await stage.player(server, "alice")
    await alice.do("MODE #cards +R")
    return server, atheme, alice


async def assert_logged_in(referee, alice, account):
    alice.send("WHOIS referee")
    assert (await alice.expect("330")).parameters[2] == account
    assert "irc join refused" not in referee.log
    assert PASSWORD not in referee.log


async def assert_keeps_trying(referee, cause):
    # A first attempt can hang until its time is up, if it begins just as services go.
    assert cause in (await referee.logged("irc disconnected", count=2, timeout=180))["reason"]
    assert "irc connected" not in referee.log
    assert "horse" not in referee.log


async def assert_stops(referee, cause):
    assert await referee.wait() == 1
    assert cause in referee.log
    assert "irc connected" not in referee.log
    assert "horse" not in referee.log


@pytest.mark.parametrize(("account", "more"), [("referee", ""), ("umpire", ""), ("umpire", ALIAS)])
async def test_without_sasl_it_identifies_before_it_joins(stage, account, more):
    server, atheme, alice = await network(stage, without=["sasl"], more=more)
    await atheme.register(account, PASSWORD)
    referee = await stage.serve(server.url, SECRET, password_env="SECRET", account=account)
    await assert_logged_in(referee, alice, account)


async def test_a_password_that_nickserv_refuses_is_an_error(stage):
    server, atheme, _ = await network(stage, without=["sasl"])
    await atheme.register("referee", "another-horse")
    referee = await stage.launch(server.url, SECRET, password_env="SECRET")
    await assert_stops(referee, "NickServ refused; check the password in SECRET")


async def test_an_account_that_nickserv_does_not_know_is_tried_again(stage):
    server, _, _ = await network(stage, without=["sasl"])
    env = SECRET | stage.hurried("nickserv", "_PATIENCE", 1)
    referee = await stage.launch(server.url, env, password_env="SECRET")
    await assert_keeps_trying(referee, "see that the account is registered")


@pytest.mark.parametrize("without", [[], ["sasl"]], ids=["sasl", "nickserv"])
async def test_services_that_are_away_at_the_start_are_waited_for(stage, without):
    server, atheme, alice = await network(stage, without=without)
    await atheme.register("referee", PASSWORD)
    await atheme.stop()
    referee = await stage.launch(server.url, SECRET, password_env="SECRET")
    await assert_keeps_trying(referee, "no NickServ")
    await atheme.start()
    await referee.logged("irc joined")
    await assert_logged_in(referee, alice, "referee")


async def test_sasl_that_fails_before_the_password_is_asked_for_is_no_rejection(stage):
    server = await stage.start(InspIrcd())
    atheme = Atheme(server)
    # The server goes on offering PLAIN, as it cannot list what services do not announce.
    atheme.config.write_text(re.sub(".*saslserv/(plain|external).*", "", atheme.config.read_text()))
    await stage.start(atheme)
    await atheme.register("referee", PASSWORD)
    alice = await stage.player(server, "alice")
    referee = await stage.serve(server.url, SECRET, password_env="SECRET")
    await assert_logged_in(referee, alice, "referee")


async def test_someone_who_only_has_the_nick_nickserv_gets_no_password(stage):
    server = await stage.start(InspIrcd(more=ALIAS))
    impostor = await stage.start(Client(server.port, "NickServ"))
    referee = await stage.launch(server.url, SECRET, password_env="SECRET")
    await assert_keeps_trying(referee, "no NickServ that is a service")
    await impostor.do("PONG :nothing")
    assert impostor.heard() == []


async def test_on_oftc_the_password_goes_before_the_account(stage):
    server = await stage.start(InspIrcd(more=ALIAS, network="OFTC"))
    nickserv = await stage.start(Client(server.port, "NickServ"))
    await nickserv.do("OPER admin admin")
    await stage.launch(server.url, SECRET, password_env="SECRET", account="umpire")
    assert await nickserv.hear() == f"IDENTIFY {PASSWORD} umpire"


@pytest.mark.parametrize("without", [[], ["sasl"]], ids=["external", "nickserv"])
async def test_a_certificate_logs_in(stage, without):
    server, atheme, alice = await network(stage, without=without)
    certificate, key = make_certificate(stage.folder)
    await atheme.register("umpire", PASSWORD, certificate)
    keys = {"ca_file": server.certificate, "cert_file": "cert.pem", "account": "umpire"}
    if without:
        certificate.write_text(certificate.read_text() + key.read_text())
    else:
        keys["key_file"] = "key.pem"
    referee = await stage.serve(server.tls_url, **keys)
    await assert_logged_in(referee, alice, "umpire")


async def test_the_key_is_read_from_where_the_systemd_unit_puts_it(stage):
    server, atheme, alice = await network(stage)
    certificate, key = make_certificate(stage.folder)
    await atheme.register("referee", PASSWORD, certificate)
    unit = (ROOT / "config" / "referee.service").read_text()
    (name,) = re.findall(r"(?m)^LoadCredential=(.+):/etc/referee/\1$", unit)
    (credentials := stage.folder / "credentials").mkdir()
    key.rename(credentials / name)
    keys = {"ca_file": server.certificate, "cert_file": "cert.pem", "key_file": "referee.key"}
    referee = await stage.serve(server.tls_url, {"CREDENTIALS_DIRECTORY": str(credentials)}, **keys)
    await assert_logged_in(referee, alice, "referee")


async def test_an_unknown_certificate_is_an_error_unless_there_is_a_password_too(stage):
    server, atheme, alice = await network(stage)
    make_certificate(stage.folder)
    await atheme.register("referee", PASSWORD)
    keys = {"ca_file": server.certificate, "cert_file": "cert.pem", "key_file": "key.pem"}
    referee = await stage.launch(server.tls_url, **keys)
    await assert_stops(referee, "SASL login as referee failed: add cert.pem to the account")

    referee = await stage.serve(server.tls_url, SECRET, password_env="SECRET", **keys)
    await assert_logged_in(referee, alice, "referee")


async def test_it_logs_in_again_if_it_is_logged_out(stage, inspircd, atheme):
    await atheme.register("umpire", PASSWORD)
    referee = await stage.serve(inspircd.url, SECRET, password_env="SECRET", account="umpire")
    owner = await stage.start(Client(inspircd.port, "owner", sasl=("umpire", PASSWORD)))
    owner.say(f"LOGOUT referee {PASSWORD}", to="NickServ")
    assert "logged us out" in (await referee.logged("irc disconnected"))["reason"]
    await referee.logged("irc joined", count=2)


async def test_it_says_that_it_is_a_bot(stage, inspircd):
    await stage.serve(inspircd.url)
    alice = await stage.player(inspircd, "alice")
    alice.send("WHOIS referee")
    assert (await alice.expect("335", "318")).command == "335"


async def test_a_capability_that_comes_later_is_asked_for(stage, inspircd, atheme):
    olga, alice = await stage.players(inspircd, "olga", "alice")
    await olga.register(PASSWORD)
    await olga.do("OPER admin admin")
    olga.send("UNLOADMODULE ircv3_accounttag")
    await olga.expect("973")
    await stage.serve(inspircd.url, operators=["olga"])
    await alice.ask("!new sccg")
    assert "cancelled" not in " ".join(await olga.ask("!cancel 1"))

    await olga.do("LOADMODULE ircv3_accounttag")

    assert "cancelled" in " ".join(await olga.ask("!cancel 1"))


async def test_it_does_not_go_on_without_a_capability_that_it_requires(stage, inspircd):
    referee = await stage.serve(inspircd.url, require_accounts=True)
    olga = await stage.player(inspircd, "olga")
    await olga.do("OPER admin admin")
    olga.send("UNLOADMODULE ircv3_accounttag")
    assert "account-tag" in (await referee.logged("irc disconnected"))["reason"]
