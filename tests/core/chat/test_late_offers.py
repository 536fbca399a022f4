"""A line that is only possibly a move is offered after its writer has been silent for a while."""

import pytest

from tests.harness import positions


@pytest.fixture
def table():
    """alice has said a `no` that may be for bob's remark, or may decline to block."""
    table = positions.block()
    table.say("alice", "ouch")
    assert table.say("alice", "no").everything() == ""
    return table


def test_it_is_offered_after_ten_seconds_and_only_once(table):
    assert table.wait(9.9) == ""
    assert table.wait(0.1) == "alice: Did you mean: no block? Say yes."
    assert table.wait(30) == ""
    table.play("alice", "yes")


def test_a_yes_before_the_offer_plays_nothing(table):
    before = table.state
    table.say("alice", "yes")
    table.wait(10)
    assert table.state == before


@pytest.mark.parametrize("line", ["I mean it is a nice day", "!sheet", "block Swordsman"])
def test_anything_more_from_its_writer_withdraws_it(table, line):
    table.wait(5)
    table.say("alice", line)
    assert table.wait(30) == ""


def test_the_talk_of_others_does_not(table):
    table.say("bob", "take your time")
    assert "no block?" in table.wait(10)


def test_it_is_not_offered_once_it_is_no_longer_legal(table):
    table.say("bob", "!resign")
    assert table.outcome
    assert table.wait(10) == ""


def test_a_restart_forgets_it(table):
    table.restart()
    assert "Did you mean" not in table.wait(10)


HINTS_AT_A_CARD = [
    "{}",
    "{} I guess",
    "maybe {}",
    "{} time",
    "hmm, {}?",
    "I could play {}",
    "{} is up next",
    "guess who, it's {}",
    "say hello to {}",
    "let's see how you like {}",
    "I wonder about playing {} now",
]


def test_nothing_that_others_hear_tells_of_the_hand():
    def replies(card, line):
        table = positions.board([card])
        said = [table.say("alice", line.format("Nu Wa")), table.wait(10)]
        return said if table.state.piles[0].hand else None

    held = {line: said for line in HINTS_AT_A_CARD if (said := replies("Nu Wa", line))}
    assert any("play Nu Wa?" in late.private.get("alice", "") for _, late in held.values())
    for line, said in held.items():
        for reply in (*said, *replies("Zeus", line)):
            assert (reply, reply.private.keys() - {"alice"}) == ("", set()), line
