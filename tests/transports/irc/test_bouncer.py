"""A bouncer that has lost its server does not pass for that server."""

import pytest

from tests.harness.irc import Cable, InspIrcd, NgIrcd, Znc
from tests.harness.processes import hurried
from tests.transports.irc.test_fairness import NO_ANSWER, alice_to_move, timed_out


async def behind_a_cable(stage, server, **keys):
    alice, bob = await stage.players(server, "alice", "bob")
    cable = await stage.start(Cable(server))
    znc = await stage.start(Znc(cable))
    await alice.expect("JOIN", nick="referee")
    env = {"ZNC": znc.PASSWORD} | hurried(stage.folder, "referee.app.service", "_OVERDUE", 4)
    referee = await stage.serve(znc.url, env, server_password_env="ZNC", **keys)
    return referee, cable, alice, bob


@pytest.mark.parametrize("kind", [NgIrcd, InspIrcd])
async def test_a_move_typed_while_the_bouncers_link_stalls_is_played(stage, kind):
    referee, cable, alice, bob = await behind_a_cable(stage, await stage.start(kind()))
    await alice_to_move(alice, bob)
    cable.stall()
    alice.say("pick Sonic")
    await referee.logged(NO_ANSWER)  # 3 s of silence and 4 of waiting: past her deadline.
    await cable.mend()
    await alice.hear("alice fields Sonic")
    assert timed_out(alice) == []
    await alice.hear("alice is out of time")


async def test_a_clock_waits_while_the_bouncers_link_is_cut(stage, inspircd):
    referee, cable, alice, bob = await behind_a_cable(stage, inspircd)
    await alice_to_move(alice, bob)
    await alice.ask("")
    cable.cut()
    await referee.logged(NO_ANSWER)
    await cable.mend()
    await alice.hear("I am back.*alice")
    alice.say("pick Sonic")
    await alice.hear("alice fields Sonic")
    assert timed_out(alice) == []
    await alice.hear("alice is out of time")


async def test_a_reply_that_only_the_bouncer_took_is_sent_again(stage, inspircd):
    referee, cable, alice, bob = await behind_a_cable(stage, inspircd, keepalive=2)
    await alice_to_move(alice, bob, clock="1h")
    await alice.ask("")
    await referee.stop()
    cable.stall()
    await referee.start()  # It says that it is back, and the bouncer takes that.
    assert "did not answer" in (await referee.logged("irc disconnected"))["reason"]
    cable.cut()
    await cable.mend()
    await alice.expect("JOIN", nick="referee")
    await alice.hear("I am back.*alice")
