"""Neither a line nor a plugin can hold the referee up."""

import asyncio
import os
import socket
from pathlib import Path

import pytest

from tests.harness.hall import Hall
from tests.harness.processes import PATIENCE

ENDLESS = f'plugins = ["{Path(__file__).with_name("endless.py")}"]'
A_SHORT_LIMIT = ("referee.app.time_limit", "SECONDS", 2)


def workers_of(referee):
    tasks = Path(f"/proc/{referee.pid}/task").glob("*/children")
    return [int(pid) for task in tasks for pid in task.read_text().split()]


@pytest.mark.parametrize("text", ["\ufdfa" * 1990, "\ufdfa" * 111, "e\u0301" * 1001])
def test_a_line_is_measured_as_it_will_be_read(text):
    assert Hall().say("alice", f"!card {text}") == "A message can have at most 2000 characters."


def test_a_line_in_another_script_keeps_its_whole_allowance():
    assert "no card" in Hall().say("alice", "!card " + "\ud55c" * 1990)


async def test_a_line_that_grows_past_the_limit_is_refused_on_a_network(site):
    await site.serve()
    (alice,) = await site.people("alice")
    assert "at most 2000" in (await alice.ask("!card " + "\ufdfa" * 130))[0]


@pytest.mark.parametrize("move", ["add 2", "add 3"], ids=["busy", "asleep"])
async def test_a_plugin_that_loops_is_stopped_and_undone(site, move):
    referee = await site.serve(ENDLESS, hurry=A_SHORT_LIMIT)
    alice, bob = await site.people("alice", "bob")
    for client, line in [(alice, "!new endless"), (bob, "!join"), (alice, "!start")]:
        await client.ask(line)
    assert "That took over 2 seconds, so I undid it" in (await alice.ask(move))[0]
    assert "endless.py" in (await referee.logged("internal error"))["exception"]
    assert (await alice.ask("add 1"))[0].startswith("Move 1.")
    await bob.ask("!resign")
    await referee.logged("plugin failed")
    assert "opens" in (await alice.ask("!new endless"))[0]


async def test_sigterm_ends_a_referee_whose_plugin_is_looping(site):
    referee = await site.serve(ENDLESS, hurry=A_SHORT_LIMIT)
    alice, bob = await site.people("alice", "bob")
    for client, line in [(alice, "!new endless"), (bob, "!join"), (alice, "!start")]:
        await client.ask(line)
    alice.say("add 2")
    await referee.wait_for_lines(lambda line: line == "looping", "the loop")
    assert await referee.stop() == 0


@pytest.mark.parametrize("thought", ["loop", "crash"])
async def test_a_worker_that_hangs_or_crashes_costs_one_thought(site, thought):
    referee = await site.serve(ENDLESS, hurry=A_SHORT_LIMIT)
    (alice,) = await site.people("alice")
    await alice.ask(f"!new endless thought={thought}; !bot; !start")
    for move in (2, 4):
        alice.say("add 1")
        await alice.hear(f"Move {move}")
    await referee.logged("a thought was lost")


async def test_workers_start_when_needed_and_go_when_the_referee_is_killed(site):
    referee = await site.serve()
    (alice,) = await site.people("alice")
    await alice.ask("!new sccg; !bot hard")
    assert workers_of(referee) == []
    alice.say("!start")
    await alice.hear("Robo fields")
    (worker,) = map(os.pidfd_open, workers_of(referee))
    gone = asyncio.Event()
    asyncio.get_running_loop().add_reader(worker, gone.set)
    await referee.kill()
    await asyncio.wait_for(gone.wait(), PATIENCE)
    asyncio.get_running_loop().remove_reader(worker)
    os.close(worker)


async def test_a_worker_gives_a_hint_in_private(site):
    await site.serve()
    (alice,) = await site.people("alice")
    await alice.ask("!tutorial sccg")
    alice.say("!hint")
    await alice.hear("Hint: Sonic equip Power Gloves . If you do: Sonic equips", where="alice")


async def test_systemd_is_told_of_the_start_and_then_that_it_is_alive(site):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        address = f"referee-test-{os.getpid()}"
        systemd.bind(f"\0{address}")
        systemd.setblocking(False)
        await site.serve(env={"NOTIFY_SOCKET": f"@{address}", "WATCHDOG_USEC": "300000"})
        async with asyncio.timeout(PATIENCE):
            told = [await asyncio.get_running_loop().sock_recv(systemd, 99) for _ in range(3)]
    assert told == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
