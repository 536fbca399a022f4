"""Nothing is lost: not by a crash, a bug, a full disk or a change of version."""

import sqlite3
import stat
from dataclasses import replace
from random import Random

import pytest
from structlog.testing import capture_logs

from referee import Record, Refusal
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits
from referee.core.storage import backups, schema
from referee.core.storage.store import Store
from referee.core.values.errors import StoreError
from referee.loading.plugins import Plugins
from tests.harness.games import Buggy, Race
from tests.harness.hall import IRC, OTHER, Hall, full_disk


def race(folder, game=Race, **settings):
    hall = Hall(folder, games={"race": Rulebook(game)}, **settings)
    hall.start("race")
    return hall


def test_a_reply_that_was_not_sent_survives_a_crash_with_its_move(tmp_path):
    hall = race(tmp_path)
    hall.hear("alice", "add 2")
    hall.crash()
    hall.open()
    assert hall.drain()[IRC].startswith("The total is 2.")
    assert "total 2" in hall.say("bob", "!sheet")


def test_a_message_that_is_delivered_again_is_acted_on_once(tmp_path):
    hall = race(tmp_path)
    hall.say("alice", "add 2", event="$1")
    hall.say("bob", "add 2", event="$2")
    hall.crash()
    hall.open()
    assert hall.say("alice", "add 2", event="$1") == ""
    assert "total 4" in hall.say("bob", "!sheet")


def test_conversation_that_is_delivered_again_does_not_become_a_move(tmp_path):
    hall = Hall(tmp_path, games={"race": Rulebook(Race)})
    hall.say("alice", "add 2", event="$1")
    hall.start("race")
    hall.crash()
    hall.open()
    assert hall.say("alice", "add 2", event="$1") == ""


@pytest.mark.parametrize("game", ["sccg", "smite2"])
def test_a_referee_that_is_restarted_after_every_line_says_the_same(tmp_path, game):
    """The one that runs on keeps its match loaded and its seats remembered."""
    limits = Limits(commands_per_minute=0)
    steady, restarted = (Hall(tmp_path / name, seed=1, clock=None, limits=limits) for name in "ab")
    rng, interruptions = Random(0), ["!undo", "!yes", "!turn", "!sheet", "!hand", "end; nonsense"]

    def say(name, text):
        for hall in (steady, restarted):
            hall.say(name, text)
        restarted.restart()
        assert steady.last == restarted.last

    for line in [("alice", f"!new {game}"), ("bob", "!join"), ("alice", "!start")]:
        say(*line)
    for _ in range(60):
        live = restarted.referee.engine.matches.read(1)
        if not live.prompts:
            break
        prompt = live.prompts[0]
        scope = live.scope(prompt.seat)
        move = live.grammar.write(live.grammar.draw(prompt.moves, scope, rng), scope)
        say(live.match.players[prompt.seat].name, move)
        if rng.random() < 0.3:
            say(rng.choice(["alice", "bob"]), rng.choice(interruptions))
    assert live.match.play.entries >= 30
    assert steady.store.match(1) == restarted.store.match(1)


def test_commits_are_synced_and_conversation_writes_nothing(hall):
    hall.start()
    assert hall.store.db.execute("PRAGMA synchronous").fetchone() == (2,)
    assert hall.store.db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    written = hall.store.db.total_changes
    hall.hear("alice", "I'll pass on that")
    assert hall.store.db.total_changes == written


def test_a_bug_in_a_game_undoes_the_move_and_harms_no_other_match(tmp_path):
    hall = race(tmp_path, Buggy)
    hall.start("race", room=OTHER)
    with capture_logs() as logs:
        assert "hit a bug" in hall.say("alice", "add 3")
    assert [entry["match"] for entry in logs if entry.get("exc_info")] == [1]
    assert "total 0" in hall.say("bob", "!sheet")
    assert "total is 1" in hall.say("alice", "add 1", OTHER)
    assert "total is 2" in hall.say("alice", "add 2")


def test_a_bug_in_a_move_that_nobody_typed_pauses_the_match_instead_of_looping(tmp_path):
    class Broken(Race):
        def apply(self, state, move, turn):
            raise ZeroDivisionError

    hall = race(tmp_path, Broken)
    assert "hit a bug, so it is paused" in hall.wait(600)
    assert hall.referee.next_tick() is None
    hall.say("alice", "!cancel")
    assert "cancelled" in hall.say("bob", "!yes")


def test_what_could_not_be_saved_is_neither_remembered_nor_logged(tmp_path):
    hall = race(tmp_path)
    hall.say("alice", "add 1")
    with full_disk(tmp_path), capture_logs() as logs:
        assert "I cannot save" in hall.say("bob", "add 2")
        assert "I cannot save" in hall.say("bob", "!resign")
        assert "I cannot save" in hall.say("carol", "!new race")
    assert {entry["event"] for entry in logs} == {"cannot save"}
    assert "total is 4" in hall.say("bob", "add 3")
    assert "opens Race match 2" in hall.say("carol", "!new race")


def test_a_seat_that_is_given_up_in_a_failed_transaction_is_still_held(tmp_path):
    store = race(tmp_path).store
    match = store.match(1)
    with pytest.raises(Refusal), store.transaction():
        match.stage = "cancelled"
        store.save(match, [], None)
        assert not store.seatings("irc.test/alice")
        raise Refusal
    assert [seating.match for seating in store.seatings("irc.test/alice")] == [1]


def test_a_full_disk_refuses_the_move_and_loses_nothing(tmp_path):
    hall = race(tmp_path)
    hall.say("alice", "add 1")
    with full_disk(tmp_path):
        assert "I cannot save" in hall.say("bob", "add 2", event="$1")
    assert "total 1" in hall.say("bob", "!sheet")
    hall.restart()
    assert hall.say("bob", "add 2", event="$1") == ""
    assert "total is 3" in hall.say("bob", "add 2")


class Renamed(Record):
    sum: int = 0
    on_turn: int = 0


class RaceTwo(Race):
    info = replace(Race.info, state=Renamed)

    def status(self, state):
        return super().status(Race.info.state(state.sum, state.on_turn))

    def render(self, view):
        return [f"sum {view.sum}"]


class Migrated(RaceTwo):
    info = replace(RaceTwo.info, migrations=[lambda old: {"sum": old.pop("total"), **old}])


def test_a_match_that_cannot_be_loaded_is_set_aside_until_a_migration_mends_it(tmp_path):
    hall = race(tmp_path)
    hall.say("alice", "add 2")
    hall.games["race"] = Rulebook(RaceTwo)
    hall.restart()
    assert "set it aside" in hall.say("alice", "!sheet")
    assert "opens Race match 2" in hall.say("alice", "!new race")
    hall.games["race"] = Rulebook(Migrated)
    hall.restart()
    assert "sum 2" in hall.say("bob", "!sheet")


def test_a_read_that_fails_once_sets_no_match_aside(tmp_path, monkeypatch):
    def fail(id):
        raise sqlite3.OperationalError("disk I/O error")

    hall = race(tmp_path)
    hall.restart()  # So that the match is not in the cache.
    with monkeypatch.context() as patch:
        patch.setattr(hall.store, "match", fail)
        assert "disk I/O error" in hall.say("alice", "add 2")
    assert "total is 1" in hall.say("alice", "add 1")


def test_nothing_that_a_game_keeps_to_itself_outlasts_a_move(tmp_path):
    class Counts(Race):
        moves = 0

        def apply(self, state, move, turn):
            super().apply(state, move, turn)
            self.moves += 1
            turn.say(f"Count {self.moves}.")

    hall = race(tmp_path, Counts)
    assert all("Count 1." in hall.say(name, "add 1") for name in ("alice", "bob", "alice"))


def test_a_state_from_a_newer_game_or_a_missing_game_is_set_aside(tmp_path):
    hall = race(tmp_path, type("Newer", (Race,), {"info": replace(Race.info, migrations=[dict])}))
    for games in ({"race": Rulebook(Race)}, {}):
        hall.games = games
        hall.restart()
        assert "set it aside" in hall.say("alice", "add 1")


def test_a_running_match_keeps_the_cards_that_it_began_with(tmp_path):
    hall = Hall(tmp_path / "data")
    hall.start("sccg field=1 reserves=0")
    hall.say("alice", "pick Sonic")
    cards = tmp_path / "cards.toml"
    cards.write_text(
        '[[character]]\nname = "sonic"\nalliance = "Yin-Yang"\nclass = "Fire"\n'
        "hp = 7\nmp = 7\nap = 7\nsp = 7\neq = 1\n"
    )
    hall.games = Plugins.installed().games([cards])
    hall.restart()
    assert "AP 13 SP 22" in hall.say("alice", "!sheet")
    assert "AP 13 SP 22" in hall.say("alice", "!card Sonic")
    assert "AP 7 SP 7" in hall.say("carol", "!card Sonic")


def test_a_second_process_is_refused(hall):
    with pytest.raises(StoreError, match="another referee is using the data folder"):
        Store(hall.folder)


def test_the_data_is_private_to_its_user(hall):
    assert stat.S_IMODE(hall.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE((hall.folder / "referee.db").stat().st_mode) == 0o600


def test_a_store_from_a_newer_referee_is_refused_untouched(tmp_path):
    Store(tmp_path).close()
    db = sqlite3.connect(tmp_path / "referee.db")
    db.execute("PRAGMA user_version = 99")
    db.close()
    before = (tmp_path / "referee.db").read_bytes()
    with pytest.raises(StoreError, match="version 99, from a newer referee"):
        Store(tmp_path)
    assert (tmp_path / "referee.db").read_bytes() == before


def test_a_store_is_migrated_whole_or_not_at_all(tmp_path, monkeypatch):
    hall = race(tmp_path)
    hall.say("alice", "add 2")
    hall.referee.close()

    def add_table(db):
        db.execute("CREATE TABLE later (x)")

    def fail_half_way(db):
        add_table(db)
        db.execute("not SQL")

    migrations = list(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*migrations, fail_half_way])
    with pytest.raises(StoreError):
        Store(tmp_path)
    monkeypatch.setattr(schema, "MIGRATIONS", [*migrations, add_table])
    hall.open()
    hall.restart()
    assert hall.store.db.execute("SELECT * FROM later").fetchall() == []
    assert "total is 3" in hall.say("bob", "add 1")


def test_a_backup_taken_while_serving_plays_on(tmp_path):
    hall = race(tmp_path / "live")
    hall.say("alice", "add 2")
    (tmp_path / "copy").mkdir()
    backups.back_up(Store(tmp_path / "live", read_only=True), tmp_path / "copy" / "referee.db")
    assert "total is 3" in Hall(tmp_path / "copy", hall.games).say("bob", "add 1")


def test_a_timeout_that_the_game_refuses_pauses_the_match_too(tmp_path):
    class Fussy(Race):
        def apply(self, state, move, turn):
            raise Refusal("No.")

    assert "paused" in race(tmp_path, Fussy).wait(600)
