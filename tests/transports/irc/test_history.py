"""Only what is said while the referee listens is played, whatever is replayed to it."""

import asyncio
import signal

import pytest

from tests.harness.irc import Atheme, InspIrcd, Znc
from tests.harness.processes import LOOPBACK, free_port
from tests.transports.irc.stage import restart

NO_BATCH = ["ircv3_batch"]
NO_TAGS = ["ircv3_batch", "ircv3_servertime"]
SERVERS = {
    "batch": {},
    "stamps": {"without": NO_BATCH},
    "notice": {"without": NO_TAGS},
    "unmarked": {"without": NO_TAGS, "more": '<chanhistory prefixmsg="no">'},
}


async def with_history(stage, kind):
    server = await stage.start(InspIrcd(**SERVERS[kind]))
    alice = await stage.player(server, "alice")
    await alice.do("MODE #cards +H 20:1h")
    return server, alice


async def behind_znc(stage, server, alice, env=None, **keys):
    znc = await stage.start(Znc(server))
    await alice.expect("JOIN", nick="referee")
    env = {"ZNC": znc.PASSWORD} | (env or {})
    return await stage.serve(znc.url, env, server_password_env="ZNC", **keys)


async def everything_heard(alice):
    await alice.ask("")
    return [line for line in alice.heard() if line != "pong"]


@pytest.mark.parametrize("kind", SERVERS)
async def test_a_channels_history_is_not_played_on_any_join(stage, kind):
    server, alice = await with_history(stage, kind)
    await alice.do("PRIVMSG #cards :!new sccg")
    referee = await stage.serve(server.url)
    assert await everything_heard(alice) == []
    games = await alice.ask("!games")

    await referee.stop()
    await restart(referee)
    await alice.do("KICK #cards referee")
    await referee.logged("irc joined", count=2)

    assert await everything_heard(alice) == games


@pytest.mark.parametrize("kind", SERVERS)
async def test_a_line_typed_the_moment_the_referee_joins_is_heard(stage, kind):
    server, alice = await with_history(stage, kind)
    await alice.do("PRIVMSG #cards :!games")
    referee = await stage.launch(server.url)
    await alice.expect("JOIN", nick="referee")
    referee.signal(signal.SIGSTOP)
    await alice.do("PRIVMSG #cards :!ping")
    referee.signal(signal.SIGCONT)
    assert await alice.hear() == "pong"


@pytest.mark.parametrize("kind", ["batch", "notice"])
async def test_a_bouncers_playback_is_not_played(stage, kind):
    server, alice = await with_history(stage, kind)
    referee = await behind_znc(stage, server, alice)
    said = await alice.ask("!games") + await alice.ask("!games", to="referee")
    await referee.stop()
    alice.say("!new sccg")
    await alice.do("PRIVMSG referee :!help")

    await restart(referee)
    assert await everything_heard(alice) == said

    # Now the server's own history passes through the bouncer, in no batch.
    await alice.do("KICK #cards referee")
    await referee.logged("irc joined", count=2)
    assert await everything_heard(alice) == said


async def test_a_channel_that_the_bouncer_is_in_is_entered_after_logging_in(stage):
    server, alice = await with_history(stage, "batch")
    atheme = await stage.start(Atheme(server))
    await atheme.register("umpire", "horse-battery")
    await alice.do("PRIVMSG #cards :!games")
    keys = {"account": "umpire", "password_env": "SECRET"}
    await behind_znc(stage, server, alice, {"SECRET": "horse-battery"}, **keys)
    assert await everything_heard(alice) == []


class Inserter:
    """A proxy before a real server, which adds lines that other servers would send.

    They go just before the end of the first WHO, or just after it.
    """

    def __init__(self, server, before, after):
        self._server, self._before, self._after = server, before, after
        self._port = free_port()
        self.url = f"irc://{LOOPBACK}:{self._port}"

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, LOOPBACK, self._port)
        return self

    async def __aexit__(self, *_):
        self._listener.close()

    async def _serve(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._server.port)
        passing = self._pass(reader, far_writer), self._pass(far_reader, writer)
        await asyncio.gather(*passing, return_exceptions=True)

    async def _pass(self, reader, writer):
        try:
            async for line in reader:
                is_marker = b" 315 " in line
                for each in [*self._before, line, *self._after] if is_marker else [line]:
                    writer.write(each if each is line else f"{each}\r\n".encode())
        finally:
            writer.close()


ALICE = ":alice!alice@127.0.0.1"
LONG_AGO = "@time=2001-01-01T00:00:00.000Z"
LATER = "@time=2999-01-01T00:00:00.000Z"


async def answers_to(stage, server, before=(), after=()):
    alice = await stage.player(server, "alice")
    inserter = await stage.start(Inserter(server, before, after))
    await stage.serve(inserter.url)
    await alice.ask("")
    await alice.ask("", to="referee")
    return alice, await everything_heard(alice)


async def test_stamps_count_only_while_a_replay_may_be_going_on(stage, inspircd):
    alice, answers = await answers_to(
        stage,
        inspircd,
        before=[
            f"{LONG_AGO} {ALICE} PRIVMSG #cards :!help",
            f"{LONG_AGO} {ALICE} PRIVMSG referee :!help",
            f"{LATER} {ALICE} PRIVMSG #cards :!games",
        ],
        after=[f"{LONG_AGO} {ALICE} PRIVMSG #cards :!matches"],
    )
    assert answers == await alice.ask("!games") + await alice.ask("!matches")


async def test_a_replay_that_a_bouncer_has_stamped_anew_is_not_played(stage, inspircd):
    lines = [
        ":insp.test NOTICE #cards :Replaying up to 20 lines of pre-join history",
        f"{LATER} {ALICE} PRIVMSG #cards :!games",
    ]
    _, answers = await answers_to(stage, inspircd, before=lines)
    assert answers == []


async def test_a_server_without_history_loses_no_line_while_we_join(stage, ngircd):
    line = ":alice!~alice@127.0.0.1 PRIVMSG #cards :!games"
    alice, answers = await answers_to(stage, ngircd, before=[line])
    assert answers == await alice.ask("!games")


async def test_nothing_in_a_history_batch_counts_and_other_batches_are_live(stage, inspircd):
    lines = [
        ":insp.test BATCH +old chathistory #cards",
        "@batch=old :insp.test BATCH +inner netjoin a.test b.test",
        f"@batch=inner {ALICE} PRIVMSG #cards :!help",
        "@batch=old :insp.test BATCH -inner",
        f"{LATER};batch=old {ALICE} PRIVMSG referee :!help",
        "@batch=old :referee!referee@127.0.0.1 PART #cards",
        "@batch=old :referee!referee@127.0.0.1 NICK umpire",
        ":insp.test BATCH :-old",
        ":insp.test BATCH +old netjoin a.test b.test",
        f"@batch=old {ALICE} PRIVMSG #cards :!games",
        ":insp.test BATCH -old",
    ]
    alice, answers = await answers_to(stage, inspircd, after=lines)
    assert answers == await alice.ask("!games")
