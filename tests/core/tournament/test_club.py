"""A club over weeks: events with names and times, late entries, seasons, seeks and ratings."""

from datetime import UTC, datetime
from random import Random
from statistics import correlation, mean

import pytest

from referee.core.contract.results import Placing, Result
from referee.core.match.record import Match
from referee.core.match.settings import Limits, RoomSettings
from referee.core.storage import erasing
from referee.core.storage.histories import Results
from referee.core.storage.standings import Standings
from referee.core.storage.store import Store
from referee.core.storage.tournaments import Tournaments
from referee.core.tournament.ranking import champions
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.times import read_moment, read_zone
from tests.harness.hall import IRC, OTHER
from tests.harness.nights import race_hall, refusal, standing, win

NOON = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()  # A Wednesday.
THREE = ("alice", "bob", "carol")


@pytest.fixture
def hall(tmp_path):
    hall = race_hall(tmp_path, rooms={IRC: RoomSettings(timezone="Europe/Paris")})
    hall.now = NOON
    hall.restart()
    return hall


def event(hall, id=1):
    return Tournaments(hall.store).get(id)


def enter(hall, terms, names=THREE):
    said = hall.say("olga", f"!tournament new race {terms}")
    id = len(Tournaments(hall.store).all())
    for name in names:
        hall.say(name, f"!tournament {id} join")
    return said


def play_out(hall, id, best_first):
    hall.say("olga", f"!tournament {id} start")
    while pairings := event(hall, id).undecided():
        pair = [event(hall, id).name(seed) for seed in pairings[0].entrants]
        for name in pair:
            hall.say(name, f"!ready {id}")
        for name in pair:
            hall.say(name, "add 1")
        hall.say(max(pair, key=best_first.index), "!resign")


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("20:00", "03-10 19:00"),
        ("8pm", "03-10 19:00"),
        ("08:00", "03-11 07:00"),
        ("20h30", "03-10 19:30"),
        ("20:00 CET", "03-10 19:00"),
        ("20:00 UTC", "03-10 20:00"),
        ("20:00 utc+2", "03-10 18:00"),
        ("8 PM America/New_York", "03-11 01:00"),
        ("2h", "03-10 14:00"),
        ("1.5 hrs", "03-10 13:30"),
        ("in an hour", "03-10 13:00"),
        ("1 week", "03-17 12:00"),
        ("5 july 8pm Europe/Paris", "07-05 18:00"),
        ("5 april 8pm UTC+2", "04-05 18:00"),
        ("8pm friday", "03-12 19:00"),
        ("tonight at 8:00", "03-10 19:00"),
        ("in 1h 30m", "03-10 13:30"),
        ("tomorrow at noon", "03-11 11:00"),
        ("wed 10:00", "03-17 09:00"),
        ("2027-04-01 20:00", "04-01 18:00"),
        ("2027-04-01T20:00Z", "04-01 20:00"),
        ("Thu 1st April 20:00", "04-01 18:00"),
        ("April 1, 8:30pm", "04-01 18:30"),
        ("25/03 20:00", "03-25 19:00"),
    ],
)
def test_a_start_is_read_in_the_rooms_zone(typed, utc):
    moment = read_moment(typed, NOON, read_zone("europe/paris"))
    assert f"{datetime.fromtimestamp(moment, UTC):%m-%d %H:%M}" == utc


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("8:00", "start=08:00 or start=20:00"),
        ("8", "start=08:00 or start=20:00"),
        ("04/05 20:00", "4 May or 5 April"),
        ("2027-10-31 02:30", "clocks change"),
        ("2027-03-28 02:30", "clocks change"),
        ("20:00 IST", "time zone"),
        ("20:00 Tokyo", "Asia/Tokyo"),
        ("today 09:00", "in the past"),
        ("9 March 20:00", "in the past"),
        ("Friday 1 April 20:00", "is a Thursday"),
        ("2030-01-01 20:00", "at most a year"),
        ("25:00", "should be a time"),
        ("31 February 20:00", "should be a time"),
        ("soon", "should be a time"),
    ],
)
def test_a_start_that_is_unclear_or_past_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_moment(typed, NOON, read_zone("Europe/Paris"))


def test_an_event_reminds_its_entrants_and_starts_by_itself(hall):
    said = enter(hall, 'name="Swiss 2v2 Cup" start=20:00')
    assert "Swiss 2v2 Cup (tournament 1, Race, knockout)" in said
    assert "Wed 10 Mar 20:00 CET (in 7h)" in said
    assert hall.wait(7 * 3600 - 601) == ""
    hall.restart()
    hall.lag(1)
    (reminder,) = hall.waiting()
    assert sorted(reminder.mentions) == list(THREE)
    assert "(in 10m)" in hall.drain()[IRC]
    assert "the semi-finals" in hall.wait(600)


@pytest.mark.parametrize(("late", "has_started"), [(60, True), (6 * 3600, False)])
def test_an_event_whose_time_came_while_the_referee_was_down(hall, late, has_started):
    enter(hall, "start=2h")
    hall.crash()
    hall.now += 7200 + late
    hall.open()
    said = hall.drain()[IRC]
    assert (event(hall).stage == "playing") == has_started == ("I was away" not in said)
    assert has_started or "semi-finals" in hall.say("olga", "!tournament start")


def test_an_event_with_too_few_says_so_and_then_lapses(hall):
    enter(hall, "start=3d", ["alice"])
    hall.lag(3 * 86400 - 1)
    hall.drain()
    assert "has not started. A tournament needs 3" in hall.wait(1)
    assert "cancelled" in hall.wait(86400)


def test_events_side_by_side_are_told_apart(hall):
    hall.settings.limits = Limits(commands_per_minute=0, tournaments_per_room=2)
    enter(hall, "round-robin name=League wait=7d")
    assert "!tournament 2 join" in enter(hall, "name=Cup", ["alice"])
    assert "limit of 2" in refusal(hall, "olga", "!tournament new race")
    assert "1 join for League or !tournament 2" in refusal(hall, "dave", "!tournament join")
    assert "bob enters tournament 2" in hall.say("bob", "!tournament join")
    assert "carol enters tournament 2" in hall.say("carol", "!tournament cup join")
    assert "no tournament 3" in refusal(hall, "bob", "!tournament 3")
    assert "no tournament 1" in refusal(hall, "bob", "!tournament 1 cancel", room=OTHER)
    for id in (1, 2):
        hall.say("olga", f"!tournament start {id}")
    assert "1 ready for League" in refusal(hall, "bob", "!ready")


@pytest.mark.parametrize("words", ["start 9pm", "1 start=9pm", "start 10 march 21:00"])
def test_a_start_with_a_time_moves_the_event_and_does_not_begin_it(hall, words):
    enter(hall, "start=friday 8pm")
    assert "now starts Wed 10 Mar 21:00 CET" in hall.say("olga", f"!tournament {words}")
    assert (event(hall).stage, event(hall).starts_at) == ("entering", NOON + 8 * 3600)


@pytest.mark.parametrize("words", ["cancel Autumn Cup", "1 cancel bob", "1 leave bob", "join dave"])
def test_a_step_with_words_left_over_changes_nothing(hall, words):
    enter(hall, "name=Spring Cup", ("olga", "bob"))
    before = event(hall)
    assert "I did nothing" in hall.say("olga", f"!tournament {words}")
    assert event(hall) == before


def test_a_name_keeps_its_words_and_belongs_to_one_open_event(hall):
    enter(hall, "name=The Swiss Open wait=9m", ())
    assert (event(hall).given_name, event(hall).format) == ("The Swiss Open", "knockout")
    assert "has that name" in enter(hall, "name=the swiss open", ())


@pytest.mark.parametrize(
    ("who", "way_out"),
    [("alice", "!decline"), ("alice", "!unseek"), ("bob", "!leave"), ("bob", "!decline")],
)
def test_however_a_seeks_lobby_closes_the_others_are_called_again(hall, who, way_out):
    hall.say("alice", "!seek race")
    hall.say("bob", "!seek race players=2")
    hall.say("carol", "!seek race until 9pm")
    said = hall.say(who, way_out)
    assert hall.store.match(1).stage == "cancelled", said
    called = {player.name for player in hall.store.match(2).lobby.invited}
    assert called == {"alice", "bob", "carol"} - {who}


def test_a_late_entrant_takes_the_bye(hall):
    enter(hall, "swiss")
    hall.say("olga", "!tournament start")
    assert "In round 1: carol v dave" in hall.say("dave", "!tournament join")
    assert "from the next round" in hall.say("erin", "!tournament join")
    assert "In round 1: erin v frank" in hall.say("frank", "!tournament join")


def test_the_organiser_enters_someone_only_with_their_yes(hall):
    enter(hall, "swiss")
    hall.say("olga", "!tournament start")
    for name in ("dave", "erin"):
        hall.say(name, "hello")
        assert "Only olga" in refusal(hall, "bob", f"!tournament add {name}")
        hall.say("olga", f"!tournament add {name}")
    assert len(event(hall).entrants) == 3
    assert "stays out" in hall.say("erin", "no")
    hall.restart()
    assert "dave enters" in hall.say("dave", "!yes")


def test_a_leader_who_is_dropped_has_no_place(hall):
    enter(hall, "swiss rounds=2", [*THREE, "dave"])
    hall.say("olga", "!tournament start")
    for name, line in [*((name, "!ready") for name in ("alice", "carol")), ("carol", "!resign")]:
        hall.say(name, line)
    hall.say("olga", "!tournament drop alice")
    play_out(hall, 1, ["carol", "bob", "dave"])
    assert 0 not in champions(event(hall))
    assert hall.say("bob", "!tournament").endswith("| alice (dropped) 1")


def test_a_season_adds_up_its_events_and_titles_are_remembered(hall):
    for id, order in enumerate([THREE, THREE[::-1], ("bob", "alice", "carol")], 1):
        enter(hall, f"round-robin name=Night{id} season={'spring' if id > 1 else 'Spring'}")
        play_out(hall, id, order)
    table = "Season Spring, after 3 events: 1. bob 24 | 2. alice 22 | 3. carol 20"
    assert hall.say("bob", "!season") == table
    assert "1 title: Night1 (tournament 1)" in hall.say("bob", "!record alice")
    assert "alice is the champion" in hall.say("bob", "!tournament 1")
    assert len(hall.say("bob", "!tournaments").splitlines()) == 3
    assert "no season" in refusal(hall, "bob", "!season Winter")
    hall.settings.file_networks = [IRC.network]
    hall.hear("bob", "!export tournament 1")
    assert hall.referee.errands.exports[0].tournament == 1


def test_a_seek_calls_only_those_who_asked_and_starts_on_their_word(hall):
    for name in ("alice", "bob", "carol", "dave"):
        hall.say(name, "!seek knockabout players=5 2h")
    hall.say("zoe", "!seek knockabout")
    hall.restart()
    assert "making 4 of 5" in hall.say("erin", "!seek")
    hall.hear("erin", "!seek knockabout players=5")
    assert sorted(hall.waiting()[0].mentions) == ["alice", "bob", "carol", "dave"]
    hall.drain()
    assert "reserved" in refusal(hall, "zoe", "!join")
    for name in ("alice", "bob", "carol"):
        assert "begins" not in hall.say(name, "yes")
    assert "begins" in hall.say("dave", "!accept")
    assert "alice" not in hall.say("erin", "!seek")


def test_a_seek_runs_out_is_withdrawn_and_outlasts_anothers_no(hall):
    hall.say("alice", "!seek race for 30 minutes")
    hall.wait(1800)
    assert "1 of 2" in hall.say("bob", "!seek race")
    hall.say("carol", "!seek race")
    hall.say("bob", "!decline")
    assert "carol (4h), making 1 of 2" in hall.say("dave", "!seek")
    hall.say("carol", "!unseek")
    assert "Nobody is seeking" in hall.say("dave", "!seek")


def test_someone_who_is_away_is_called_when_they_come_back(hall):
    hall.say("alice", "!seek race")
    hall.absent.add("alice")
    assert "1 of 2, and 1 away" in hall.say("bob", "!seek race")
    hall.absent.clear()
    hall.referee.came_back(Person(IRC.network, "alice", "alice"))
    assert "!accept" in hall.drain()[IRC]
    assert "begins" not in hall.say("alice", "!accept")
    assert "begins" in hall.say("bob", "!accept")


def test_forgetting_covers_seeks_offers_titles_and_seasons(hall):
    enter(hall, "round-robin season=Spring")
    play_out(hall, 1, THREE)
    enter(hall, "", [])
    hall.say("olga", "!tournament add alice")
    hall.say("alice", "!seek race")
    with hall.store.transaction():
        erasing.erase(hall.store, Person(IRC.network, "alice", "alice"), {"alice"})
    erasing.compact(hall.store)
    hall.restart()
    assert "someone 10" in hall.say("bob", "!season")
    assert b"alice" not in (hall.folder / "referee.db").read_bytes()


def test_beating_throwaway_names_is_worth_less_than_four_honest_wins(hall):
    for number in range(12):
        win(hall, "farmer", f"new{number}")
    regulars = ["alice", "bob", "carol", "dave", "erin"]
    for at, winner in reversed(list(enumerate(regulars))):
        for loser in regulars[at + 1 :]:
            win(hall, winner, loser)
    assert standing(hall, "farmer").rating < standing(hall, "alice").rating
    top = hall.say("bob", "!top race")
    assert (
        top.startswith("Race: 1. alice")
        and f"farmer {standing(hall, 'farmer').rating} (prov" in top
    )


def agreement_with_the_truth(seed, size, matches):
    """Return the rank correlation of ratings with the strengths that gave a club's results."""
    rng, store = Random(seed), Store(None)
    strengths = [rng.gauss(0, 1) for _ in range(size)]
    for id in range(matches):
        pair = rng.sample(range(size), 2)
        pair.sort(key=lambda each: -strengths[each] - rng.gauss(0, 1))
        placings = tuple(
            Placing(str(p), str(p), str(p), at, ("won", "lost")[at]) for at, p in enumerate(pair)
        )
        Standings(store).add(Result(id, "race", "", True, placings), counts=True, absent=())
        Results(store.db).add(Match(id, "race", IRC, None), placings, (), 0)
    ratings = [Standings(store).rating(str(each), "race") for each in range(size)]
    return correlation(*([sorted(each).index(x) for x in each] for each in (ratings, strengths)))


@pytest.mark.slow
@pytest.mark.parametrize(("size", "matches"), [(8, 24), (16, 160)])
def test_ratings_order_a_club_as_well_as_they_do_unweighted(size, matches, monkeypatch):
    weighted = mean(agreement_with_the_truth(seed, size, matches) for seed in range(60))
    monkeypatch.setattr(Standings, "_weight", lambda *_: 1)
    plain = mean(agreement_with_the_truth(seed, size, matches) for seed in range(60))
    assert weighted > plain - 0.01
