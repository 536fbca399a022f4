"""A backup is sound or is not made, and damage gets one line."""

import shutil
import sqlite3
from contextlib import closing
from itertools import product

import msgspec
import pytest

from referee.core.storage import runs
from referee.core.storage.store import Store
from tests.harness.command import ROOT, SHORT_MATCH, TO_THE_END, referee

PAGE = 4096


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    referee("play", "--data", folder, stdin=SHORT_MATCH + TO_THE_END)
    return folder


@pytest.fixture
def store(played, tmp_path):
    return shutil.copytree(played, tmp_path / "data") / "referee.db"


def test_a_commit_asks_macos_to_empty_the_drives_cache(tmp_path):
    with closing(Store(tmp_path)) as opened:
        assert opened.db.execute("PRAGMA fullfsync").fetchone() == (1,)


def spoil(file, table):
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
        ).fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * PAGE)
        opened.write(b"\xa5" * PAGE)


def change(file, statement, *values):
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(statement, values)


def make_large(file):
    change(file, "INSERT INTO notes VALUES ('x', 'y', ?)", msgspec.msgpack.encode(bytes(5_000_000)))


DAMAGE = {
    "zero bytes": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[: 5 * PAGE]),
    "another kind of file": lambda file: file.write_text("Dear operator,\n" * 99),
    "another program's": lambda file: change(file, "PRAGMA user_version = 0"),
    **{t: lambda file, t=t: spoil(file, t) for t in ("matches", "seen", "log", "clocks_by_due")},
}
INSIDE_A_RECORD = {
    "a match": lambda file: change(file, "UPDATE matches SET record = substr(record, 1, 99)"),
    "cards": lambda file: change(file, "UPDATE card_sets SET cards = replace(cards, '40', '41')"),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_gets_one_line_that_says_what_to_do_and_is_left_alone(store, how):
    DAMAGE[how](store)
    before, config = store.read_bytes(), store.parent.parent / "referee.toml"
    config.write_text('data = "data"\n[irc.a]\nurl = "irc://127.0.0.1:1"\nchannels = ["#a"]\n')
    for command in (["play"], ["serve"], ["replay", 1], ["forget", "alice"]):
        (line,) = referee(*command, "--config", config, status=1).stderr.splitlines()
        assert "is damaged" in line and "referee restore" in line
    assert "is damaged" in referee("check", config, status=1).stdout
    assert store.read_bytes() == before


@pytest.mark.parametrize("table", ["log", "seats", "notes"])
async def test_damage_in_a_store_too_large_to_check_at_once_stops_it_too(site, store, table):
    make_large(store)
    spoil(store, table)
    with pytest.raises(AssertionError, match="Never logged"):
        await site.serve()
        await site.referee.logged("anything more")
    assert await site.referee.wait() == 1
    assert "is damaged" in site.referee.lines[-1] and "Traceback" not in site.referee.log


async def test_damage_that_comes_while_serving_does_not_leave_it_deaf(site, store):
    served = await site.serve()
    (alice,) = await site.people("alice")
    with closing(sqlite3.connect(store)) as db:  # The write makes the referee read the file anew.
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        spoil(store, "seats")
        with db:
            db.execute("INSERT INTO notes VALUES ('x', 'y', NULL)")
    alice.say("!new sccg")
    assert await served.wait() == 1
    assert "is damaged" in served.lines[-1] and "Traceback" not in served.log


@pytest.mark.parametrize("how", DAMAGE | INSIDE_A_RECORD)
def test_a_damaged_store_never_replaces_a_good_backup(store, tmp_path, how):
    make_large(store)
    backup = tmp_path / "backups" / "referee.db"
    backup.parent.mkdir()
    referee("backup", backup, "--data", store.parent)
    good = backup.read_bytes()
    (DAMAGE | INSIDE_A_RECORD)[how](store)
    (line,) = referee("backup", backup, "--data", store.parent, status=1).stderr.splitlines()
    assert "is damaged" in line
    assert (backup.read_bytes(), list(backup.parent.iterdir())) == (good, [backup])

    damaged = store.read_bytes()
    assert "no sound backup" in referee("restore", store, "--data", backup.parent, status=1).stderr
    assert backup.read_bytes() == good
    referee("restore", backup, "--data", store.parent)
    assert "is verified" in referee("replay", 1, "--data", store.parent).stdout
    assert [file.read_bytes() for file in store.parent.glob("replaced-*.db")] == [damaged]


async def test_a_restored_referee_tells_the_room_once_where_its_match_stands(site):
    served, backup = await site.serve(), site.folder / "backup.db"
    alice, bob = await site.people("alice", "bob")
    await site.begin(alice, bob)
    referee("backup", backup, "--config", served.config)
    await alice.ask("Sonic attack Knuckles")
    refused = referee("restore", backup, "--config", served.config, status=1)
    assert "another referee is using the data folder" in refused.stderr
    await served.kill()
    referee("restore", backup, "--config", served.config)
    await site.start_again()
    await alice.hear("restored from a backup")
    await alice.hear("SCCG match 1: alice has 3 moves left")
    await served.stop()
    await site.start_again()
    assert "HP 36/40" in (await alice.ask("Sonic attack Knuckles"))[0]
    assert sum("restored" in line for line in alice.heard()) == 1


def is_restored(folder):
    with closing(runs.CountedStore(folder)) as opened:
        return runs.latest_restore(opened)


def test_a_restart_a_kill_an_upgrade_or_a_moved_folder_is_no_restore(store, tmp_path):
    assert not is_restored(store.parent)
    Store.close(runs.CountedStore(store.parent))
    assert not is_restored(store.parent)
    assert not is_restored(shutil.copytree(store.parent, tmp_path / "moved"))
    assert not is_restored(tmp_path / "new")


@pytest.mark.parametrize(
    ("made_by", "into"),
    [
        ("the first release", "data"),  # Alone in a folder, its file is one that is being upgraded.
        *product(["cp", "referee backup"], ["data", "empty"]),
    ],
)
def test_a_copied_file_is_a_restore(store, tmp_path, made_by, into):
    backup, folder = tmp_path / "backup.db", tmp_path / into
    with closing(runs.CountedStore(store.parent)) as running:
        running.db.execute("PRAGMA wal_checkpoint")
        shutil.copy(
            store if made_by == "cp" else ROOT / "tests/release/formats/version-1.db", backup
        )
        if made_by == "referee backup":
            referee("backup", backup, "--data", store.parent)
    folder.mkdir(exist_ok=True)
    shutil.copy(backup, folder / "referee.db")
    first = is_restored(folder)
    assert first and is_restored(folder).id == first.id


def test_a_replay_prints_its_own_words_and_finds_a_forged_result(store):
    with closing(Store(store.parent)) as opened, opened.transaction():
        match, entry = opened.match(1), opened.log(1)[5]
        entry.said = "bob is the best."
        statement = "UPDATE log SET entry = ? WHERE number = 5"
        opened.db.execute(statement, [msgspec.msgpack.encode(entry)])
    told = referee("replay", 1, "--data", store.parent).stdout
    assert "5. Sonic hits Knuckles for 4" in told and "the best" not in told
    match.outcome = type(match.outcome)([[1], [0]])
    change(store, "UPDATE matches SET record = ?", msgspec.msgpack.encode(match))
    forged = referee("replay", 1, "--data", store.parent, status=1)
    assert "NOT verified" in forged.stderr and not forged.stdout
