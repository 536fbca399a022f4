"""Nobody loses to lag, a crowd, or a line that the server dropped."""

import asyncio
import re

import pytest

from tests.harness.processes import LOOPBACK, free_port, frozen, hurried
from tests.transports.irc.stage import ALICES_CARD, begin_duel

NO_ANSWER = "the network does not answer, so its clocks are stopped"


async def alice_to_move(alice, bob, clock="5s"):
    for player, line in [(alice, f"!new sccg field=1 reserves=0 clock={clock}"), (bob, "!join")]:
        await player.ask(line)
    alice.say("!start")
    await bob.hear("begins")
    bob.say("pick Knuckles")
    await alice.hear("bob fields")


def timed_out(client):
    return re.findall(r"(\w+) is out of time", "\n".join(client.heard()))


async def test_a_move_typed_while_the_server_hangs_is_played(stage, ngircd):
    referee = await stage.serve(
        ngircd.url, hurried(stage.folder, "referee.app.service", "_OVERDUE", 4)
    )
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await alice_to_move(alice, bob)
    with frozen(ngircd.pid):
        await referee.logged(NO_ANSWER)  # 3 s of silence and 4 of waiting: past her deadline.
        alice.say("pick Sonic")
    await alice.hear("alice fields Sonic")
    assert timed_out(alice) == []
    await alice.hear("alice is out of time")


async def test_a_player_who_waited_for_a_hung_server_gets_that_time_back(stage, ngircd):
    referee = await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await alice_to_move(alice, bob)
    with frozen(ngircd.pid):
        await asyncio.sleep(7)
    await referee.logged("the network was slow")
    assert re.search(r"alice to pick.* \d+s left", "".join(await alice.ask("!turn")))
    assert timed_out(alice) == []


async def test_so_does_one_whose_referee_was_frozen(stage, ngircd):
    referee = await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await alice_to_move(alice, bob)
    await alice.ask("")
    with frozen(referee.pid):
        await asyncio.sleep(7)
    await referee.logged("the process was frozen")
    assert re.search(r"alice to pick.* [2-9]s left", "".join(await alice.ask("!turn")))
    assert timed_out(alice) == []


async def test_a_jump_of_the_wall_clock_costs_nothing(stage, ngircd):
    jumped = stage.folder / "jumped"
    (stage.folder / "sitecustomize.py").write_text(
        "import os, time\nreal = time.time\n"
        f"time.time = lambda: real() + 86400 * os.path.exists({str(jumped)!r})\n"
    )
    await stage.serve(ngircd.url, {"PYTHONPATH": str(stage.folder)})
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await alice_to_move(alice, bob, clock="1h")
    jumped.touch()
    assert re.search(r"(1h|59m \d+s) left", "".join(await alice.ask("!turn")))


async def test_a_clock_waits_while_the_referee_may_not_speak(stage, ngircd):
    alice = await stage.player(ngircd, "alice")
    referee = await stage.serve(ngircd.url)
    await alice.ask("!new sccg clock=5s")
    await alice.ask("!bot easy")
    await alice.do("MODE #cards +m")
    alice.say("!start")
    await referee.logged("irc message refused", tries=3)  # After pauses of 2 and 4 s.
    await alice.do("MODE #cards +v referee")
    await alice.hear("begins")
    assert not any(entry["event"] == "timeout" for entry in referee.events)
    await alice.hear("alice is out of time")


async def test_a_clock_runs_for_a_player_who_is_not_there_to_take_their_hand(stage, ngircd):
    await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    for player, line in [(alice, "!new smite2 first=creator clock=5s"), (bob, "!join")]:
        await player.ask(line)
    alice.say("!start")
    await alice.ask("deck random")
    await alice.quit()
    bob.say("deck random")
    await bob.hear("alice: I cannot reach you in private")
    await bob.hear("alice is out of time")


async def test_every_move_is_played_ahead_of_a_crowds_requests(stage, ngircd):
    await stage.serve(ngircd.url, line_interval=0.2)
    alice, bob, carol = await stage.players(ngircd, "alice", "bob", "carol")
    await begin_duel(alice, bob)
    words = [f"!help {name}" for name in ("sccg", "smite2", "all", "undo", "draw", "kick", "play")]
    await carol.do(
        "\r\n".join(
            f"PRIVMSG #cards :{line}" for line in words + [f"referee: q{n}" for n in range(60)]
        )
    )
    await alice.hear("behind with my replies")
    for player, other in [(alice, "bob"), (bob, "alice")] * 3:
        player.say("end")
        await (bob if other == "bob" else alice).hear(f"{other} has \\d to spend")
    assert not any('"q30"' in line for line in alice.heard())


async def test_a_backlog_of_replies_shares_lines_and_keeps_its_order(stage, ngircd):
    await stage.serve(ngircd.url, line_interval=0.3)
    alice = await stage.player(ngircd, "alice")
    alice.send("\r\n".join(["PRIVMSG #cards :!new sccg", "PRIVMSG #cards :!cancel"] * 8))
    await alice.hear("match 8 is cancelled")
    replies = [reply for line in alice.heard() for reply in line.split(" || ")]
    assert [re.search(r"match (\d)", reply)[1] for reply in replies] == list("1122334455667788")
    assert len(alice.heard()) <= 8


class Limits:
    """A proxy before a real server, which refuses some lines in the words of Libera's.

    `refuse(target)` gives the refusal, if any. It also counts the lines that it has not confirmed.
    """

    def __init__(self, server, refuse):
        self._server, self._refuse, self._port = server, refuse, free_port()
        self.url = f"irc://{LOOPBACK}:{self._port}"
        self.unconfirmed = self.most_unconfirmed = 0

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, LOOPBACK, self._port)
        return self

    async def __aexit__(self, *_):
        self._listener.close()

    async def _serve(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._server.port)

        async def up():
            async for line in reader:
                verb, target, *_ = line.decode().split()
                self.unconfirmed += verb == "PRIVMSG"
                self.most_unconfirmed = max(self.most_unconfirmed, self.unconfirmed)
                if verb == "PRIVMSG" and (refusal := self._refuse(target)):
                    writer.write(f":ng.test {refusal}\r\n".encode())
                else:
                    far_writer.write(line)
            far_writer.close()

        async def down():
            async for line in far_reader:
                self.unconfirmed *= b" PONG " not in line
                writer.write(line)

        await asyncio.gather(up(), down(), return_exceptions=True)


async def test_only_a_few_lines_are_ever_unconfirmed(stage, ngircd):
    limits = await stage.start(Limits(ngircd, lambda target: None))
    await stage.serve(limits.url)
    alice = await stage.player(ngircd, "alice")
    assert len(await alice.ask("!help all", to="referee")) > 12
    assert limits.most_unconfirmed == 6


@pytest.mark.parametrize(
    "refusal",
    [
        "NOTICE referee :*** Message to #cards throttled due to flooding",
        "415 referee #cards :Cannot send message to channel (+R)",
    ],
    ids=["throttled", "registered only"],
)
async def test_a_line_that_the_server_dropped_is_sent_again(stage, ngircd, refusal):
    refusals = [refusal]
    limits = await stage.start(Limits(ngircd, lambda target: refusals and refusals.pop()))
    referee = await stage.serve(limits.url)
    alice = await stage.player(ngircd, "alice")
    alice.say("!new sccg")
    await alice.hear("alice opens")
    assert ("voice" in referee.log) == ("throttled" in refusal)


async def test_a_hand_waits_out_the_limit_on_new_targets_and_so_does_the_clock(stage, ngircd):
    def refuse(target):
        return is_limited and target == "alice" and "707 referee alice :Targets changing too fast"

    is_limited = True
    limits = await stage.start(Limits(ngircd, refuse))
    referee = await stage.serve(limits.url, stage.hurried("sender", "_NEW_TARGET_PAUSE", 1))
    alice, bob = await stage.players(ngircd, "alice", "bob")
    for player, line in [(alice, "!new smite2 first=creator clock=5s"), (bob, "!join")]:
        await player.ask(line)
    alice.say("!start")
    await alice.ask(f"deck 40 {ALICES_CARD}")
    bob.say("deck random")
    await alice.hear("alice: the server is holding up my private message")
    await referee.logged("irc message delayed", count=8)
    is_limited = False
    await alice.hear(ALICES_CARD, where="alice")
    assert timed_out(alice) == []
    assert not any("cannot reach" in line for line in alice.heard())
