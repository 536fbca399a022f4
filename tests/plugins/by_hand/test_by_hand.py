"""Cards whose text players apply themselves, and the commands with which they do."""

import re
from pathlib import Path
from random import Random

import pytest

from referee import Refusal
from referee.core.replay import replay
from referee.testing import ChatTable
from sccg import Sccg
from smite2 import Smite2
from tests.plugins.sccg.tables import fighter
from tests.plugins.smite2.tables import ALICE, BOB, dealt

HERE = Path(__file__).parent


def sccg(options="manual=on", cards=(), alice="Sonic, Tails"):
    """alice's first turn. bob has Knuckles (HP 40 MP 10 AP 15 SP 12), and Amy in reserve."""
    table = ChatTable(Sccg, seed=1, cards=cards)
    table.start("alice", "bob", options=f"field=1 reserves=1 {options}")
    table.play("alice", f"pick {alice}")
    table.play("bob", "pick Knuckles, Amy")
    return table


def smite2(**settings):
    """alice's first turn, with a Thor of her own and one Geb of bob's."""
    table = dealt(options="manual=on", **settings)
    table.play("alice", "!adjust alice summons Thor")
    table.play("alice", "!adjust bob summons Geb")
    return table


def replayed(table):
    referee, match = table._referee, table._live().match
    return list(replay(referee.store, referee.games, match))


def logged(table):
    return [entry.said for entry in table._referee.store.log(table._live().match.id)]


@pytest.mark.parametrize(
    ("line", "field", "figure"),
    [
        ("Knuckles HP -4", "hp", 36),
        ("knuckles hp - 4", "hp", 36),
        ("bob's Knuckles HP \N{MINUS SIGN}4", "hp", 36),
        ("Knuckles HP 4", "hp", 4),
        ("Knuckles HP +4", "hp", 40),
        ("Knuckles MP -99", "mp", 0),
        ("Knuckles AP +2", "ap_change", 2),
        ("Knuckles AP 10", "ap_change", -5),
        ("Knuckles SP -2", "sp", 10),
        ("Knuckles defense 3", "defence", 3),
        ("Knuckles paralysis +2", "paralysis", 2),
    ],
)
@pytest.mark.parametrize("who", ["alice", "bob"])
def test_a_stat_is_adjusted_in_or_out_of_turn(who, line, field, figure):
    table = sccg()
    table.play(who, f"!adjust {line}")
    assert getattr(fighter(table, "bob", "Knuckles"), field) == figure


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Knuckles SP +1", "never comes back"),
        ("Knuckles HP -1.5", "whole number"),
        ("Knuckles HP -1000", "at most 999"),
        ("Shadow HP -1", "not on the field"),
        ("Knuckels HP -1", "!adjust Knuckles HP -1"),
        ("the weather", "!adjust lists them"),
    ],
)
def test_a_bad_adjustment_is_told_why(line, cause):
    assert cause in sccg().refuse("alice", f"!adjust {line}")


def test_the_rules_follow_from_an_adjustment():
    table = sccg()
    table.play("alice", "!adjust Knuckles HP 0")
    table.play("alice", "!adjust swap Knuckles for Amy")
    assert table.outcome is None
    assert "bob: !yes or !no" in table.say("alice", "!adjust Amy HP -999")
    assert "no adjustment" in table.say("bob", "!no")
    table.say("alice", "!adjust Amy HP -999")
    assert "alice wins" in table.play("bob", "!yes")
    assert replayed(table) == logged(table)


def test_only_a_by_hand_card_or_the_option_allows_adjustments():
    assert "manual=on" in sccg("").refuse("alice", "!adjust Knuckles HP -1")
    sccg("", [HERE / "sccg.toml"]).play("alice", "!adjust Knuckles HP -1")
    assert "not in a match" in sccg().refuse("carol", "!adjust Knuckles HP -1")


def test_an_adjustment_unrates_the_match_and_a_roll_does_not(hall):
    hall.settings.seed = None
    hall.start("sccg manual=on")
    for player in ("alice", "bob"):
        hall.say(player, "pick Sonic, Tails, Amy, Cream, Blaze")
    hall.say("alice", "!roll")
    assert hall.store.match(1).rated
    assert "now unrated" in hall.say("alice", "!adjust bob's Sonic HP -1")
    assert not hall.store.match(1).rated


def test_another_player_can_object_until_play_goes_on():
    table = sccg()
    before = table.state
    table.play("alice", "!adjust Knuckles HP -9")
    table.refuse("alice", "!object")
    table.refuse("alice", "!undo")
    table.play("alice", "!flip")
    table.restart()
    table.play("bob", "!object")
    assert table.state == before

    table.play("alice", "!adjust Knuckles HP -9")
    table.play("alice", "Sonic speed-defend 1")
    table.refuse("bob", "!object")
    assert replayed(table) == logged(table)


def test_a_note_is_on_the_sheet_until_it_is_taken_off():
    table = sccg()
    table.play("bob", "!note sonic: poisoned, 2 a turn")
    table.restart()
    assert "alice's Sonic: poisoned, 2 a turn" in table.say("alice", "!sheet")
    assert "at most 100" in table.refuse("bob", f"!note Sonic {'x' * 101}")
    assert "name from the sheet" in table.refuse("bob", "!note Shadow lurks")
    table.play("alice", "!note Sonic")
    assert "poisoned" not in table.say("alice", "!sheet")
    assert replayed(table) == logged(table)


def test_dice_come_from_the_seed_and_show_every_face():
    def totals(table):
        rolls = (table.play("bob", "!roll 2d3+1") for _ in range(60))
        return [int(re.search(r": (\d+)", roll)[1]) for roll in rolls]

    first = totals(sccg())
    assert first == totals(sccg())
    assert set(first) == {3, 4, 5, 6, 7}


@pytest.mark.parametrize("dice", ["0d6", "21d6", "d1", "d1001", "two dice"])
def test_impossible_dice_are_refused(dice):
    assert "dice" in sccg().refuse("alice", f"!roll {dice}").lower()


def test_anyone_can_roll_outside_a_match():
    assert re.fullmatch(r"carol rolls 1d20: \d+\.", sccg().say("carol", "!roll d20"))


def test_by_hand_text_is_read_out_kept_on_the_card_and_marked_on_the_sheet():
    table = sccg("", [HERE / "sccg.toml"], alice="Oddball, Tails")
    assert "By hand: When it dies, its killer loses 5 HP." in logged(table)[1]
    assert "By hand: Swap equipment." in table.say("bob", "!card Oddball")
    assert "by hand" in table.say("bob", "!sheet alice")
    assert "By hand: Swap equipment." in table.play("alice", "Oddball cast Swap Hats")

    table = dealt("40 Side Oracle", cards=[HERE / "smite2.toml"])
    assert "scry 2" in table.whisper("alice", "!hand").everything()
    assert "By hand: When this enters, scry 2." in table.play("alice", "play Side Oracle")
    assert "By hand: Side Oracle" in table.say("bob", "!sheet")


def test_a_computer_does_not_choose_a_by_hand_card():
    table = dealt("40 Grunt", "40 Cracked Jar", cards=[HERE / "smite2.toml"])
    table.say("bob", "!handover bot hard")
    table.say("alice", "!yes")
    table.play("alice", "end")
    assert table.state.board.turn == 3
    assert not table.state.board.players[BOB].discards


def test_a_unit_at_0_hp_dies_and_a_fallen_structure_pays_its_reward():
    table = smite2()
    table.play("alice", "!adjust Geb HP 0")
    assert table.state.board.players[BOB].discards == ["Geb"]
    table.play("alice", "!adjust bob's tower HP -99")
    assert table.state.board.players[BOB].active_structure.card == "Tier 2"
    assert table.state.board.players[ALICE].level == 2


def test_an_attack_ends_if_its_attacker_is_adjusted_away():
    table = smite2()
    table.play("alice", "!adjust Thor is ready")
    table.play("alice", "Thor attack tower")
    table.play("bob", "!adjust Thor to hand")
    assert "Thor" in table.state.piles[ALICE].hand
    table.refuse("bob", "no block")
    table.play("alice", "end")


@pytest.mark.parametrize(
    "line",
    [
        "alice draws 2",
        "peek 3",
        "shuffle",
        "Knight from hand to deck",
        "Grunt from hand to deck",
        "Knight from deck to hand",
    ],
)
def test_an_adjustment_tells_nobody_else_of_a_hidden_card(line):
    def overheard(deck):
        table = smite2(alice=deck)
        return [table.say("bob", f"!adjust {line}"), table.say("alice", f"!adjust {line}")]

    for by_bob, by_alice in map(overheard, ["40 Knight", "40 Squire"]):
        heard = [by_bob, by_alice, by_bob.private.get("bob", ""), by_alice.private.get("bob", "")]
        assert "Squire" not in str(heard)
        assert "Knight" not in str(heard[:2])


def test_its_owner_can_show_a_hand():
    assert "Knight x5" in smite2(alice="40 Knight").play("alice", "!adjust show hand")


@pytest.mark.parametrize("game", [Sccg, Smite2])
@pytest.mark.parametrize("seed", range(12))
def test_a_match_of_random_moves_and_adjustments_goes_on_and_replays(game, seed):
    rng, table, made = Random(seed), ChatTable(game, seed=seed), 0
    table.start("alice", "bob", options="manual=on")
    while table.outcome is None and (live := table._live()).match.play.entries < 100:
        prompt = live.prompts[0]
        if prompt.preparing or rng.random() < 0.5:
            scope = live.scope(prompt.seat)
            move = live.grammar.write(live.grammar.draw(prompt.moves, scope, rng), scope)
            table.play(("alice", "bob")[prompt.seat], move)
            continue
        seat, grammar = rng.randrange(2), live.rulebook.adjustments
        adjustment = grammar.draw(game.info.adjustments, live.scope(seat), rng)
        table.say(("alice", "bob")[seat], f"!adjust {grammar.write(adjustment, live.scope(seat))}")
        try:
            live.adjust(seat, adjustment)
        except Refusal:
            continue
        made += 1
        assert table.state == live.state
        if table.outcome is None and rng.random() < 0.2:
            table.play(("bob", "alice")[seat], "!object")
    assert made > 5
    assert replayed(table) == logged(table)
