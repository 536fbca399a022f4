"""What the referee makes of the bytes that reach it."""

import asyncio
from contextlib import AsyncExitStack, closing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from referee.app.link import NetworkLink
from referee.app.service import Service
from referee.core.match.settings import Limits, Settings
from referee.core.referee import Host, Referee
from referee.core.storage.store import Store
from referee.core.values.text import split
from referee.loading.plugins import Plugins
from referee.transports.irc.irc_plugin import IrcNetwork
from tests.harness.irc import Client, NgIrcd


async def test_only_messages_meant_for_the_referee_are_answered(stage, ngircd):
    await stage.serve(ngircd.url)
    alice = await stage.player(ngircd, "alice")
    for line in (
        b"NOTICE #cards :!games",
        b"NOTICE referee :!games",
        b"PRIVMSG referee :\x01VERSION\x01",
        b"PRIVMSG referee :\x01ACTION never closes this",
        b"PRIVMSG #cards :referee games are fun",
        b"PRIVMSG #cards :refereeing: games",
        b"PRIVMSG #cards :caf\xe9",
    ):
        alice.send(line)
    games = await alice.ask("!games")
    assert alice.heard() == ["pong", *games, "pong"]
    for form in ("\x02referee\x02: games", "@Referee games", "referee games"):
        assert await alice.ask(form) == games

    alice.send(b"PRIVMSG referee :caf\xe9")
    await alice.hear("café")


class Wiretap:
    """A transport in this process, in a real server's channel, with an SCCG match under way."""

    async def open(self, stack, folder):
        server = await stack.enter_async_context(NgIrcd())
        self.alice = await stack.enter_async_context(Client(server.port, "alice"))
        await self.alice.join()
        plugins, unlimited = Plugins.installed(), Settings(limits=Limits(commands_per_minute=0))
        self.store = Store(folder)
        referee = Referee(self.store, plugins.games(), plugins.commands(), unlimited, Host())
        stack.enter_context(closing(referee))
        link = NetworkLink(Service(referee, plugins), "irc.test", folder, pytest.fail)
        network = IrcNetwork(url=server.url, channels=["#cards"], line_interval=0)
        self.transport = network.transport(link, folder)
        serving = asyncio.create_task(self.transport.run())
        stack.push_async_callback(asyncio.wait, [serving])
        stack.callback(serving.cancel)
        await self.alice.expect("JOIN", nick="referee")
        for line in ("!new sccg clock=off", "!bot", "!start"):
            await self.alice.ask(line)
        self.match = self.store.match(1)
        assert self.match.stage == "playing"

    async def feed(self, data):
        """Hand the reader these bytes as though the server had sent them, and check all is well."""
        self.transport.session.wire._connection.process_data(data + b"\r\n")
        await self.alice.ask("")
        assert self.store.match(1) == self.match


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    wiretap, stack = Wiretap(), AsyncExitStack()
    with asyncio.Runner() as runner:
        try:
            runner.run(wiretap.open(stack, tmp_path_factory.mktemp("data")))
            yield lambda data: runner.run(wiretap.feed(data))
        finally:
            runner.run(stack.aclose())


_VERBS = {"pick"} | {
    name.split()[0]
    for each in Plugins.installed().commands()
    for name in (each.name, *each.aliases)
}
_junk = (st.binary(max_size=400) | st.text().map(str.encode)).filter(
    lambda text: _VERBS.isdisjoint(split(text.decode("latin-1")))
)


@settings(max_examples=200)
@given(st.sampled_from([b"#cards", b"referee"]), _junk)
@example(b"#cards", b"pick \xff\xfe\x00")
@example(b"referee", b"\x01")
def test_any_bytes_from_a_player_are_read_and_change_nothing(feed, target, text):
    with capture_logs() as logs:
        feed(b":alice!~alice@127.0.0.1 PRIVMSG %s :%s" % (target, text.replace(b"\n", b"")))
    assert [entry for entry in logs if entry["log_level"] == "error"] == []


_COMMANDS = (
    "PRIVMSG NOTICE JOIN PART KICK QUIT NICK ACCOUNT CHGHOST INVITE PONG BATCH CAP "
    "311 315 318 330 352 354 404"
)
_word = st.sampled_from([b"#cards", b"mallory", b"*", b":", b""]) | st.binary(max_size=8)
_garbled = st.builds(
    lambda source, command, words: b" ".join([source, command, *words]).lstrip(),
    st.sampled_from([b"", b":ng.test", b":mallory!m@host", b"@account=;x :mallory!m@host"]),
    st.sampled_from(_COMMANDS.encode().split()),
    st.lists(_word, max_size=7),
)


@settings(max_examples=300)
@given(st.binary(max_size=600) | _garbled)
def test_any_bytes_from_the_server_leave_the_session_and_the_match_as_they_were(feed, data):
    with capture_logs():
        feed(data)
