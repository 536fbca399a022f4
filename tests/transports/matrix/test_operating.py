"""What an operator does that is particular to Matrix."""

import shutil
import signal

import pytest

from tests.harness import command
from tests.harness.matrix import open_table
from tests.harness.processes import hurried


@pytest.mark.parametrize("way", ["restore", "copy"])
async def test_the_gap_is_skipped_and_the_room_is_told_once(
    referee, encrypted_room, alice, bob, tmp_path, way
):
    room, backup = encrypted_room, tmp_path / "backup.db"
    for line in command.SHORT_MATCH.splitlines()[:-1]:
        name, text = line.split(": ")
        await (alice if name == "alice" else bob).ask(room, text)
    command.referee("backup", backup, "--data", referee.data)
    await alice.ask(room, "Sonic attack Knuckles", "HP 36/40")
    await bob.ask(room, "!new smite2", "opens")
    chat = await bob.direct_room()
    await bob.hears(chat)
    await referee.kill()
    if way == "restore":
        command.referee("restore", backup, "--data", referee.data)
    else:
        shutil.rmtree(referee.data)
        referee.data.mkdir()
        shutil.copy(backup, referee.data / "referee.db")
    await referee.connect()
    await alice.hears(room, "(?s)restored from a backup.*alice has 3 moves left")
    await referee.crash_and_return()

    assert "smite" not in (await alice.ask(room, "!matches", "match 1")).body.lower()
    await alice.ask(room, "Sonic attack Knuckles", "HP 36/40")
    await bob.ask(chat, "turn", "alice has 2 moves left")  # It is still known to be private.
    said = "\n".join(alice.lines(room))
    assert (said.count("restored"), said.count("opens Smite 2")) == (1, 1)


async def test_a_forgotten_player_is_in_no_file(referee, encrypted_room, alice, bob):
    await alice.ask(encrypted_room, "!new smite2")
    await bob.ask(encrypted_room, "!join")
    await bob.hears(await bob.direct_room())
    await referee.stop()
    assert bob.id in command.referee("forget", bob.id, "--data", referee.data).stdout
    files = [file for file in referee.data.rglob("*") if file.is_file()]
    assert not [file for file in files if bob.id.encode() in file.read_bytes()]
    await referee.connect()
    await alice.ask(encrypted_room, "!matches", "no open match")


async def test_a_bridge_is_no_operator_though_it_is_listed_as_one(serve, alice, bob):
    referee = await serve(operators=["@*:hs.test"], bridges=[bob.id])
    room = await open_table(referee, alice, bob)
    for line in ("!health", "<alice> !health"):
        await bob.ask(room, line, "Only an operator")
    await alice.ask(room, "!health", "matrix.home connected")
    await alice.ask(room, f"!ban {bob.id}", f"ignoring .*{bob.id}")


async def test_a_configured_room_that_it_is_not_in_is_warned_of_once(serve, alice, tmp_path):
    warning = "not in a configured room"
    referee = await serve(env=hurried(tmp_path, "referee.app.upkeep", "_ROOMS_EVERY", 0.1))
    room = await open_table(referee, alice)
    mistaken = f"matrix.home/{room}:hs.test"
    with referee.config.open("a") as config:
        config.write(f'[rooms."matrix.home/{room}"]\n[rooms."{mistaken}"]\n')
    referee.signal(signal.SIGHUP)
    assert (await referee.logged(warning, room=mistaken))["is_in"] == [room]

    await alice.account.request("POST", f"rooms/{room}/kick", {"user_id": referee.id})
    await referee.logged(warning, room=f"matrix.home/{room}")
    assert sum(entry["event"] == warning for entry in referee.events) == 2
