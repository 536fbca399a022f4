"""No limit, failure or missing game keeps a match or an event from its end."""

import asyncio
import time

import pytest

from referee import Refusal
from referee.app.forgetting import forget
from referee.app.workers import Workers
from referee.core.engine.events.organising import Organiser
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits
from referee.core.storage import backups
from referee.core.storage.runs import CountedStore
from referee.core.storage.standings import Standings
from referee.core.storage.tournaments import Tournaments
from referee.loading.plugins import with_extra_cards
from tests.harness import hall as halls
from tests.harness.games import Race
from tests.harness.hall import IRC, Hall
from tests.harness.nights import race_hall, refusal, standing


def tournament(hall, names, game="race"):
    hall.say(names[0], f"!tournament new {game}")
    for name in names:
        hall.say(name, "!tournament join")
    hall.say(names[0], "!tournament start")


def event(hall):
    return Tournaments(hall.store).get(1)


def forgotten(hall, name):
    return forget(hall.referee, hall.plugins, hall.folder, name)


@pytest.mark.parametrize("word", ["!ready", "ready", "!yes", "!join"])
def test_a_whole_round_can_say_ready_while_the_outbox_is_full(word):
    hall, names = race_hall(limits=Limits()), [f"p{n}x" for n in range(64)]
    tournament(hall, names)
    for name in names:
        hall.hear(name, word)
    assert [hall.store.match(id).stage for id in range(1, 33)] == ["playing"] * 32


@pytest.mark.parametrize(
    ("ask", "answer", "stage"), [("!draw", "!yes", "finished"), ("!ping", "!resign", "finished")]
)
def test_someone_over_their_allowance_still_answers_what_waits(ask, answer, stage):
    hall = race_hall(limits=Limits(commands_per_minute=5))
    hall.start("race")
    hall.say("bob", ask)
    for _ in range(10):
        hall.say("alice", "!ping")
    assert hall.say("alice", "!new race") == hall.say("alice", "!sheet") == ""
    assert hall.store.match(2) is None
    hall.say("alice", answer)
    assert hall.store.match(1).stage == stage


def test_so_does_a_deck_that_is_mended_against_the_clock():
    hall = Hall(limits=Limits(commands_per_minute=5))
    hall.start("smite2")
    for line in ("deck 39 Archer", *["ping"] * 10, "!deck add Thor"):
        hall.say("alice", line, private=True)
    assert hall.store.match(1).play.entries == 2


@pytest.fixture
def bridge(tmp_path):
    """A hall with one more location, and the way to take that away again."""
    file = tmp_path / "bridge.toml"
    file.write_text('game = "smite2"\n[[location]]\nname = "Toll Bridge"\n')
    hall = Hall(seed=None)
    usual = hall.games["smite2"]
    hall.referee.reconfigure(hall.settings, with_extra_cards([usual], [file], []))
    return hall, lambda: hall.referee.reconfigure(hall.settings, {"smite2": usual})


def test_a_series_keeps_its_cards_and_a_rematch_says_which_has_gone(bridge):
    hall, remove_card = bridge
    hall.start('smite2 best-of=3 location="Toll Bridge"')
    remove_card()
    hall.say("bob", "!resign")
    second = hall.store.match(2)
    assert (second.stage, second.rated) == ("playing", True)
    assert second.terms.cards == hall.store.match(1).terms.cards
    hall.say("bob", "!resign")
    assert "Toll Bridge" in refusal(hall, "bob", "!rematch")


def test_so_does_a_tournament(bridge):
    hall, remove_card = bridge
    tournament(hall, ["ann", "ben", "cat"], 'smite2 location="Toll Bridge"')
    remove_card()
    for name, line in [("ben", "!ready"), ("cat", "!ready"), ("cat", "!resign"), ("ann", "!ready")]:
        hall.say(name, line)
    hall.say("ben", "!ready")
    assert hall.store.match(2).stage == "playing"


@pytest.mark.parametrize("failure", [Refusal("No more."), KeyError("oops")])
@pytest.mark.parametrize("ending", [["!resign"], ["!draw", "!yes"]])
def test_a_next_game_that_cannot_start_never_undoes_the_end(failure, ending):
    class Once(Race):
        games = 0

        def setup(self, turn):
            Once.games += 1
            if Once.games > 1:
                raise failure
            return super().setup(turn)

    hall = Hall(games={"race": Rulebook(Once)})
    hall.start("race best-of=3")
    for name, line in zip(["bob", "alice"], ending, strict=False):
        said = hall.say(name, line)
    assert "match 1 is over" in said and "the series ends" in said and "match 2" not in said
    assert (hall.store.match(1).stage, hall.store.match(2)) == ("finished", None)
    assert hall.store.seatings("irc.test/alice") == []


def test_nor_does_a_next_round(monkeypatch):
    hall = race_hall()
    tournament(hall, ["ann", "ben", "cat"])
    hall.say("ben", "!ready")
    hall.say("cat", "!ready")
    monkeypatch.setattr(Organiser, "_announce_round", None)
    hall.say("cat", "!resign")
    assert (hall.store.match(1).stage, hall.store.match(2)) == ("finished", None)
    assert event(hall).stage == "cancelled"


@pytest.fixture
def uninstalled(tmp_path):
    """One pairing is being played and one is a lobby, when their game goes."""
    hall = race_hall(tmp_path)
    tournament(hall, ["ann", "ben", "cat", "dan"])
    hall.say("ann", "!ready")
    hall.say("dan", "!ready")
    del hall.games["race"]
    hall.restart()
    return hall


@pytest.mark.parametrize("line", ["!tournament cancel", "!tournament drop ben"])
def test_a_tournament_whose_game_has_gone_makes_way_for_another(uninstalled, line):
    uninstalled.say("ann", line)
    assert event(uninstalled).stage == "cancelled"
    assert "opens" in uninstalled.say("ann", "!tournament new sccg")


@pytest.mark.parametrize("name", ["ann", "ben"])
def test_forgetting_needs_no_plugin(uninstalled, name):
    forgotten(uninstalled, name)
    assert name not in str(list(uninstalled.store.db.iterdump()))
    assert name not in [entrant.player.name for entrant in event(uninstalled).entrants]


def test_a_forgotten_entrants_game_counts_for_nobody(tmp_path):
    hall = race_hall(tmp_path)
    tournament(hall, ["ann", "ben", "cat"])
    for name, line in [("ben", "!ready"), ("cat", "!ready"), ("ben", "add 1"), ("cat", "add 1")]:
        hall.say(name, line)
    forgotten(hall, "cat")
    assert (standing(hall, "ben").won, standing(hall, "ben").rated) == (0, 0)
    assert len(event(hall).rounds) == 2


@pytest.mark.parametrize("has_spoken", [False, True])
def test_forgetting_someone_who_is_only_banned_lifts_the_ban(tmp_path, has_spoken):
    hall = race_hall(tmp_path)
    if has_spoken:
        hall.say("mallory", "hello")
    for name in ("mallory", "trudy"):
        hall.say("olga", f"!ban {name}", operator=True)
    assert "1 ban" in forgotten(hall, "mallory")
    assert [ban.typed for ban in hall.referee.engine.bans.in_force()] == ["trudy"]
    with pytest.raises(Refusal, match="Nothing is stored"):
        forgotten(hall, "mallory")


@pytest.mark.parametrize("format", ["knockout", "swiss", "round-robin"])
def test_a_tournament_with_no_entrants_is_shown(format):
    hall = race_hall()
    hall.say("ann", f"!tournament new race {format}")
    assert "0 players so far" in hall.say("ann", "!tournament")


@pytest.fixture
def restore(tmp_path, monkeypatch):
    """Gives a hall, and what backs it up and restores it."""
    monkeypatch.setattr(halls, "Store", CountedStore)
    hall = race_hall(tmp_path / "data")

    def go_back():
        backups.back_up(hall.store, tmp_path / "backup.db")
        hall.referee.close()
        backups.restore(tmp_path / "backup.db", hall.folder)
        hall.open()
        return hall.drain()[IRC]

    return hall, go_back


def test_a_restored_match_with_secrets_is_unrated_and_either_player_can_cancel_it(restore):
    hall, go_back = restore
    hall.start("smite2")
    hall.start("race", ["carol", "dave"])
    said = go_back()
    assert "secrets of Smite 2 match 1" in said and "secrets of Race" not in said
    assert [hall.store.match(id).rated for id in (1, 2)] == [False, True]
    hall.say("bob", "!cancel")
    hall.say("dave", "!cancel")
    assert [hall.store.match(id).stage for id in (1, 2)] == ["cancelled", "playing"]


def test_a_restored_pairing_that_is_cancelled_is_dealt_again(restore):
    hall, go_back = restore
    tournament(hall, ["ann", "ben", "cat"], "smite2")
    hall.say("ben", "!ready")
    hall.say("cat", "!ready")
    go_back()
    hall.say("cat", "!cancel")
    old, new = hall.store.match(1), hall.store.match(2)
    assert (new.stage, new.rated, new.series.number) == ("playing", True, 1)
    assert new.players == old.players and new.play.seed != old.play.seed
    assert [pairing.match for pairing in event(hall).undecided()] == [2]


def test_an_undo_leaves_both_total_times_as_they_were():
    hall = race_hall()
    hall.start("race clock=2m+5s")
    hall.wait(10)
    hall.say("alice", "add 1")
    hall.say("alice", "!undo")
    hall.wait(50)
    hall.say("bob", "!yes")
    assert hall.store.clocks(1).totals == {0: 110, 1: 120}


def test_when_one_of_three_resigns_a_game_that_cannot_go_on_nobody_draws():
    hall, names = race_hall(), ["ann", "ben", "cat"]
    hall.start("race", names)
    for name in names:
        hall.say(name, "add 1")
    assert "draw" not in hall.say("cat", "!resign")
    records = [Standings(hall.store).of(f"irc.test/{name}")[0] for name in names]
    assert [(each.drew, each.lost) for each in records] == [(0, 0), (0, 0), (0, 1)]


def stamp(_):
    return time.monotonic()


@pytest.mark.slow
@pytest.mark.parametrize("is_slow", [False, True])
async def test_work_for_a_person_goes_before_all_that_nobody_waits_for(is_slow):
    workers = Workers([])
    jobs = [
        workers.run(stamp, None, seconds=30, is_slow=is_slow, is_awaited=False) for _ in range(20)
    ]
    jobs.append(workers.run(stamp, None, seconds=30, is_slow=is_slow))
    *unwatched, own = await asyncio.gather(*jobs)
    assert sum(at < own for at in unwatched) < 10
