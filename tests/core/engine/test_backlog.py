"""Play goes before everything else, and no line is spent in vain."""

from referee.core.match.settings import Limits
from referee.core.values.documents import plain
from tests.harness.hall import IRC, Hall, private


def test_identical_requests_that_wait_are_answered_once(hall):
    once = hall.say("carol", "!help sccg")
    for name in ("carol", "dave", "carol"):
        hall.hear(name, "!help sccg")
    assert hall.deliver() == once


def test_an_answer_that_is_already_being_sent_is_given_again(hall):
    hall.hear("carol", "!games")
    hall.referee.outbox.begun.add(hall.waiting()[0].id)
    hall.hear("dave", "!games")
    assert len(hall.waiting()) == 2


def test_people_are_charged_for_the_lines_that_they_cause():
    hall = Hall(limits=Limits(commands_per_minute=4))
    answers = [hall.say("carol", "!games") for _ in range(3)]
    assert [len(answer.splitlines()) for answer in answers] == [3, 3, 1]
    assert "over 4 commands a minute" in answers[2]


def test_a_legal_move_is_played_whatever_its_player_has_asked_for():
    hall = Hall(limits=Limits(commands_per_minute=4))
    hall.start("smite2")
    assert "over 4" in "".join(hall.say("alice", "!help smite2") for _ in range(9))
    assert "alice has chosen" in hall.say("alice", "deck " + "1 The Minotaur, " * 40)
    assert hall.say("alice", "deck random") == ""


def test_a_full_outbox_sheds_listings_and_takes_all_of_play():
    hall = Hall(limits=Limits(outbox_per_room=3))
    hall.start()
    for topic in ("sccg", "smite2", "undo", "draw", "kick"):
        hall.hear("carol", f"!help {topic}")
    for name, line in [("alice", "pick random"), ("alice", "!sheet"), ("bob", "!draw")]:
        hall.hear(name, line)
    hall.hear("alice", "!yes")
    said = hall.deliver()
    assert said.count("behind with my replies") == 1
    assert "!draw: " not in said and "!kick PLAYER" not in said
    assert all(part in said for part in ("alice fields", "alice (items 10)", "is over: a draw"))


def test_what_is_shed_is_not_done_either():
    hall = Hall(limits=Limits(outbox_per_room=1))
    hall.hear("carol", "!ping")
    hall.hear("carol", "!notify off")
    hall.drain()
    assert "notify is auto" in hall.say("carol", "!notify")


def test_only_a_players_request_about_the_match_is_urgent(hall):
    hall.start()
    for name, line in [("alice", "!sheet"), ("alice", "!help"), ("carol", "!turn")]:
        hall.hear(name, line)
    assert [message.urgent for message in hall.waiting()] == [True, False, False]


def test_a_hand_that_is_out_of_date_is_withdrawn_and_stays_so(hall):
    hall.start("smite2 first=creator location=Mid Lane")
    for name in ("alice", "bob"):
        hall.say(name, "deck 40 The Minotaur")
    for name in ("alice", "bob") * 3:
        hall.hear(name, "end")
    hall.restart()
    (hand,) = hall.waiting(private("bob"))
    assert "x8" in plain(hand.document)[0]  # Five, and one in each of three turns.
    hall.hear("alice", "!resign")
    assert hall.waiting(private("bob")) == []


def test_a_warning_is_withdrawn_once_its_player_has_moved(hall):
    hall.start("sccg clock=1m")
    hall.say("bob", "pick random")
    hall.lag(50)
    assert len(hall.waiting()) == 1
    hall.hear("alice", "pick random")
    assert "left to move" not in hall.deliver()


def test_a_room_gets_one_recap_however_often_the_referee_returns(hall):
    hall.start()
    hall.start(players=("carol", "dave"))
    for _ in range(3):
        hall.referee.entered([IRC], recap=True)
    (recap,) = hall.deliver().splitlines()
    assert recap.startswith("I am back. SCCG match 1: alice and bob to pick")
    assert " | SCCG match 2: carol and dave to pick" in recap


def test_asking_again_for_a_private_answer_that_waits_replaces_it(hall):
    hall.start("smite2")
    hall.hear("alice", "!moves")
    (first,) = hall.waiting(private("alice"))
    hall.hear("alice", "!moves")
    (second,) = hall.waiting(private("alice"))
    assert second.id != first.id and second.document == first.document
