"""Nothing that the room, or another player, can see tells who has a hidden prompt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.core.match.rulebook import Rulebook
from referee.testing import ChatTable
from tests.harness.hall import IRC, Hall, private
from tests.harness.toys import Spy

NAMES = ["alice", "bob", "carol", "dave"]


def with_spy(spy):
    """bob is on turn, and the spy has just been asked."""
    table = ChatTable(Spy)
    table.start(*NAMES, options="clock=1m")
    with table.editing() as state:
        state.spy = NAMES.index(spy)
    return table, table.play("alice", "add 1")


def test_the_prompt_reaches_its_seat_alone():
    _, reply = with_spy("carol")
    assert reply == "The total is 1. bob to move. Try: add 2"
    assert reply.private == {"carol": "carol to mark someone. Try: mark alice"}


def test_so_do_its_warning_and_its_timeout():
    table, _ = with_spy("dave")
    table.wait(30)
    table.play("bob", "add 1")
    assert table.wait(15).private == {"dave": "dave: 15s left to move."}
    reply = table.wait(15)
    assert reply == ""
    assert reply.private["dave"].startswith("You ran out of time, so I moved for you: mark ")


def test_so_do_its_refusals_and_everyone_elses():
    table, _ = with_spy("carol")
    for who in ("carol", "dave"):
        reply = table.refuse(who, "!mark zed")
        assert (reply, list(reply.private)) == ("", [who])


def test_its_move_is_in_its_players_log_alone():
    table, _ = with_spy("carol")
    assert table.whisper("carol", "mark dave").private == {"carol": "Noted: mark dave."}
    table.play("bob", "add 2")
    public = "1. alice: The total is 1.\n2. bob: The total is 3."
    assert table.say("carol", "!log") == table.whisper("dave", "!log").private["dave"] == public
    assert "You, in secret: mark dave" in table.whisper("carol", "!log").private["carol"]


def test_its_holder_can_ask_in_private_whose_move_it_is():
    table, _ = with_spy("carol")
    assert "carol to mark" in table.whisper("carol", "!turn").private["carol"]
    assert "mark" not in table.say("carol", "!turn")


def test_nothing_can_be_undone():
    table, _ = with_spy("carol")
    assert "secret moves" in table.refuse("alice", "!undo")


LINES = "!turn, !log, !log all, !moves, !choices, !sheet, !hand, !undo, !draw, !pause, !resume, "
LINES += "!yes, !no, !kick bob, !kick carol, !cancel, !matches, !join, add 1, add 9, mark, "
LINES += "!mark zed, ad 1, yes, whose turn is it?"
STEPS = st.one_of(
    st.tuples(st.sampled_from([*NAMES, "erin"]), st.sampled_from(LINES.split(", "))),
    st.tuples(st.just("the spy"), st.sampled_from(["mark alice", "mark zed", "mrak bob"])),
    st.tuples(st.just("time"), st.sampled_from([10, 45, 61])),
    st.tuples(st.just("restart"), st.just(5)),
)


def heard_with(spy, steps):
    """By the room, and in private by alice, who is never the spy."""
    table, reply = with_spy(spy)
    replies = [reply]
    for who, what in steps:
        if who == "time":
            replies.append(table.wait(what))
        elif who == "restart":
            table.restart(what)
        elif who == "the spy":
            replies.append(table.whisper(spy, what))
        else:
            replies += [table.say(who, what), *[table.whisper(who, what)] * (who == "alice")]
    table.close()
    return [(reply, reply.private.get("alice")) for reply in replies]


@settings(max_examples=60)
@given(st.lists(STEPS, min_size=5, max_size=25))
def test_what_others_hear_is_the_same_whoever_is_asked(steps):
    assert heard_with("bob", steps) == heard_with("carol", steps) == heard_with("dave", steps)


@pytest.fixture
def asked(tmp_path):
    """A hall with the messages of a first move waiting, and the spy's name."""
    hall = Hall(tmp_path, games={"spy": Rulebook(Spy, None)})
    hall.start("spy", NAMES)
    hall.hear("alice", "add 1")
    return hall, NAMES[hall.referee.engine.matches.read(1).state.spy]


def test_neither_a_recap_nor_a_mention_names_its_holder(asked):
    hall, spy = asked
    assert {name for message in hall.waiting() for name in message.mentions} == {"bob"}
    hall.drain()
    hall.referee.entered([IRC], recap=True)
    assert hall.drain()[IRC] == "I am back. Spy match 1: bob to move. Try: add 2"
    assert "to mark someone" in hall.last[private(spy)]


def test_the_room_is_not_told_that_it_cannot_be_delivered(asked):
    hall, spy = asked
    hall.deliver()
    (message,) = hall.waiting(private(spy))
    hall.referee.delivery.tell_room(message, "I cannot reach you.")
    assert hall.waiting() == []
