"""Keywords, durations, conditions and the other parts from which effects are composed."""

import pytest

from referee.testing import check_game, load_cards
from smite2 import Smite2
from smite2.pool import pool_of
from smite2.stats import costs, stats_of
from tests.cards.test_card_files import SAMPLES
from tests.plugins.smite2.tables import ALICE, BOB, scene


@pytest.fixture
def table_with(tmp_path):
    """Make a scene with a Probe (2/4) or a Trick that has some text, and a plain Dummy (1/5)."""

    def make(text, **setting):
        cards = [
            f"Probe / Minion/Beast / 2ATK/4HP/1 COST / {text}",
            "Dummy / Minion / 1ATK/5HP/1 COST",
        ]
        if "Trick" in setting.get("hand", ()):
            cards[0] = f"Trick / Item / Spell / 1 Cost / {text}"
        (tmp_path / "cards.txt").write_text("\n\n".join(cards))
        table = scene(cards=[tmp_path / "cards.txt"], **setting)
        assert not table._live().cards.by_hand
        with table.editing() as state:
            for unit in state.board.units():
                unit.keywords = table._live().cards[unit.card].keywords
        return table

    return make


def figures(table, seat):
    board = table.state.board
    stats = stats_of(pool_of(table._live().cards), board, board.players[seat].units)
    return [(each.atk, each.hp) for each in stats.values()]


def test_taunt_must_be_attacked_first(table_with):
    table = table_with("Taunt", alice=["Dummy"], bob=["Probe", "Dummy"])
    for target in ("tower", "bob's Dummy"):
        assert "taunt" in table.refuse("alice", f"Dummy attack {target}")
    table.play("alice", "Dummy attack Probe")


def test_stealth_hides_a_unit_until_it_attacks(table_with):
    table = table_with("Stealth", alice=["Dummy"], bob=["Probe"])
    table.refuse("alice", "Dummy attack Probe")
    table.play("alice", "end")
    table.play("bob", "Probe attack Dummy; end")
    table.play("alice", "Dummy attack Probe")


def test_haste_and_windfury_give_two_attacks_at_once(table_with):
    table = table_with("Haste. Windfury.", hand=["Probe"], bob=["Dummy"])
    table.play("alice", "play Probe; Probe attack Dummy; Probe attack Dummy")
    table.refuse("alice", "Probe attack Dummy")
    assert figures(table, BOB) == [(1, 1)]


def test_a_shield_stops_one_hit(table_with):
    table = table_with("Shield", alice=["Dummy", "Dummy"], bob=["Probe"])
    table.play("alice", "Dummy attack Probe; Dummy attack Probe")
    assert figures(table, BOB) == [(2, 3)]


def test_deathtouch_kills_and_lifesteal_mends_the_structure(table_with):
    table = table_with("Deathtouch, lifesteal", alice=["Probe"], bob=["Dummy"])
    with table.editing() as state:
        state.board.players[ALICE].structures[0].hp = 1
    table.play("alice", "Probe attack Dummy")
    assert (figures(table, BOB), table.state.board.players[ALICE].structures[0].hp) == ([], 3)


@pytest.mark.parametrize(
    ("span", "in_bobs_turn"), [("this turn", (1, 5)), ("until your next turn", (3, 7))]
)
def test_a_gain_lasts_as_long_as_it_says(table_with, span, in_bobs_turn):
    table = table_with(f"Give your units +2/+2 {span}.", alice=["Dummy"], hand=["Trick"])
    seen = [
        table.play(*line) and figures(table, ALICE)[0]
        for line in (("alice", "play Trick"), ("alice", "end"), ("bob", "end"))
    ]
    assert seen == [(3, 7), in_bobs_turn, (1, 5)]


@pytest.mark.parametrize(
    ("text", "own", "enemies"),
    [
        ("Has +1 ATK for each enemy unit.", (4, 4), [(1, 5), (1, 5)]),
        ("While there are 3 or more enemy units, this has +5 ATK.", (2, 4), [(1, 5), (1, 5)]),
        ("Battlecry: deal 1 damage to this. Enrage: +3 Attack", (5, 3), [(1, 5), (1, 5)]),
        ("Battlecry: deal 2 damage to a random enemy unit.", (2, 4), [(1, 3), (1, 5)]),
        ("Battlecry: destroy all units with 1 or less ATK.", (2, 4), []),
        ("Battlecry: take control of a random enemy unit.", (2, 4), [(1, 5)]),
        ("Battlecry: return all enemy units to hand.", (2, 4), []),
        ("Battlecry: summon a 7/7 Gift for your opponent.", (2, 4), [(1, 5), (1, 5), (7, 7)]),
        ("Your units have +3 ATK. Battlecry: silence this.", (2, 4), [(1, 5), (1, 5)]),
    ],
)
def test_what_a_played_unit_does(table_with, text, own, enemies):
    table = table_with(text, hand=["Probe"], bob=["Dummy", "Dummy"])
    table.play("alice", "play Probe")
    assert (figures(table, ALICE)[0], sorted(figures(table, BOB))) == (own, enemies)


def test_a_unit_can_affect_the_one_that_it_damages(table_with):
    table = table_with(
        "Whenever this damages a unit, stun that unit.", alice=["Probe"], bob=["Dummy"]
    )
    table.play("alice", "Probe attack Dummy; end")
    assert "stunned" in table.refuse("bob", "Dummy attack Probe")
    table.play("bob", "end")
    assert table.state.board.players[BOB].units[0].resting is None


@pytest.mark.parametrize(("damage", "cards"), [(4, 0), (5, 1)])
def test_if_that_kills_it(table_with, damage, cards):
    text = f"Deal {damage} damage to a Minion. If that kills it, draw a card."
    table = table_with(text, hand=["Trick"], bob=["Dummy"])
    table.play("alice", "play Trick on Dummy")
    assert len(table.state.piles[ALICE].hand) == cards


def test_cards_are_discarded_and_recovered(table_with):
    text = "Discard a random card. Return a random Minion from your discard pile to your hand."
    table = table_with(text, hand=["Trick", "Dummy"])
    table.play("alice", "play Trick")
    assert table.state.piles[ALICE].hand == ["Dummy"]
    assert table.state.board.players[ALICE].discards == ["Trick"]


def test_a_price_can_change_for_both_players(table_with):
    table = table_with("All Minions cost 2 more.", alice=["Probe"])
    pool, board = pool_of(table._live().cards), table.state.board
    assert [costs(pool, board, seat, ["Dummy"]) for seat in (ALICE, BOB)] == [{"Dummy": 3}] * 2


@pytest.mark.slow
def test_random_matches_with_fans_cards():
    def steer(state, prompt, rng):
        return (
            prompt.moves[-1](tuple(sorted(rng.choices(names, k=40)))) if prompt.preparing else None
        )

    names = [
        n
        for n, c in pool_of(load_cards(Smite2, SAMPLES[0])).playable.items()
        if c.origin == "custom"
    ]
    check_game(Smite2, matches=8, cards=[SAMPLES[0]], steer=steer)
