"""Lists as other programs export them, sent in each way that the networks allow."""

import pytest

from tests.harness.hall import Hall

HALVES = "20 Nu Wa, 20 Archer"
PLACES = "1 Solo Lane, 1 Duo Lane, 1 Jungle, 1 Item Shop, 1 Arena"


def line_by_line(text):
    return ["deck begin", *filter(str.strip, text.splitlines()), "deck done"]


WAYS = {
    "line by line": line_by_line,
    "with tabs as spaces": lambda text: line_by_line(text.replace("\t", " ")),
    "one message": lambda text: [f"deck begin\n{text}\ndeck done"],
    "a paste between": lambda text: ["deck begin", text, "deck done"],
    "after the verb": lambda text: [f"deck\n{text}"],
    "by itself": lambda text: [text],
}


@pytest.fixture(params=WAYS.values(), ids=WAYS)
def send(request):
    """Gives all that alice is told, and the list that the referee then has."""

    def send(text):
        hall = Hall()
        hall.start("smite2")
        told = [hall.say("alice", message, private=True) for message in request.param(text)]
        is_chosen = "alice has chosen a deck" in "".join(hall.last.values())
        shown = hall.say("alice", "!deck show", private=True)
        assert not any(told[1:-1])
        notes = told[-1].partition("alice has chosen a deck")[0].strip()
        return notes, shown.removeprefix("Your deck: ").partition(".")[0], is_chosen

    return send


HEARTHSTONE = """### Zeus
# Class: Mage
# Format: Standard
# Year of the Pegasus
#
# 20x (7) Nu Wa
# 20x (1) Archer
#
AAECAf0EBMABobcC3s0Cps4C+bsDDU2KAcMBuwKVA6sEtATmBJYF7AW5/wIA==
#
# To use this deck, copy it to your clipboard and create a new deck in Hearthstone"""
COCKATRICE = """<?xml version="1.0" encoding="UTF-8"?>
<cockatrice_deck version="1">
    <deckname>Zeus</deckname>
    <zone name="main">
        <card number="20" name="Nu Wa"/>
        <card number="20" name="Archer"/>
    </zone>
    <zone name="side">
        <card number="2" name="Thor"/>
    </zone>
</cockatrice_deck>"""


@pytest.mark.parametrize(
    "text",
    [
        "# 20x (7) Nu Wa\n# 20x (1) Archer",
        HEARTHSTONE,
        "Nu Wa - 20\nArcher - 20 # cheap",
        "Nu Wa: 20 // why not?\nArcher – 20",
        "Nu Wa (20)\nArcher (x20)",
        "x20 Nu Wa\nArcher 20x",
        "20× Nu Wa\nArcher ×20",
        "20 copies of Nu Wa\n20 Archers",
        "\ufeff20\u00a0Nu\u00a0Wa\r\n20\u00a0Archer\r\n",
        "About\nName Clay\n\nDeck\n20 Nu Wa (AB1) 7\n20 Archer (AB1) 107",
        "20 Nu Wa (AB1) 7 *F*\n20 Archer (PLST) AB1-107 *E* #!Cheap",
        "20x Nu Wa (ab1) 7 [Ramp,Draw] ^Have,#37d67a^\n20x Archer (ab1) 107a [Aggro{top}]",
        "// Clay\n// 40 Maindeck\n// 20 Gods\n20 Nu Wa\n// 20 Minions\n20 Archer",
        "NAME:Clay\n20 [AB1:7] Nu Wa\n20 [AB1] Archer",
        "[metadata]\nName=Clay\n[Main]\n20 Nu Wa|AB1|1\n20 Archer|AB1",
        "Pokémon: 20\n20 Nu Wa SVI 7\n\nTrainer: 20\n20 Archer PR-SV 107 PH\n\nTotal Cards: 40",
        "# Clay\n## Gods\n- 20 Nu Wa\n\n**Minions**\n* [x] 20 [Archer](https://example.org/a)",
        "```\n20 Nu Wa\n20 Archer\n```",
        "1. 20 Nu Wa\n2) Archer x20",
        "| Card | Qty |\n|:--|--:|\n| **Nu Wa** | 20 |\n| Archer | 20 |",
        "Qty,Card,Set\n20,Nu Wa,Core\n20,Archer,Core",
        "Set;Qty;Card\nCore;20;Nu Wa\nCore;20;Archer",
        "Card\tSet\tQty\nNu Wa\tCore\t20\nArcher\tCore\t20",
        "Card Name\tCost\tCopies\nNu Wa\t7\t20\nArcher\t1\t20",
        '"Count","Tradelist Count","Name","Edition"\n"20","1","Nu Wa","a, b"\n"20","0","Archer",""',
        "#,Name,Quantity,Type\n1,Nu Wa,20.0,God\n2,Archer,20.0,Minion\n3,Thor,0,God\n,Total,40,",
        "sep=;\nMy deck;;\n;;\nQty;Card;Price\n20;Nu Wa;1,50\n20;Archer;0,10\n40;;",
        "#,Card\n20,Nu Wa\n20,Archer",
        "20,Nu Wa\n20,Archer",
        "Nu Wa;20;God\nArcher;20;Minion",
        "20\tNu Wa\tCore\n20\tArcher\tCore",
        "20,Nu Wa,AB1,7\n20,Archer,AB1,107",
        "1,Nu Wa,20\n2,Archer,20",
        "Deck: Zeus\nAuthor: alice\n20 Nu Wa\n20 Archer",
        "Deck (40)\nCards: 40\n20 Nu Wa\nDraw (20)\n20 Archer",
        "Zeus Rush 2\n20 Nu Wa\nCheap things\n20 Archer",
        "**Zeus**\n20 Nu Wa\n~~2 Thor~~\n20 Archer",
        "20. Nu Wa\n20. Archer",
        "Zeus\n====\n20 Nu Wa\n/*\n2 Thor\n*/\n20 Archer",
        COCKATRICE,
    ],
)
def test_a_layout_is_read_as_the_clean_list_is(send, text):
    assert send(text)[1:] == (HALVES, True)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("1. Zeus\n2. Thor\n38 Archer", "1 Zeus, 1 Thor, 38 Archer"),
        ("Items:\n40 Archer", "40 Archer"),
        ("Minions (40)\n40 Archer\nTotal Cards: 40", "40 Archer"),
        ("Minion\n38 Archer\nItem\n2 Meteor", "38 Archer, 2 Meteor"),
        ("40 Archer\nLocations\nSolo Lane\nDuo Lane\nJungle\nItem\nArena", f"40 Archer, {PLACES}"),
        ("40 Archer\nLocations: solo, duo, jungle, item, arena", f"40 Archer, {PLACES}"),
        (f"40 Archer\nSideboard\n2 Thor\nLocations (5)\n{PLACES}", f"40 Archer, {PLACES}"),
    ],
)
def test_numbering_and_headings_are_not_cards(send, text, cards):
    assert send(text)[1:] == (cards, True)


@pytest.mark.parametrize(
    "text",
    [
        "Deck\n40 Archer (AB1) 107\n\nSideboard\n2 Thor",
        "40 Archer\nSB: 2 Thor",
        "SB:  2 Thor\n40 Archer",
        "40 Archer\n// 2 Sideboard\n// 2 Gods\n2 Thor",
        "40 Archer\nSIDEBOARD:\nGods\n1 Thor\nMinions\n1 Unheard Of",
        "40 Archer\n2x Thor [Maybeboard{noDeck}]",
        "Count,Name,Board\n40,Archer,main\n2,Thor,sideboard",
    ],
)
def test_a_sideboard_is_left_out_and_that_is_said(send, text):
    assert send(text) == ("I left out the sideboard (2 cards).", "40 Archer", True)


@pytest.mark.parametrize(
    ("text", "left_out", "cards", "mend"),
    [
        ("20 Nu Wa\n18 Archer\n// 2 Thor", "// 2 Thor", "20 Nu Wa, 18 Archer", "not 38: add 2"),
        ("### Zeus\n39 Archer", "### Zeus", "39 Archer", "not 39: add 1"),
        ("Zeus:\n39 Archer", "Zeus:", "39 Archer", "not 39: add 1"),
        ("Name Zeus\n39 Archer", "Name Zeus", "39 Archer", "not 39: add 1"),
        ("39 Archer\n#1 Zeus", "#1 Zeus", "39 Archer", "not 39: add 1"),
    ],
)
def test_a_comment_or_a_title_is_never_a_card(send, text, left_out, cards, mend):
    told, *rest = send(text)
    assert rest == [cards, False]
    assert f'I left out "{left_out}".' in told
    assert mend in told


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("20 Nu Wa\n20 Minotuar", 'no card in "20 Minotuar". Did you mean The Minotaur?'),
        ("Qty,Card\n20,Nu Wa\n20,Minotuar", 'no card in "20,Minotuar"'),
        ("Zeuss\n40 Archer", 'no card in "Zeuss". Did you mean Zeus?'),
        ("20 Nu Wa\n20 Archer Queen", 'no card in "20 Archer Queen"'),
        ("20 Nu Wa\nArcher (AB1) 20", "may end in a count or a card's number"),
        ("1. Zeus\n2. Thor\n37. Archer\n10 Brute", "may begin with a count or a line's number"),
        ("40 Archer\n-3 Thor", '"-3 Thor" needs a count from 1 to 999'),
        ("Qty,Card\n,Nu Wa\n20,Archer", 'an empty count for 1, as in ",Nu Wa"'),
        ("Zeus\n40 Archer", 'I counted "Zeus" as a card'),
    ],
)
def test_what_is_wrong_or_unclear_is_quoted_with_its_cause(send, text, cause):
    told, _, is_chosen = send(text)
    assert cause in told
    assert "COUNT NAME" in told
    assert not is_chosen


@pytest.mark.parametrize(
    "line",
    [
        "deck 20 Nu Wa; 20 Archer",
        "deck 20 Nu Wa 20 Archer",
        "deck 20 Nu Wa and 20 Archer, please",
        'Deck: "20 Nu Wa, 20 Archer"',
        "deck [20 Nu Wa, 20 Archer]",
        "deck Nu Wa - 20, Archer - 20 # cheap",
        "deck 20,Nu Wa,20,Archer",
        "deck 20\tNu Wa, 20 | Archer",
        "deck Qty,Card,Set; 20,Nu Wa,Core; 20,Archer,Core",
        "deck # 20x (7) Nu Wa, # 20x (1) Archer",
        "deck Gods: 20 Nu Wa (AB1) 7, Minions (20), 20 Archer, Sideboard: 2 Thor, 1 Zeus",
        "deck begin, 20 Nu Wa, 20 Archer, deck done",
        "match 1: deck 20 Nu Wa, 20 Archer",
        "!deck 20 Nu Wa, 20 Archer",
        "20 Nu Wa, 20 Archer",
    ],
)
def test_a_list_on_one_line(line):
    hall = Hall()
    hall.start("smite2")
    hall.say("alice", line, private=True)
    assert "alice has chosen a deck" in "".join(hall.last.values())
    assert hall.say("alice", "!deck show", private=True) == f"Your deck: {HALVES}."
