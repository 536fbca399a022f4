"""Decks, the deal and the first turn."""

from collections import Counter

import pytest

from referee.testing import ChatTable
from smite2 import Smite2
from tests.plugins.smite2.tables import ALICE, BOB, PLACES, choosing, dealt, side


def cards_of(table, seat):
    piles = table.state.piles[seat]
    return Counter(piles.hand + piles.deck)


def test_each_player_has_four_structures_in_order_and_draws_five():
    table = dealt()
    structures = "Tier 1 HP 10/10 | Tier 2 HP 14/14 | Phoenix HP 18/18 | Titan"
    assert side(table, "alice") == f"alice (level 1, hand 5, deck 35): {structures}"
    assert side(table, "bob") == f"bob (level 0, hand 5, deck 35): {structures}"


@pytest.mark.parametrize(
    "typed",
    [
        "deck 20 Nu Wa, 20 The Minotaur",
        "deck 20x Nu Wa, 20 x minotaur",
        "deck Nu Wa x20, Minotaur x20",
        "deck 19 nuwa, 20 mino, NU WA",
    ],
)
def test_a_list_is_read_in_the_usual_forms(typed):
    table = choosing()
    assert "alice has chosen a deck" in table.whisper("alice", typed)
    assert cards_of(table, ALICE) == {"Nu Wa": 20, "The Minotaur": 20}


def test_a_list_can_come_over_several_messages():
    table = choosing()
    for line in ("deck begin", "10 Nu Wa", "10x Knight, Squire x15", "5 Zap", "deck done"):
        table.whisper("alice", line)
    assert cards_of(table, ALICE) == {"Nu Wa": 10, "Knight": 10, "Squire": 15, "Zap": 5}


def test_a_saved_deck_serves_in_a_later_match():
    table = choosing()
    table.whisper("alice", "deck 25 Knight, 15 Zap")
    table.whisper("alice", "!deck save Cavalry")
    table.say("bob", "!resign")
    table.restart()
    table.start("alice", "bob")
    table.play("alice", "deck cavalry")
    assert cards_of(table, ALICE) == {"Knight": 25, "Zap": 15}


def test_a_wrong_list_is_told_all_its_faults_at_once_and_in_private():
    table = choosing("copies=10")
    reply = table.refuse("alice", "deck 30 Knight, 2 Sqiure, Imp, Hill, Hill, Marsh")
    assert reply == ""
    for fault in (
        "Did you mean Squire?",
        "Imp cannot go in a deck",
        "not 30: add 10",
        "allows 10 of a card, not 30 Knight",
        "name Hill only once",
        "5 locations or none, not 2",
    ):
        assert fault in reply.private["alice"]


@pytest.mark.parametrize(("size", "mend"), [(39, "add 1"), (41, "take out 1")])
def test_a_deck_is_exactly_forty_cards(size, mend):
    assert mend in choosing().refuse("alice", f"deck {size} Grunt").private["alice"]


def test_a_list_with_no_locations_gets_the_default_five():
    table = choosing()
    table.whisper("alice", "deck 40 Grunt")
    expected = ["Duo Lane", "Fountain", "Jungle", "Mid Lane", "Solo Lane"]
    assert sorted(table.state.piles[ALICE].locations) == expected


def test_the_prompt_names_the_starter_decks_and_one_is_chosen_by_name():
    table = ChatTable(Smite2)
    prompt = table.start("alice", "bob")
    assert all(name in prompt for name in ("Swarm", "Sorcery", "Ambush", "Bulwark"))
    assert "Swarm" not in table.whisper("alice", "deck swarm").split(".")[0]
    assert "Nu Wa" in cards_of(table, ALICE)


def test_a_timeout_chooses_a_starter_deck():
    table = choosing("clock=2m")
    reply = table.wait(121)
    assert "goes first" in reply
    assert "Your deck is" in reply.private["alice"]
    assert cards_of(table, ALICE).total() == cards_of(table, BOB).total() == 40


def test_deck_random_keeps_to_a_limit_that_no_starter_deck_does():
    table = choosing("copies=1")
    assert "allows 1 of a card" in table.refuse("alice", "deck Swarm").private["alice"]
    table.play("alice", "deck random")
    assert list(cards_of(table, ALICE).values()) == [1] * 40


def test_decks_are_shuffled_and_either_player_can_go_first():
    firsts, hands = set(), set()
    for seed in range(8):
        table = choosing(seed=seed)
        table.whisper("alice", "deck 10 Grunt, 10 Squire, 10 Knight, 10 Zap")
        table.whisper("bob", "deck 40 Grunt")
        firsts.add(table.state.board.on_turn)
        hands.add(tuple(table.state.piles[ALICE].hand))
    assert firsts == {ALICE, BOB}
    assert len(hands) > 4


def test_first_creator_goes_first_wherever_they_sit():
    for seed in range(4):
        table = ChatTable(Smite2, seed=seed)
        for player, line in [
            ("alice", "!new smite2 first=creator"),
            ("bob", "!join"),
            ("alice", "!order bob alice"),
            ("alice", "!start"),
            ("alice", "deck random"),
        ]:
            table.say(player, line)
        assert "alice goes first" in table.play("bob", "deck random")


def test_both_players_are_sent_their_opening_hands():
    table = choosing("first=creator location=Plain")
    table.whisper("alice", f"deck 40 Grunt, {PLACES}")
    reply = table.whisper("bob", f"deck 40 Knight, {PLACES}")
    assert "to spend: Grunt 1/1 x5 for 1" in reply.private["alice"]
    assert reply.private["bob"] == f"{reply}\nYour hand: Knight 4/5 x5 for 5"


def test_there_is_no_mulligan_unless_it_is_switched_on():
    assert "Play Phase" in dealt().refuse("alice", "mulligan")


def test_a_mulligan_is_one_full_redraw():
    table = dealt("8 Grunt, 8 Squire, 8 Knight, 8 Zap, 8 Quake", options="mulligan=on")
    before, cards = table.state.piles[ALICE].hand, cards_of(table, ALICE)
    assert "keep or mulligan" in table.refuse("alice", "end")
    assert "Your hand" in table.play("alice", "mulligan").private["alice"]
    table.refuse("alice", "mulligan")
    assert "Round 1: alice reaches level 1" in table.play("bob", "keep")
    hand = table.state.piles[ALICE].hand
    assert len(hand) == 5
    assert hand != before
    assert cards_of(table, ALICE) == cards


def test_a_timeout_keeps_the_hand():
    table = dealt(options="mulligan=on clock=2m")
    assert "alice keeps" in table.wait(121)


def test_the_first_player_turns_over_a_location_and_the_second_draws():
    table = choosing("first=creator")
    table.whisper("alice", f"deck 40 Grunt, {PLACES}")
    reply = table.whisper("bob", "deck 40 Grunt")
    location = table.state.board.location
    assert location.card in PLACES.split(", ")
    assert f"alice turns over {location.card}" in reply
    assert "hand 5, deck 35" in side(table, "alice")
    table.play("alice", "end")
    assert "hand 6, deck 34" in side(table, "bob")


def test_a_fixed_location_replaces_one_of_five_that_lack_it():
    state = dealt(location="Mid Lane").state
    assert state.board.location.card == "Mid Lane"
    assert len(set(state.piles[ALICE].locations) & set(PLACES.split(", "))) == 4


def test_the_location_option_must_name_a_location():
    with pytest.raises(AssertionError, match="Nu Wa is not a location"):
        choosing('location="Nu Wa"')
