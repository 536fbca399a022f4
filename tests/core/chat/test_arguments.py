"""Commands' arguments, and people's own words in the answers."""

import re
from dataclasses import replace

import pytest

from referee import Command, Record, hookimpl
from referee.core.match.rulebook import Rulebook
from referee.core.values.durations import read_clock
from referee.core.values.errors import Refusal
from tests.harness.games import Race
from tests.harness.hall import OTHER, Hall
from tests.harness.nights import race_hall, win


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("1m 30s", 90), ("1m30s", 90), ("2 hours 5 mins", 7500), ("1d 1s", 86401)],
)
def test_a_clock_can_have_several_units(text, seconds):
    assert read_clock(text) == (seconds, None)


@pytest.mark.parametrize("text", ["1m 30", "m", "1.m", "-1m", "2ms", "1m banana", "30d 1s", ""])
def test_what_is_no_clock_is_refused(text):
    with pytest.raises(Refusal, match="clock should be"):
        read_clock(text)


class Extras(Record):
    colours: list[str] = []


class RaceWithExtras(Race):
    info = replace(Race.info, options=Extras)


@pytest.mark.parametrize("typed", ["clock=90s", "clock=3661s", "clock=off", "colours=red"])
def test_the_options_that_are_announced_open_the_same_match(typed):
    hall = Hall(games={"race": Rulebook(RaceWithExtras)})
    announced = re.search(r"\((.*)\)", hall.say("alice", f"!new race {typed}"))[1]
    hall.say("bob", f"!new race {announced}")
    first, second = hall.store.match(1), hall.store.match(2)
    assert first.terms == second.terms


def test_commands_lists_the_commands(hall):
    assert hall.say("alice", "!commands").startswith("Before a match: !new opens one, ")
    assert hall.say("alice", "!commands undo").startswith("!undo: ")


def test_a_game_without_decks_or_cards_is_named_with_those_that_have_them(hall):
    hall.games["race"] = Rulebook(Race)
    hall.restart()
    assert hall.say("alice", "!decks race") == "Race has no decks, unlike SCCG and Smite 2."
    assert hall.say("alice", "!cards race").startswith("Race has no cards, unlike SCCG, Smite 2")
    assert Hall(games={"race": Rulebook(Race)}).say("alice", "!decks") == "No game here has decks."


@pytest.mark.parametrize("typed", ["!zzz", "!cards zzz", 'zzz" !new'])
def test_what_is_quoted_keeps_its_own_prefix(typed):
    reply = Hall(prefix=".").say("alice", f".card {typed}")
    assert reply == f'There is no card "{typed}". .cards lists them.'


def test_a_plugins_reply_gets_the_prefix_on_commands_alone():
    class Plugin:
        @hookimpl
        def referee_commands(self):
            return [Command("echo TEXT", "Help.", lambda call: call.reply(f"{call.text} !echo"))]

    assert Hall(prefix=".", plugins=[Plugin()]).say("alice", ".echo !boo") == "!boo .echo"


@pytest.mark.parametrize(("command", "rest"), [("!log", "all"), ("!sheet", "bob")])
@pytest.mark.parametrize("number", ["1", "#1", "match 1"])
def test_a_matchs_number_can_come_first_or_last(hall, command, rest, number):
    hall.start()
    hall.say("bob", "pick random")
    hall.start(players=("carol", "dave"))
    first = hall.say("erin", f"{command} {number} {rest}")
    assert "bob" in first
    assert hall.say("erin", f"{command} {rest} {number}") == first


def test_a_number_that_ends_a_name_is_no_matchs(hall):
    hall.start(room=OTHER)
    hall.start(players=("alice", "Player 1"))
    assert hall.say("erin", "!sheet Player 1").splitlines()[1].startswith("Player 1 (")


def test_a_freed_seat_leaves_no_second_record():
    hall = race_hall(seed=0)
    win(hall, "bob", "alice")
    hall.start("race")
    hall.say("olga", "!free bob", operator=True)
    hall.say("alice", "!resign")
    assert hall.say("carol", "!record bob") == "bob: Race 1 won, 0 drawn, 0 lost, unrated"
