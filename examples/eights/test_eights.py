import pytest
from eights import Eights, Play, cards

from referee.testing import check_game


@pytest.fixture
def table(chat_table):
    table = chat_table(Eights, "alice", "bob", "carol", options="target=70")
    with table.editing() as state:
        for seat, hand in enumerate([["7H", "8C"], ["KH", "AS", "2D"], ["10H", "3C"]]):
            state.zone("hand", seat).fill(hand)
        state.zone("pile").fill(["7S"])
        state.zone("stock").fill(["6D", "5D", "4D"])
        state.suit = "S"
    return table


@pytest.mark.parametrize(
    "typed", ["play 7H", "7h", "7 of hearts", "I play the 7 of hearts", "I'll play seven of hearts"]
)
def test_a_card_follows_rank_or_suit(table, typed):
    assert "bob to play on 7H" in table.play("alice", typed)
    assert "AS does not go on 7H" in table.refuse("bob", "play AS").private["bob"]


def test_an_eight_names_a_suit(table):
    assert "Which suit" in table.refuse("alice", "play 8C").private["alice"]
    assert "on 8C as diamonds" in table.play("alice", "diamonds")
    table.play("bob", "play 2D")


def test_the_call_is_made_out_of_turn_and_costs_the_next_player_no_time(table):
    table.play("alice", "play 7H")
    table.wait(9)
    assert table.play("alice", "last card") == "alice has one card."
    assert "9m 51s left" in table.say("bob", "!turn")
    assert table.wait(60) == ""


def test_the_call_can_be_made_with_the_card(table):
    assert "alice has one card." in table.play("alice", "play 7h, last card")


def test_a_missed_call_costs_two_cards(table):
    table.play("alice", "play 7H")
    assert table.wait(10) == "alice did not say last card, and takes 2."
    assert table.state.zone("hand", 0).names() == ["8C", "4D", "5D"]


def go_out(table):
    table.play("alice", "play 7H; last card")
    table.play("bob", "play KH")
    table.play("carol", "draw")
    return table.play("alice", "play 8C as hearts")


def test_going_out_scores_what_the_others_hold(table):
    assert "for 20 points" in go_out(table)  # Ace 1 and 2; 10, 3 and 4.


def test_a_newcomer_joins_between_deals_only(table):
    assert "in the break" in table.refuse("dave", "!join")
    go_out(table)
    assert "dave joins" in table.say("dave", "!join")
    reply = table.wait(20)
    assert "Deal 2. bob to play" in reply
    assert len(reply.private["dave"].split(", ")) == 5


def test_the_target_ends_the_match(table):
    with table.editing() as state:
        state.scores = [50, 0, 10]
    assert "alice wins" in go_out(table)
    assert table.outcome.ranks == [[0], [2], [1]]


def shed(state, prompt, rng):
    """At random, players take more cards than they play."""
    fitting = [option.value for option in cards(state, prompt.seat) if not option.refusal]
    if Play in prompt.moves and fitting:
        return Play(fitting[0], "H" if fitting[0][0] == "8" else "")
    return None


@pytest.mark.parametrize("players", [2, 8])
def test_it_keeps_the_contract(players):
    check_game(Eights, players=players, matches=4, steer=shed)
