"""What a card's English is taken to mean, and what is left to the players."""

import pytest

from sccg import Sccg
from smite2 import Smite2
from tests.cards.written import batch_of, only_card, probe


def rules(kind, text):
    card, cards = probe(kind, text)
    return card.describe(cards).split(": " if kind == "equipment" else ". ", 1)[-1], card.by_hand


@pytest.mark.parametrize(
    ("kind", "text", "ours"),
    [
        ("god", "Battlecry: freeze an enemy Minion", "When played: stun a chosen enemy Minion."),
        ("god", "Charge\nDivine Shield", "Haste. Shield."),
        ("god", "Enrage: +3 Attack", "While it is damaged: it has +3 ATK."),
        ("god", "When Probe dies, draw two cards.", "When destroyed: draw 2 cards."),
        (
            "god",
            "On play: deal 2 dmg to all enemy\nMinions.",
            "When played: deal 2 to all enemy Minions.",
        ),
        ("god", 'Taunt.\n"Deal 9 damage, he said."', "Taunt."),
        (
            "god",
            "When you play this and at the end of your\nTurn, gain 1 Level.",
            "When played: gain 1 level. At the end of your turn: gain 1 level.",
        ),
        (
            "item",
            "It stays for 3 of your turns after playing it. Then discard it and draw a card.",
            "Stays for 3 more turns. When it runs out: draw 1 card.",
        ),
        (
            "item",
            "This stays for 3 of your turns. At the end of your turn, draw a card.",
            "Stays for 2 more turns. At the end of your turn: draw 1 card.",
        ),
        (
            "item",
            "Your Gods get +1 ATK and gain taunt.",
            "Give your Gods +1 ATK and give them taunt.",
        ),
        ("item", "heal a freindly god for 3", "Heal a chosen friendly God by 3."),
        ("location", "Hunter cards cost (1) less to cast.", "Hunters cost 1 less."),
        (
            "standard",
            "One enemy takes 8 damage and loses 2 SP.",
            "Standard item (1 item point) on one enemy: 8 damage, takes away 2 SP.",
        ),
        (
            "equipment",
            "50% less fire damage for Yin-Yang characters",
            "50% less fire damage for Yin-Yang characters.",
        ),
    ],
)
def test_a_wording_is_understood(kind, text, ours):
    assert rules(kind, text) == (ours, "")


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("god", "When you play this, deal 5 damage to an enemy God and 2 to all other enemies."),
        ("god", "When you play this, deal 5 damage to a God and 2 damage to all other units."),
        ("god", "When you play this, choose an enemy God."),
        ("god", "Whenever this attacks, it gets +2 ATK."),
        ("god", "Battlecry: Deal 3 damage."),
        ("god", "At the end of your turn, deal 8 damage to a random enemy."),
        ("god", "Lifesteal (damage this deals heals this)"),
        ("god", "When played, stun all enemy Gods. Your opponent may pay 2 to cancel this."),
        ("item", "Deal 3 damage to an enemy God. If you control a Mage, deal 5 instead."),
        ("item", "Choose one: draw a card. Gain 1 level."),
        ("item", "Deal 2 damage to all Mages and Hunters and stun them."),
        ("item", "Draw 2 cards, then discard a card."),
        ("item", "Don't draw a card."),
        ("god", "When you play this, your opponent discards a random card and draws a card."),
        ("item", "Each player draws a card and gains a level."),
        ("item", "Return an enemy God to your hand."),
        ("item", "Deal 1 damage to an enemy God and stun an enemy God."),
        ("standard", "Deals 5 damage to an enemy and loses 3 SP."),
        ("standard", "Restore 5 SP to one ally."),
        ("standard", "Flip a coin. Heads: one enemy takes 16 damage."),
        ("equipment", "The wearer takes 2 less damage from fire attacks."),
    ],
)
def test_a_doubtful_text_is_all_by_hand(kind, text):
    card, _ = probe(kind, text)
    assert card.by_hand == text
    assert not any(getattr(card, part, ()) for part in ("effects", "keywords", "passives"))


def test_a_sentence_that_stands_apart_is_automated_beside_one_that_is_not():
    assert rules("god", "Taunt. Scry 2. When this dies, draw a card.") == (
        "Taunt. When destroyed: draw 1 card.",
        "Scry 2.",
    )


@pytest.mark.parametrize(
    "text",
    [
        "Agni\nGod/Mage\n3ATK/5HP/7 COST\nTaunt",
        "Agni / God/Mage / 3ATK/5HP/7 COST / Taunt",
        "Agni | god | mage | cost 7 | atk 3 | hp 5 | taunt",
        "**Agni**\n*God / Mage*\n\n3 ATK / 5 HP / 7 COST\n\n> Taunt",
        "Agni (7)\nMage God, 3/5\nTaunt\n~ He burns. ~",
        "[God] Agni\nMage\n3/5, 7 mana\nTaunt",
        "Name: Agni\nType: God\nClass: Mage\nAttack: 3\nHealth: 5\nCost: 7\nText: Taunt",
        "Agni -- God (Mage)\nATK:3 HP:5 COST:7\nTaunt",
    ],
)
def test_layouts_give_one_card(text):
    card, cards = only_card(Smite2, text)
    assert (card.name, card.whole_text(cards)) == ("Agni", "God, Mage, cost 7, ATK 3 HP 5. Taunt.")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("Odd\nGod/Mage\n3ATK/7 COST\nTaunt", "no HP"),
        ("Odd\nGod/Mage\n-1ATK/2HP/1 COST", "no cost, ATK or HP"),
        ("Odd\nGod/Mage\n1ATK/2HP/-1 COST", "no cost"),
        ("Odd\nGod/Wizard\n3ATK/5HP/7 COST", "not Wizard"),
        ("Odd\nTrap, X mana\nDraw a card.", "no kind or figures"),
        ("Odd\nGod/Mage\n3ATK/500HP/7 COST", "1 to 99"),
        ("Odd\nItem / 1 Cost\n" + "Draw a card. " * 100, "1000 characters"),
        ("One\nItem / 1 Cost\nGain 1 level.", "line 1 has the same name"),
        ("Thor\nItem / 1 Cost\nGain 1 level.", "A god has the name Thor"),
    ],
)
def test_a_card_that_cannot_be_read_is_refused_alone(broken, cause):
    sound = "\nItem / 1 Cost\nDraw a card."
    batch = batch_of(Smite2, f"One{sound}\n\n{broken}\n\nTwo{sound}")
    one, odd, two = batch.read
    assert (odd.line, one.faults, two.faults) == (5, (), ())
    assert cause in odd.faults[0]
    assert not batch.cards["One"].by_hand


def test_a_super_belongs_to_the_character_that_it_names():
    stats = "Yin-Yang / Fire\nHP 20 MP 10 AP 10 SP 10 EQ 1"
    text = f"Ray\nCharacter - {stats}\n\nSuper Ray\nCharacter (Super form of Ray) | {stats}"
    assert batch_of(Sccg, text).cards["Ray"].super == "Super Ray"


GULL = "Gull / Character - Yin-Yang / Wind / HP 25 MP 12 AP 9 SP 20 EQ 1"


@pytest.mark.parametrize("bar", "/|")
def test_bars_part_the_powers_of_a_card_on_one_line(bar):
    dive, hex_ = "Dive (Wind, 6 SP): Deals 15 damage to one enemy.", "Hex (3 MP): Swap HP."
    card, _ = only_card(Sccg, f"{GULL} {bar} {dive} {bar} {hex_}")
    assert [(power.name, power.by_hand) for power in card.powers] == [
        ("Dive", ""),
        ("Hex", "Swap HP."),
    ]


def test_a_super_that_is_refused_does_not_take_its_character_with_it():
    faulty = "Super Gull\nSuper of Gull\nHP 30 MP 12 AP 12 SP 30 EQ 1"
    base, super_ = batch_of(Sccg, f"{GULL}\n\n{faulty}").read
    assert not base.faults and "no alliance" in super_.faults[0]


def test_a_row_that_a_comma_has_cut_is_refused():
    rows = [["Name", "Type", "Cost", "Text"], ["Brew", "Item", "1", "Draw a card", "then stop."]]
    assert "more cells" in batch_of(Smite2, rows).read[0].faults[0]
