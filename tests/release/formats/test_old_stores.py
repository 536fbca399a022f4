"""What any release stored opens, whole, in this one."""

import shutil
from pathlib import Path

import pytest

from referee.core.replay import replay
from referee.core.storage import database, schema
from tests.harness.command import referee
from tests.harness.hall import IRC, Hall, private
from tests.release.formats.make import BLOCKING, CHARGING, EVENT, LOBBY

STORES = sorted(Path(__file__).parent.glob("version-*.db"))


def test_there_is_a_store_of_every_version():
    versions = range(1, len(schema.MIGRATIONS) + 2)
    assert {file.name for file in STORES} >= {f"version-{version}.db" for version in versions}


@pytest.fixture(params=STORES, ids=lambda file: file.stem)
def hall(request, tmp_path):
    shutil.copy(request.param, tmp_path / database.FILE_NAME)
    return Hall(tmp_path)


def test_the_outbox_and_what_was_seen(hall):
    assert hall.say("carol", "!ping", event="$seen") == "pong"


def test_a_finished_match_and_its_ratings(hall):
    assert "alice wins" in hall.say("carol", "!sheet 1", IRC)
    assert "1 won, 0 drawn, 0 lost, rating" in hall.say("alice", "!record")
    assert "SCCG match 1: won against bob" in hall.say("alice", "!history")
    assert "SCCG 0 won, 0 drawn, 1 lost" in hall.say("alice", "!record bob alice")


@pytest.mark.parametrize("match", [1, 2, 3])
def test_a_match_replays(hall, match):
    assert list(replay(hall.store, hall.games, hall.store.match(match)))


def test_a_vote_is_answered_and_a_charging_spell_fires(hall):
    assert "no draw" in hall.say("alice", "!no", CHARGING)
    assert "Knuckles for 4 " in hall.say("alice", "Sonic attack Knuckles; end", CHARGING)
    assert "Shadow fires Lazor" in hall.say("bob", "end", CHARGING)


def test_a_pending_block_is_answered(hall):
    # A 4/6 Minotaur blocks a 4/6 Minotaur.
    assert "HP 2/6" in hall.say("bob", "block Minotaur", BLOCKING)


def test_a_saved_deck(hall):
    hall.say("alice", "!decks Bulls")
    assert hall.last[private("alice")] == "Bulls: 40 The Minotaur"


def test_a_lobby_starts(hall):
    hall.say("alice", "!start", LOBBY)
    hall.say("alice", "pick random", LOBBY)
    assert "items 3" in hall.say("alice", "!sheet", LOBBY)


@pytest.mark.parametrize("file", STORES, ids=lambda file: file.stem)
def test_it_is_replayed_and_backed_up_as_it_is(file, tmp_path):
    shutil.copy(file, tmp_path / database.FILE_NAME)
    assert "is verified" in referee("replay", 1, "--data", tmp_path).stdout
    (tmp_path / "copy").mkdir()
    referee("backup", tmp_path / "copy" / database.FILE_NAME, "--data", tmp_path)
    assert (tmp_path / database.FILE_NAME).read_bytes() == file.read_bytes()
    assert "no draw" in Hall(tmp_path / "copy").say("alice", "!no", CHARGING)


@pytest.mark.parametrize("hall", STORES[2:], ids=lambda file: file.stem, indirect=True)
def test_a_challenge_and_a_tournament_of_series_go_on(hall):
    hall.referee.entered([EVENT])
    assert "begins" in hall.say("gina", "!accept", EVENT)
    assert "erin takes the series, 2-0" in hall.say("frank", "!resign", EVENT)
    assert "the final" in hall.last[EVENT]


def test_its_running_clocks_run_out(hall):
    hall.referee.entered([BLOCKING])
    hall.drain()
    hall.wait(600)
    assert "bob is out of time" in hall.last[BLOCKING]


def test_a_tournament_that_the_release_finished_keeps_its_standings(tmp_path):
    """In this Swiss of five, p4 won because byes added nothing to Buchholz. Today p2 would."""
    shutil.copy(Path(__file__).parent / "tournaments-4.db", tmp_path / database.FILE_NAME)
    hall = Hall(tmp_path)
    assert "p4 is the champion, on tie-breaks" in hall.say("p1", "!tournament 1")
    assert "1 title" in hall.say("p1", "!record p4")
    assert "round 2 of 3" in hall.say("p1", "!tournament")
