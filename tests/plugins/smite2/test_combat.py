"""Attacks, blocks, structures and the ways in which a match ends."""

import pytest

from referee import Outcome
from tests.plugins.smite2.tables import ALICE, BOB, next_round, scene, side, units


def test_a_unit_cannot_attack_on_the_turn_it_arrives():
    table = scene(hand=["Nu Wa"], bob=["Colossus"])
    table.play("alice", "play Nu Wa")
    assert "Nu Wa arrived this turn" in table.refuse("alice", "Nu Wa attack tower")
    assert "Clay Soldier arrived" in table.refuse("alice", "Clay Soldier attack Colossus")
    next_round(table)
    table.play("alice", "Nu Wa attack Colossus")


def test_an_attack_on_a_unit_is_not_blocked_or_returned_and_its_damage_stays():
    table = scene(alice=["Knight"], bob=["Colossus", "Squire"])
    reply = table.play("alice", "Knight attacks Colossus")
    assert reply.startswith("Knight hits Colossus for 4: HP 8/12.")
    table.refuse("bob", "block Squire")
    next_round(table)
    assert units(table, "alice") == ["Knight ATK 4 HP 5/5"]
    assert "HP 4/12" in table.play("alice", "attack Colossus with Knight")


def test_a_unit_attacks_once_a_turn():
    table = scene(alice=["Knight"], bob=["Grunt"])
    assert "Grunt dies" in table.play("alice", "Knight attack Grunt")
    assert "already attacked" in table.refuse("alice", "Knight attack tower")
    assert table.state.board.players[BOB].discards == ["Grunt"]


def test_with_strike_back_both_blows_land_at_once():
    table = scene(alice=["Knight"], bob=["Squire"], options="strike-back=on")
    reply = table.play("alice", "Knight attack Squire")
    assert "Squire strikes back at Knight for 2: HP 3/5. Squire dies!" in reply


def test_blockers_never_strike_back():
    table = scene(alice=["Knight"], bob=["Colossus"], options="strike-back=on")
    table.play("alice", "Knight attack tower")
    table.play("bob", "block Colossus")
    assert units(table, "alice") == ["Knight ATK 4 HP 5/5 attacked"]


def test_a_unit_cannot_attack_a_friend():
    table = scene(alice=["Knight", "Squire"], bob=["Grunt"])
    assert "The enemy has no Squire" in table.refuse("alice", "Knight attack Squire")


@pytest.mark.parametrize("word", ["tower", "structure", "Tier 2", "bob's tier 2"])
def test_the_active_structure_is_the_first_one_standing(word):
    table = scene(alice=["Knight"], fallen=1)
    assert "Tier 1 has already fallen" in table.refuse("alice", "Knight attack Tier 1")
    assert "safe while Tier 2 stands" in table.refuse("alice", "Knight attack Titan")
    assert "hits bob's Tier 2 for 4: HP 10/14" in table.play("alice", f"Knight attack {word}")


def test_blockers_absorb_in_the_order_named():
    table = scene(alice=["Knight"], bob=["Knight", "Squire"])
    assert "bob to block" in table.play("alice", "Knight attack tower")
    assert "Nothing reaches bob's Tier 1." in table.play("bob", "block Squire, Knight")
    assert units(table, "bob") == ["Knight ATK 4 HP 4/5"]


def test_a_blocker_absorbs_its_current_hp_and_the_rest_hits_the_structure():
    table = scene(alice=["Squire", "Colossus"], bob=["Knight", "Grunt"])
    table.play("alice", "Squire attack Knight; Colossus attack tower")
    reply = table.play("bob", "block Knight and Grunt")
    assert "Colossus hits bob's Tier 1 for 8: HP 2/10." in reply
    assert units(table, "bob") == []


def test_a_unit_that_has_just_arrived_can_block():
    table = scene(bob=["Squire"], hand=["Knight"])
    table.play("alice", "play Knight; end")
    table.play("bob", "Squire attack tower")
    assert "Knight blocks 2 (HP 3/5)" in table.play("alice", "block Knight")


@pytest.mark.parametrize("fallen", range(4))
def test_every_structure_can_be_defended(fallen):
    table = scene(alice=["Knight"], bob=["Knight"], fallen=fallen)
    table.play("alice", "Knight attack structure")
    assert "Nothing reaches" in table.play("bob", "block Knight")
    assert table.outcome is None


def test_several_attackers_get_one_answer():
    table = scene(alice=["Knight", "Squire", "Grunt"], bob=["Squire"])
    assert "with 6 ATK" in table.play("alice", "Knight, Squire attack tower")
    table.refuse("alice", "Grunt attack tower")
    table.refuse("alice", "end")
    assert "under attack" in table.refuse("bob", "end")
    assert "for 6: HP 4/10. alice has 1 unit ready" in table.play("bob", "no block")


def test_excess_damage_is_lost_and_attackers_that_did_not_strike_stay_ready():
    table = scene(alice=["Grunt", "Knight", "Squire", "Colossus"])
    assert "Knight and Grunt stay ready" in table.play(
        "alice", "Squire, Colossus, Knight, Grunt attack tower"
    )
    assert "Tier 1 HP 0/10 | Tier 2 HP 14/14" in side(table, "bob")
    assert "Tier 2 for 5: HP 9/14" in table.play("alice", "all attack tower")


def test_a_block_can_make_one_more_attacker_strike():
    table = scene(alice=["Colossus", "Knight", "Grunt"], bob=["Knight"])
    table.play("alice", "all attack tower")
    reply = table.play("bob", "block all")
    assert "Colossus and Knight hit bob's Tier 1 for 11: HP 0/10" in reply
    assert "Grunt stays ready" in reply


def test_a_timeout_means_no_block():
    table = scene(alice=["Knight"], bob=["Squire"], options="clock=2m")
    table.play("alice", "Knight attack tower")
    assert "for 4: HP 6/10" in table.wait(121)


def test_a_pending_block_is_on_the_sheet_and_survives_a_restart():
    table = scene(alice=["Knight", "Grunt"], bob=["Squire"])
    table.play("alice", "Knight, Grunt attack tower")
    table.restart()
    sheet = table.say("bob", "!sheet")
    assert "bob to block" in sheet
    assert "Attacking Tier 1 for 5: Knight and Grunt." in sheet
    assert len(sheet.splitlines()) == 4
    assert "for 2: HP 8/10" in table.play("bob", "block Squire")


def test_namesakes_get_tags_only_once_they_differ():
    table = scene(alice=["Squire", "Squire"], bob=["Knight"] * 3)
    assert units(table, "bob") == ["Knight ATK 4 HP 5/5 x3"]
    assert "hits Knight#1 for 2" in table.play("alice", "Squire attack Knight")
    assert units(table, "bob") == ["Knight#1 ATK 4 HP 3/5", "Knight#2/#3 ATK 4 HP 5/5 x2"]
    assert "Knight#1 or Knight#2" in table.refuse("alice", "Squire attack Knight")
    assert "Knight#1 for 2: HP 1/5" in table.play("alice", "Squire attack Knight#1")


@pytest.mark.parametrize("move", ["Colossus attack tower", "play Bombard"])
def test_destroying_a_structure_gains_a_level_and_draws_its_owner_a_card(move):
    table = scene(alice=["Colossus"], hand=["Bombard"], level=4)
    reply = table.play("alice", move)
    assert "Tier 1 falls! alice reaches level 5, bob draws 1." in reply
    assert reply.private["bob"] == "You draw Grunt."
    assert "hand 6, deck 34" in side(table, "bob")


def test_the_first_damage_to_reach_the_titan_wins():
    table = scene(alice=["Knight"], bob=["Squire"], fallen=3)
    table.play("alice", "Knight attack Titan")
    assert "alice wins" in table.play("bob", "block Squire")
    assert table.outcome == Outcome([[ALICE], [BOB]], "bob's Titan falls!")


def test_destroying_the_phoenix_is_not_yet_a_win():
    table = scene(alice=["Colossus", "Colossus", "Grunt"], fallen=2)
    table.play("alice", "all attack Phoenix")
    assert table.outcome is None
    assert "alice wins" in table.play("alice", "Grunt attack Titan")


def test_the_titan_option_gives_it_hp():
    table = scene(alice=["Knight", "Grunt"], fallen=3, options="titan=5")
    assert "Titan for 4: HP 1/5" in table.play("alice", "Knight attack Titan")
    assert "alice wins" in table.play("alice", "Grunt attack Titan")


def out_of_cards(*seats, **settings):
    table = scene(**settings)
    with table.editing() as state:
        for seat in seats:
            state.piles[seat].deck = []
    return table


def test_ten_quiet_rounds_with_empty_decks_are_a_draw():
    table = out_of_cards(ALICE, BOB)
    for _ in range(9):
        next_round(table)
    assert "Stalemate: 9 of 10" in table.say("bob", "!sheet")
    table.play("alice", "end")
    assert "a draw" in table.play("bob", "end")


def test_there_is_no_stalemate_while_a_deck_has_cards():
    table = out_of_cards(ALICE, options="stalemate=1")
    for _ in range(3):
        next_round(table)
    assert table.outcome is None


def test_a_new_lowest_hp_restarts_the_count_and_damage_after_healing_does_not():
    table = out_of_cards(ALICE, BOB, alice=["Knight"], options="stalemate=2")
    with table.editing() as state:
        state.piles[BOB].hand = ["Mortar"]
    next_round(table)
    table.play("alice", "Knight attack tower; end")
    assert "HP 10/10" in table.play("bob", "play Mortar; end")
    assert "HP 6/10" in table.play("alice", "Knight attack tower; end")
    table.play("bob", "end")
    assert "a draw" in table.play("alice", "end")
