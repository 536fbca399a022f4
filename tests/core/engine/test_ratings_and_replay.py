"""Records, ratings, the log and replays."""

import hashlib
import re

import pytest
from msgspec.structs import replace

from referee import hookimpl
from referee.core.replay import ReplayError, replay
from referee.core.storage.standings import Standing
from referee.loading.plugins import Plugins
from tests.harness.games import hand_to_computer, smite2_scene
from tests.harness.hall import Hall


def test_a_win_is_recorded_and_rated(scene):
    table = scene(seed=None).table
    table.say("bob", "!resign")
    table.restart()
    assert re.search("1 won, 0 drawn, 0 lost, rating", table.say("bob", "!record ALICE"))
    assert "0 won, 0 drawn, 1 lost" in table.say("bob", "!record")


@pytest.mark.parametrize(("skill", "shown"), [({}, 1000), ({"mu": 30, "sigma": 5}, 1600)])
def test_the_rating_shown_is_1000_and_40_times_the_skill_that_is_sure(skill, shown):
    assert Standing("race", "alice", **skill).rating == shown


def test_a_chosen_seed_is_unrated(scene):
    table = scene(seed=7).table
    table.say("bob", "!resign")
    assert "1 won, 0 drawn, 0 lost, unrated" in table.say("alice", "!record")


def test_an_operators_cards_are_rated_and_computer_players_are_not(tmp_path):
    (tmp_path / "cards.txt").write_text("Brew / Standard Item / 1 point / Heal one ally for 5 HP.")
    hall = Hall(games=Plugins.installed().games([tmp_path]), seed=None)
    hall.start("sccg")
    assert hall.referee.position(1).cards["Brew"] and hall.store.match(1).rated
    hall = Hall(seed=None)
    hall.say("alice", "!new sccg")
    hall.say("alice", "!bot")
    hall.say("alice", "!start")
    assert not hall.store.match(1).rated


def test_plugins_hear_of_a_finished_match_even_if_one_of_them_fails():
    heard = []

    class Broken:
        @hookimpl
        def referee_match_finished(self, result):
            raise ValueError

    class Listener:
        @hookimpl
        def referee_match_finished(self, result):
            heard.append([(placing.name, placing.result) for placing in result.placings])

    hall = Hall(plugins=[Broken(), Listener()])
    hall.start()
    assert "alice wins" in hall.say("bob", "!resign")
    assert heard == [[("alice", "won"), ("bob", "lost")]]


def test_the_start_publishes_the_hash_of_the_seed_that_the_end_reveals(hall):
    published = re.search(r"[0-9a-f]{32}", hall.start("smite2"))[0]
    seed = re.search(r"[0-9a-f]{64}", hall.say("bob", "!resign"))[0]
    assert hashlib.sha256(seed.encode()).hexdigest().startswith(published)


def replayed(table, match=None):
    engine = table._referee.engine
    return list(replay(engine.store, engine.games, match or engine.store.match(1)))


def test_a_match_with_an_undo_a_timeout_and_a_computer_replays_exactly(scene):
    table, move = scene("clock=1m")
    table.play("alice", move)
    table.say("alice", "!undo")
    table.say("bob", "!yes")
    table.wait(60)
    hand_to_computer(table)
    table.say("alice", "!resign")
    assert replayed(table)[-1].startswith("alice resigns.")


def test_a_replay_finds_a_changed_seed_state_or_log():
    table, move = smite2_scene()
    early = table._live().match.play.snapshot
    table.play("alice", move)
    match = table._live().match
    with pytest.raises(ReplayError, match="hash"):
        replayed(table, replace(match, play=replace(match.play, seed=b"another")))
    with pytest.raises(ReplayError, match="saved state"):
        replayed(table, replace(match, play=replace(match.play, snapshot=early)))
    table._referee.engine.store.db.execute("DELETE FROM log WHERE number = 4")
    with pytest.raises(ReplayError, match="not legal"):
        replayed(table)
