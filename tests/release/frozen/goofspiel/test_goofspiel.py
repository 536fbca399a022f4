import pytest
from goofspiel import Goofspiel

from referee.testing import check_game


@pytest.fixture
def table(chat_table):
    return chat_table(Goofspiel, "alice", "bob", options="cards=2")


def test_the_higher_bid_wins_the_prize(table):
    prize = table.state.prizes[0]
    table.whisper("bob", "bid 1")
    assert f"alice wins the {prize}" in table.whisper("alice", "bid 2")


def test_tied_bids_win_nothing(table):
    for card in "12":
        table.whisper("alice", f"bid {card}")
        reply = table.whisper("bob", f"bid {card}")
    assert "a draw" in reply


def test_the_room_hears_the_same_whatever_is_bid(chat_table):
    def heard(card):
        table = chat_table(Goofspiel, "alice", "bob")
        return [table.whisper("alice", f"bid {card}"), table.say("bob", "!sheet")]

    assert heard(1) == heard(7)


def test_a_refusal_goes_privately(table):
    reply = table.refuse("alice", "bid 3")
    assert reply == ""
    assert "You do not hold 3" in reply.private["alice"]


@pytest.mark.parametrize("players", [2, 5])
def test_it_keeps_the_contract(players):
    check_game(Goofspiel, players=players)
