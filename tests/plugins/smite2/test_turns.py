"""Levels, costs, the order of a turn, items and locations."""

import pytest

from tests.plugins.smite2.tables import ALICE, BOB, card_file, dealt, next_round, scene, side, units


def test_each_turn_brings_a_level_and_a_card_and_a_hand_has_no_limit():
    table = dealt()
    assert "Round 1: bob reaches level 1 and draws" in table.play("alice", "end")
    assert "Round 2: alice reaches level 2 and draws" in table.play("bob", "end")
    for _ in range(10):
        next_round(table)
    assert "level 12, hand 16, deck 24" in side(table, "alice")


def test_the_hand_comes_with_each_turn_and_begins_with_what_is_affordable():
    table = scene(hand=["Knight", "Squire", "Zap"], level=1, bob=["Grunt"])
    table.play("alice", "end")
    assert (
        table.play("bob", "end")
        .private["alice"]
        .startswith(
            "Your hand can play, with 2 to spend: Grunt 1/1 for 1 | Squire 2/3 for 2 | "
            "Zap for 2 - Deal 3 to a chosen enemy unit. | Not now: Knight 4/5 for 5"
        )
    )


def test_a_turn_runs_level_then_draw_then_effects_from_the_oldest_card(tmp_path):
    cards = """
    [[minion]]
    name = "Elder"
    cost = 1
    atk = 1
    hp = 1
    effects = [{ when = "turn-start", do = "level-up" }]
    [[minion]]
    name = "Child"
    cost = 1
    atk = 1
    hp = 1
    effects = [{ when = "turn-start", do = "draw" }]
    [[item]]
    name = "Bell"
    cost = 0
    stays = "forever"
    effects = [
      { when = "turn-start", do = "summon", token = "Imp" },
      { when = "turn-end", do = "damage", amount = 1, to = "enemy-structure" },
    ]
    """
    table = scene(hand=["Child", "Bell", "Elder"], level=2, cards=[card_file(tmp_path, cards)])
    table.play("alice", "play Elder; play Bell; play Child")
    assert table.play("alice", "end").startswith("Bell: bob's Tier 1 takes 1 (HP 9/10). Round 1")
    assert table.play("bob", "end").startswith(
        "Round 2: alice reaches level 3 and draws. Elder: alice reaches level 4. "
        "Bell: alice gets Imp (1/1). Child: alice draws 1."
    )


@pytest.mark.parametrize("attack", ["Knight attack Colossus", "Knight attack tower"])
def test_no_card_is_played_after_the_first_attack(attack):
    table = scene(alice=["Knight"], bob=["Colossus"], hand=["Grunt"])
    table.play("alice", attack)
    table.say("bob", "no block")
    assert "ended your Play Phase" in table.refuse("alice", "play Grunt").private["alice"]


def test_no_card_is_played_on_the_other_players_turn():
    assert "not your move" in dealt().refuse("bob", "play Grunt").private["bob"]


def test_a_timeout_ends_the_turn():
    assert "bob reaches level 1" in dealt(options="clock=2m").wait(121)


def test_the_level_never_passes_twenty():
    table = scene(hand=["Lesson"], level=18)
    assert "alice reaches level 20" in table.play("alice", "play Lesson")
    assert "alice stays at level 20" in next_round(table)


def test_a_turns_costs_add_up_to_at_most_the_level():
    table = scene(hand=["Grunt", "Grunt", "Knight", "Squire"], level=8)
    assert "alice has 0 to spend" in table.play("alice", "play Grunt; play Knight; play Squire")
    refusal = table.refuse("alice", "play Grunt").private["alice"]
    assert "Grunt costs 1, and you have 0 to spend at level 8" in refusal
    assert "alice has 9 to spend" in next_round(table)


def test_a_level_gained_in_the_play_phase_can_be_spent_at_once():
    table = scene(hand=["Lesson", "Knight"], level=3)
    table.refuse("alice", "play Knight")
    assert "alice has 5 to spend" in table.play("alice", "play Lesson")
    table.play("alice", "play Knight")


def test_a_cost_never_goes_below_zero():
    table = scene(hand=["Apprentice"], level=1, location="Mid Lane")
    assert "alice has 1 to spend" in table.play("alice", "play Apprentice")


def test_a_draw_from_an_empty_deck_is_skipped():
    table = dealt()
    with table.editing() as state:
        state.piles[BOB].deck = []
    assert "has no card to draw" in table.play("alice", "end")
    assert "hand 5, deck 0" in side(table, "bob")


def test_a_card_must_be_in_the_hand():
    refusal = scene(hand=["Grunt"]).refuse("alice", "play Knight").private["alice"]
    assert refusal == "Knight is not in your hand. You can choose Grunt."


def test_a_side_holds_twenty_units():
    table = scene(alice=["Grunt"] * 19, hand=["Nu Wa", "Grunt", "Lesson"])
    assert "no room for Clay Soldier" in table.play("alice", "play Nu Wa")
    assert "it holds 20 units" in table.refuse("alice", "play Grunt").private["alice"]
    table.play("alice", "play Lesson")


def test_the_board_option_sets_the_limit():
    table = scene(alice=["Grunt"], hand=["Grunt", "Grunt"], options="board=2")
    table.play("alice", "play Grunt")
    table.refuse("alice", "play Grunt")


def test_an_item_is_discarded_at_once():
    table = scene(hand=["Zap"], bob=["Knight"])
    assert "Knight takes 3 (HP 2/5)" in table.play("alice", "cast Zap on Knight")
    assert units(table, "alice") == []
    assert table.state.board.players[ALICE].discards == ["Zap"]


def test_an_item_needs_its_target_and_an_only_target_can_be_left_out():
    refusal = scene(hand=["Zap"]).refuse("alice", "play Zap").private["alice"]
    assert "Zap needs a chosen enemy unit" in refusal

    table = scene(hand=["Zap", "Zap"], alice=["Squire"], bob=["Grunt", "Knight"])
    assert "Grunt or Knight" in table.refuse("alice", "play Zap").private["alice"]
    assert "chosen enemy unit" in table.refuse("alice", "play Zap on Squire").private["alice"]
    table.play("alice", "play Zap on Grunt")
    assert "Knight takes 3 (HP 2/5)" in table.play("alice", "play Zap")


def test_a_new_location_sends_the_old_one_back_to_its_own_owner():
    table = dealt(bob="40 Wander")
    table.play("alice", "end")
    top = table.state.piles[BOB].locations[-1]
    assert f"bob turns over {top}" in table.play("bob", "play Wander")
    assert f"Location: {top} (bob's)" in table.say("bob", "!sheet")
    assert [len(piles.locations) for piles in table.state.piles] == [5, 4]
    assert "Plain" in table.state.piles[ALICE].locations


def test_the_new_location_is_drawn_before_the_old_one_is_shuffled_back():
    table = scene(hand=["Wander"] * 25)
    seen = ["Plain"]
    for _ in range(25):
        table.play("alice", "play Wander")
        assert table.state.board.location.card != seen[-1]
        seen.append(table.state.board.location.card)
    assert len(set(seen)) == 5


def test_playing_ones_own_card_can_be_undone_but_a_draw_cannot():
    table = scene(hand=["Knight"])
    table.play("alice", "play Knight")
    table.say("alice", "!undo")
    table.say("bob", "!yes")
    assert table.state.piles[ALICE].hand == ["Knight"]

    table.play("alice", "end")
    table.say("alice", "!undo")
    table.say("bob", "!yes")
    assert table.state.board.on_turn == BOB
