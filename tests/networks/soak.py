"""Plays both games over real ngIRCd and Synapse while killing and freezing things at random."""

import argparse
import asyncio
import contextlib
import secrets
import signal
import tempfile
import time
from pathlib import Path
from random import Random

from referee.core.storage.store import Store
from referee.core.values.messages import Address
from referee.loading.plugins import Plugins
from tests.harness import command
from tests.harness.irc import Client, NgIrcd, irc_config
from tests.harness.matrix import MatrixReferee, Player, Synapse, open_table
from tests.harness.processes import frozen
from tests.networks.records import Records
from tests.networks.tables import CLOCK, LONGEST_WAIT, IrcTable, MatrixTable, eventually

GAMES = ("sccg", "smite2")


async def soak(folder, *, kills, restarts, freezes, seed, report=print):
    """Returns the tables, checked. The seed fixes the schedule, but not the deals or the races."""
    rng = Random(seed)
    async with contextlib.AsyncExitStack() as stack:
        ircd = await stack.enter_async_context(NgIrcd())
        synapse = Synapse(folder / "synapse")
        stack.callback(synapse.kill)
        await synapse.start()

        channels = irc_config(ircd.url, channels=[f"#{game}" for game in GAMES])
        referee = MatrixReferee(folder, await synapse.register("referee"), tables=channels)
        records = Records(referee.data)
        stack.callback(records.store.close)
        stack.callback(lambda: (folder / "referee.log").write_text(referee.log))
        stack.push_async_callback(referee.kill)
        await referee.connect()

        tables = []
        for game in GAMES:
            rulebook = Plugins.installed().games()[game]
            on_irc = await _seat_on_irc(stack, ircd, game)
            on_matrix = await _seat_on_matrix(stack, synapse, referee, encrypted=game == "smite2")
            tables.append(IrcTable(rulebook, *on_irc, records, Random(rng.random())))
            tables.append(MatrixTable(rulebook, *on_matrix, records, Random(rng.random())))

        async with asyncio.TaskGroup() as playing:
            for table in tables:
                playing.create_task(table.play())
            restart_at = rng.sample(range(kills), min(restarts, kills))
            freeze_at = sorted(rng.sample(range(kills), min(freezes, kills)))
            for number in range(kills):
                if number in freeze_at:
                    is_servers_turn = freeze_at.index(number) % 2 == 0
                    await _freeze(referee, [ircd, synapse] if is_servers_turn else [referee], rng)
                if number in restart_at:
                    await _restart_servers(ircd, synapse)
                if number % 5 == 0:
                    await _reload_and_back_up(referee, number)
                await _kill_at_random(referee, rng)
                if (number + 1) % 20 == 0:
                    report(f"{number + 1} kills, {sum(table.moves for table in tables)} moves")
            await eventually(lambda: all(table.moves for table in tables), "play at every table")
            for table in tables:
                table.closing = True

        await eventually(lambda: not records.store.outgoing(), "the outbox to empty")
        for table in tables:
            await table.check()
        await _restore(referee, tables)
        faults = [entry for entry in referee.events if entry.get("level") == "error"]
        assert not faults and "Traceback" not in referee.log, f"The referee logged {faults[:3]}"
        return tables


async def _seat_on_irc(stack, ircd, game):
    players = [Client(ircd.port, f"{name}{len(game)}", room=f"#{game}") for name in ("amy", "ben")]
    for player in players:
        await stack.enter_async_context(player)
        await player.join()
    return Address("irc.test", f"#{game}"), players


async def _seat_on_matrix(stack, synapse, referee, *, encrypted):
    players = [Player(await synapse.register(name), referee.id) for name in ("alice", "bob")]
    for player in players:
        await stack.enter_async_context(player)
    return Address("matrix.home", await open_table(referee, *players, encrypted=encrypted)), players


async def _kill_at_random(referee, rng):
    """Mostly in the thick of catching up or playing, and sometimes while it is starting."""
    if rng.random() < 0.85:
        await referee.logged("connected", timeout=LONGEST_WAIT)
    await asyncio.sleep(rng.uniform(0, 1.5))
    assert referee.running, f"The referee stopped by itself:\n{referee.log[-3000:]}"
    await referee.kill()
    await referee.start()


async def _command(*arguments):
    await asyncio.to_thread(command.referee, *arguments)


async def _reload_and_back_up(referee, number):
    await referee.logged("connected", timeout=LONGEST_WAIT)
    limit = f"matches_per_room = {100 + number}\n"
    referee.config.write_text(referee.config.read_text().partition("matches_per_room")[0] + limit)
    referee.signal(signal.SIGHUP)
    await referee.logged("reloaded", changed=["limits"])
    await _command("backup", referee.folder / "backup.db", "--data", referee.data)


async def _restore(referee, tables):
    """Back to the latest backup. Every table is told, and nothing typed since is played again."""
    await referee.kill()
    await _command("restore", referee.folder / "backup.db", "--data", referee.data)

    def logs():
        with contextlib.closing(Store(referee.data, read_only=True)) as store:
            return store.db.execute("SELECT * FROM log").fetchall()

    before = logs()
    await referee.connect()
    for table in tables:
        player, room = table.players[0], table.room.target
        is_irc = isinstance(table, IrcTable)
        await (player.hear("restored") if is_irc else player.hears(room, "restored"))
    assert logs() == before


async def _freeze(referee, processes, rng):
    """In the thick of play, and for longer than a clock lasts."""
    await referee.logged("connected", timeout=LONGEST_WAIT)
    await asyncio.sleep(rng.uniform(0.5, 1.5))
    with frozen(*(process.pid for process in processes)):
        await asyncio.sleep(CLOCK + 2)
    await asyncio.sleep(rng.uniform(0, 3))


async def _restart_servers(ircd, synapse):
    await ircd.kill()
    synapse.kill()
    await ircd.start()
    await synapse.start()


def main():
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="of the referee (default 200)")
    parser.add_argument("--restarts", type=int, default=4, help="of both servers (default 4)")
    parser.add_argument(
        "--freezes", type=int, default=8, help="of the servers and the referee in turn (default 8)"
    )
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave data and logs")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} already exists")

    print(f"Seed {options.seed}", flush=True)
    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="referee-soak-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        run = soak(
            folder,
            kills=options.kills,
            restarts=options.restarts,
            freezes=options.freezes,
            seed=options.seed,
        )
        tables = asyncio.run(run)
    for table in tables:
        again = f", {table.retyped} lines typed again" if isinstance(table, IrcTable) else ""
        print(f"{table}: {len(table.twins)} matches, {table.moves} moves{again}")
    print(
        f"Nothing was lost or repeated in {options.kills} kills ({time.monotonic() - began:.0f} s)."
    )


if __name__ == "__main__":
    main()
