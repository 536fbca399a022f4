"""The four cards that survive of the published game."""

from tests.plugins.smite2.tables import ALICE, dealt, next_round, scene, side, units


def test_nu_wa_brings_a_clay_soldier_when_played_and_at_each_turns_start():
    table = scene(hand=["Nu Wa"], level=7)
    assert "alice has 0 to spend" in table.play("alice", "play Nu Wa")
    table.play("alice", "end")
    assert units(table, "alice") == ["Nu Wa ATK 5 HP 5/5", "Clay Soldier ATK 2 HP 2/2"]
    table.play("bob", "end")
    assert units(table, "alice")[1:] == [
        "Clay Soldier#1 ATK 2 HP 2/2",
        "Clay Soldier#2 ATK 2 HP 2/2 new",
    ]
    assert "for 7: HP 3/10" in table.play("alice", "Nu Wa, Clay Soldier attack tower")


def test_the_minotaur_deals_three_that_cannot_be_blocked():
    table = scene(hand=["The Minotaur"], level=6, bob=["Knight"])
    reply = table.play("alice", "play Minotaur")
    assert "bob's Tier 1 takes 3 (HP 7/10). alice has 0 to spend" in reply
    assert units(table, "alice") == ["The Minotaur ATK 4 HP 6/6 new"]


def test_the_minotaur_can_win_the_game():
    table = scene(hand=["The Minotaur"], bob=["Colossus"], fallen=3)
    assert "alice wins" in table.play("alice", "play The Minotaur")


def test_book_of_thoth_gives_two_levels_at_the_end_of_the_second_turn_after():
    table = scene(hand=["Book of Thoth"], level=4)
    assert "alice has 0 to spend" in table.play("alice", "play Book of Thoth")
    next_round(table)
    next_round(table)
    assert "level 6" in side(table, "alice")
    assert units(table, "alice") == ["Book of Thoth through round 3"]
    table.play("alice", "end")
    assert "level 8" in side(table, "alice")
    assert units(table, "alice") == []
    assert table.state.board.players[ALICE].discards == ["Book of Thoth"]


def test_mid_lane_makes_both_players_mages_cost_one_less():
    table = dealt("40 Nu Wa", "20 Nu Wa, 20 The Minotaur", location="Mid Lane")
    for _ in range(4):
        next_round(table)
    assert "Nu Wa costs 6" in table.refuse("alice", "play Nu Wa").private["alice"]
    next_round(table)
    assert "for 6 (7 - 1)" in table.play("alice", "play Nu Wa; end")
    assert "The Minotaur 4/6 x6 for 6" in table.whisper("bob", "!hand").private["bob"]
    assert "for 6 (7 - 1)" in table.play("bob", "play Nu Wa")


def test_card_says_which_cards_are_published():
    table = dealt()
    assert "Published" in table.say("alice", "!card Nu Wa")
    assert "House-made" in table.say("alice", "!card Zeus")
