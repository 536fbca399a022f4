import pytest

from referee.core.match.settings import RoomSettings
from referee.testing import ChatTable
from tests.harness.games import Race, hand_to_computer
from tests.harness.hall import IRC, OTHER, Hall, private


def seated(hall, match=1):
    return [player.name for player in hall.store.match(match).players]


def test_the_creator_goes_first_and_then_the_order_of_joining(hall):
    hall.start(players=("carol", "alice", "bob"))
    assert seated(hall) == ["carol", "alice", "bob"]


def test_teams_alternate():
    table = ChatTable(Race)
    teams = {"alice": "red", "bob": "RED", "carol": "blue", "dave": "blue"}
    table.start(*teams, teams=teams)
    for player in ["alice", "carol", "bob"]:
        table.play(player, "add 3")
    assert "team blue (carol and dave) wins" in table.play("dave", "add 1")


def test_only_the_creator_sets_the_order_and_must_name_everyone(hall):
    for player, line in [("alice", "!new sccg"), ("bob", "!join"), ("carol", "!join")]:
        hall.say(player, line)
    assert "Only alice" in hall.say("bob", "!order bob alice carol")
    assert "every player once" in hall.say("alice", "!order bob bob carol")
    hall.say("alice", "!order carol, bob, alice")
    hall.say("bob", "!start")
    assert seated(hall) == ["carol", "bob", "alice"]


def test_a_match_needs_two_sides(hall):
    hall.say("alice", "!new sccg")
    assert "needs 2 players and has 1" in hall.say("alice", "!start")
    hall.say("alice", "!join team red")
    hall.say("bob", "!join team red")
    assert "one team" in hall.say("alice", "!start")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!new", "!new sccg, !new smite2 or"),
        ("!new sccq", "Did you mean sccg?"),
        ("!new sccg feild=2", "Did you mean field?"),
        ("!new sccg field=two", "field: should be a whole number"),
        ("!new sccg field=-1", "field"),
        ("!new sccg field=1 FIELD=2", "given twice"),
        ("!new sccg quickly", "name=value"),
        ("!new sccg clock=soon", "90s, 2m, 3d"),
        ("!new smite2 location=Mid Lame", "Did you mean Mid Lane?"),
        ("!new smite2 strike-back=maybe", "on or off"),
    ],
)
def test_a_bad_new_match_gets_one_line_and_opens_nothing(hall, line, cause):
    reply = hall.say("alice", line)
    assert cause in reply
    assert "\n" not in reply
    assert hall.store.match(1) is None


def test_options_are_read_as_people_type_them(hall):
    hall.say("alice", "!new Smite2 Strike_Back = ON, location=“mid lane” clock=2M")
    match = hall.store.match(1)
    assert (match.terms.options["strike-back"], match.terms.options["location"]) == (
        True,
        "Mid Lane",
    )
    assert match.terms.time.seconds == 120


def test_a_room_holds_several_matches_and_a_person_sits_in_one(hall):
    hall.say("alice", "!new sccg")
    hall.say("bob", "!new smite2")
    assert "already in match 1" in hall.say("alice", "!new sccg")
    assert "!join 1 (sccg, alice) or !join 2 (smite2, bob)" in hall.say("carol", "!join")
    hall.say("carol", "!join 2")
    assert "is full" in hall.say("dave", "!join 2")
    assert len(hall.say("dave", "!matches").splitlines()) == 2
    assert "opens SCCG match 3" in hall.say("alice", "!new sccg", OTHER)


def test_another_rooms_match_cannot_be_seen_or_joined(hall):
    hall.start()
    for command in ("!sheet 1", "!join 1", "!log 1"):
        assert hall.say("carol", command, OTHER) == "There is no match 1 here."


def test_the_lobby_outlives_its_creator_but_not_its_last_player(hall):
    hall.say("alice", "!new sccg")
    hall.say("bob", "!join")
    assert "Only alice" in hall.say("bob", "!cancel")
    hall.say("alice", "!leave")
    hall.say("bob", "!bot")
    assert "cancelled" in hall.say("bob", "!leave")


def test_an_idle_lobby_expires_after_an_hour(hall):
    hall.say("alice", "!new sccg")
    hall.wait(3000)
    hall.say("bob", "!join")
    hall.restart()
    assert hall.wait(3599) == ""
    assert "cancelled" in hall.wait(1)


def test_two_people_with_one_name_are_told_apart(hall):
    hall.say("Alice", "!new sccg", id="@alice:a")
    assert hall.say("alice", "!join", id="@alice:b").startswith("alice(2) joins")


def test_a_seat_follows_its_person_through_a_change_of_name(hall):
    hall.start()
    assert hall.say("alice", "pick random", id="someone else") == ""
    assert hall.say("ally", "pick random", id="alice").startswith("ally fields")


@pytest.mark.parametrize(
    ("name", "said"),
    [("!quit", "quit"), ("\x1b[31mred\r\n", "red"), ("\u202eevil", "evil"), ("🙂", "player")],
)
def test_a_name_stays_text(hall, name, said):
    assert hall.say(name, "!new sccg").startswith(f"{said} opens")


def test_a_room_can_have_its_own_prefix_and_games():
    hall = Hall(rooms={IRC: RoomSettings(prefix=".", games=["sccg"])})
    assert hall.say("alice", "!ping") == ""
    assert "no game" in hall.say("alice", ".new smite2")
    assert "Others can .join, or .bot" in hall.say("alice", ".new")
    assert hall.say("alice", "!ping", OTHER) == "pong"


def test_a_match_against_the_computer_can_be_played_in_private(hall):
    for line in ("new sccg", "bot", "start", "pick random"):
        hall.say("alice", line, private=True)
    assert list(hall.last) == [private("alice")]
    assert "defensive move" in hall.last[private("alice")]


def test_a_rematch_keeps_the_options_and_waits_for_everyone(hall):
    hall.start("sccg field=1")
    hall.say("bob", "!resign")
    assert "bob: !rematch" in hall.say("alice", "!rematch")
    assert "is a rematch for" in hall.say("carol", "!join")
    hall.restart()
    assert "match 2 begins" in hall.say("bob", "!rematch")
    assert seated(hall, 2) == ["bob", "alice"]
    assert hall.store.match(2).terms.options["field"] == 1


def test_a_rematch_with_the_computer_starts_at_once(scene):
    table = scene().table
    hand_to_computer(table, "easy")
    table.say("alice", "!resign")
    assert "match 2 begins" in table.say("alice", "!rematch")


def test_unusual_terms_are_shown_and_the_creator_can_remove_a_stranger(hall):
    assert "(field=1 clock=5s)" in hall.say("alice", "!new sccg clock=5s field=1 reserves=2")
    assert "(field=1 clock=5s)" in hall.say("bob", "!matches")
    hall.say("bob", "!join")
    assert "cannot be kicked" in hall.say("bob", "!kick alice")
    assert "bob is removed" in hall.say("alice", "!kick bob")
