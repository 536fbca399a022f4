"""Poison, timed bonuses, chance, and effects on both the user and the target."""

import pytest

from referee.testing import ChatTable, check_game
from sccg import Sccg
from tests.cards.test_card_files import SAMPLES
from tests.plugins.sccg.tables import fighter, rig

FORM = "Character - Yin-Yang / Metal\nHP 40 MP 10 AP 10 SP 10 EQ 2"


@pytest.fixture
def duel(tmp_path):
    """Make round 2 of alice's Champ, whose power Zap has some text, against bob's Foe."""

    def make(power, own_note="", foes_note="", seed=1):
        hero = f"Champ\n{FORM}\nZap (Fire, 1 MP): {power}\nNote: {own_note}"
        (tmp_path / "cards.txt").write_text(f"{hero}\n\nFoe\n{FORM}\nNote: {foes_note}")
        table = ChatTable(Sccg, seed=seed, cards=[tmp_path / "cards.txt"])
        table.start("alice", "bob", options="field=1 reserves=0")
        assert not table._live().cards.by_hand
        table.play("alice", "pick Champ")
        table.play("bob", "pick Foe")
        with table.editing() as state:
            state.round, state.moves_left = 2, 3
        return table

    return make


def foe(table):
    return fighter(table, "bob", "Foe")


@pytest.mark.parametrize(("note", "hps"), [("", [37, 34, 34]), ("Immune to poison.", [40] * 3)])
def test_poison_bites_as_each_of_its_victims_turns_starts(duel, note, hps):
    table, seen = duel("Poison one enemy for 3 damage a turn for 2 turns.", foes_note=note), []
    table.play("alice", "Champ cast Zap")
    for _ in range(3):
        table.play("alice", "end")
        seen.append(foe(table).hp)
        table.play("bob", "end")
    assert seen == hps


def test_a_timed_bonus_wears_off(duel):
    table = duel("Champ gets +5 AP this turn.")
    table.play("alice", "Champ cast Zap; Champ attack Foe; end")
    table.play("bob", "end")
    table.play("alice", "Champ attack Foe")
    assert foe(table).hp == 40 - 15 - 10


def test_a_chance_goes_both_ways_and_cannot_be_undone(duel):
    results = set()
    for seed in range(8):
        table = duel("Deal 5 damage to one enemy, with a 50% chance to paralyse it.", seed=seed)
        table.play("alice", "Champ cast Zap")
        results.add((foe(table).hp, foe(table).paralysis))
        assert table._live().match.play.undo is None
    assert results == {(35, 0), (35, 1)}


def test_one_power_affects_its_target_and_its_user(duel):
    table = duel("Deal 5 damage to one enemy and Champ recovers 4 HP.")
    rig(table, "alice", "Champ", hp=20)
    table.play("alice", "Champ cast Zap")
    assert (fighter(table, "alice", "Champ").hp, foe(table).hp) == (24, 35)


@pytest.mark.parametrize(
    ("power", "note", "hp", "damage"),
    [
        ("Deals 5 damage, or 9 if the target is below half HP.", "", 20, 5),
        ("Deals 5 damage, or 9 if the target is below half HP.", "", 19, 9),
        ("Deals 5 damage, or 9 if it is Metal class.", "", 40, 9),
        ("Deals 5 damage, or 9 if it is Dark Collective.", "", 40, 5),
        ("Deals 5 damage.", "Champ's fire powers deal 2 more damage.", 40, 7),
        ("Deals 5 damage.", "Champ's water powers deal 2 more damage.", 40, 5),
    ],
)
def test_what_a_hit_comes_to(duel, power, note, hp, damage):
    table = duel(power, note)
    rig(table, "bob", "Foe", hp=hp)
    table.play("alice", "Champ cast Zap")
    assert foe(table).hp == hp - damage


def test_a_shield_can_take_an_amount_off_each_hit(duel):
    table = duel("Champ takes 3 less damage from each hit until your next turn.")
    table.play("alice", "Champ cast Zap; end")
    table.play("bob", "Foe attack Champ; Foe attack Champ")
    assert fighter(table, "alice", "Champ").hp == 40 - 2 * 7


@pytest.mark.slow
def test_random_matches_with_fans_cards():
    check_game(Sccg, matches=8, cards=[SAMPLES[1]])
