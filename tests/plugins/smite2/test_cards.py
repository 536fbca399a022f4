"""The card pool, the checks on card files, and the card reference."""

import re
from typing import get_args

import pytest

from referee import Deck
from referee.loading.files import FileFaults
from referee.testing import ChatTable, check_game, load_cards
from smite2 import Smite2
from smite2.card_types import GameCard, God, Item, Location, Minion, Playable, Structure
from smite2.effects import Effect, Target, Trigger
from tests.harness.command import ROOT
from tests.plugins.smite2.tables import card_file

REFERENCE = (ROOT / "docs/smite2-card-format.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```", REFERENCE, re.DOTALL)


@pytest.fixture(scope="module")
def cards():
    return load_cards(Smite2)


def test_the_pool_is_broad(cards):
    assert len(cards.of(God)) >= 20
    assert len({god.role for god in cards.of(God).values()}) == 5
    assert len(cards.of(Minion)) >= 16
    assert len(cards.of(Item)) >= 16
    assert len(cards.of(Location)) >= 10
    assert len({structure.text() for structure in cards.of(Structure).values()} - {""}) == 4
    used = {type(effect) for card in cards.of(GameCard).values() for effect in card.effects}
    assert len(used) >= 11


def test_only_what_was_published_is_marked_so(cards):
    assert {card.name: card.origin for card in cards if card.origin != "house-made"} == (
        dict.fromkeys(
            ["Nu Wa", "Clay Soldier", "The Minotaur", "Book of Thoth", "Mid Lane"], "published"
        )
    )


def test_the_starter_decks_hold_every_card_and_each_has_a_first_turn_play(cards):
    decks = cards.of(Deck).values()
    assert {name for deck in decks for name in deck.cards} == {
        card.name for card in cards if isinstance(card, Playable | Location)
    }
    for deck in decks:
        assert any(getattr(cards[name], "cost", None) == 1 for name in deck.cards)


def test_everyday_phrases_with_play_are_conversation():
    table = ChatTable(Smite2)
    table.start("alice", "bob", options="first=creator")
    table.play("alice", "deck random")
    table.play("bob", "deck random")
    for word in ("nice", "the", "well", "now", "again", "more", "fair", "on", "it safe"):
        assert table.say("alice", f"play {word}").everything() == ""


def minion(*effects):
    listed = ", ".join(f"{{ {effect} }}" for effect in effects)
    return f'minion = [{{ name = "Odd", cost = 1, atk = 1, hp = 1, effects = [{listed}] }}]'


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (minion('when = "expires", do = "draw"'), r"effects\[1\].when.*never happens"),
        (minion('do = "buff", to = "self"'), "changes nothing"),
        (minion('do = "summon", token = "Nu Wa"'), "Nu Wa is not a token"),
        (minion('do = "stun", to = "enemies", only = "Mgae"'), "Mgae.*Mage"),
        (minion('do = "discount", amount = 1, only = "Token"'), "No card that this reaches"),
        (minion('when = "dies", do = "stun", to = "chosen-enemy"'), "only as a card is played"),
        (minion('when = "dies", do = "stun", to = "self"'), "is gone"),
        (minion('do = "stun", to = "attackers"'), "attackers only with"),
        (minion('do = "heal", amount = 1, to = "enemy-structure"'), "should be"),
        (minion('do = "heal", amount = 1, to = "own-structure", only = "God"'), "no class"),
        (
            minion('do = "stun", to = "chosen-enemy"', 'do = "stun", to = "chosen-friend"'),
            "one chosen target",
        ),
        ('item = [{ name = "Odd", cost = 1, effects = [{ do = "aura", atk = 1 }] }]', "stays"),
        (
            'item = [{ name = "Odd", cost = 1, effects = [{ do = "stun", to = "self" }] }]',
            "Only a unit",
        ),
        ('location = [{ name = "Odd", effects = [{ do = "draw" }] }]', "never happens"),
        (
            'location = [{ name = "Odd", effects = [{ do = "aura", atk = 1, to = "enemies" }] }]',
            "both sides",
        ),
        ('structure = [{ name = "Odd", place = 2, hp = 5 }]', "Tier 2 has place 2"),
        ('structure = [{ name = "Tier 1", place = 2, hp = 5 }]', "No structure has place 1"),
        ('structure = [{ name = "Tier 1", place = 1 }]', "its `hp`"),
        ('structure = [{ name = "Titan", place = 4, hp = 5 }]', "`titan` option"),
        ('deck = [{ name = "Odd", cards = { "Nu Wa" = 39 } }]', "not 39: add 1"),
        ('deck = [{ name = "Random", cards = { "Nu Wa" = 40 } }]', "is a move"),
    ],
)
def test_a_faulty_card_is_reported(tmp_path, text, fault):
    with pytest.raises(FileFaults, match=fault):
        load_cards(Smite2, card_file(tmp_path, text))


@pytest.fixture
def examples(tmp_path):
    paths = [tmp_path / f"example{number}.toml" for number in range(len(EXAMPLES))]
    for path, text in zip(paths, EXAMPLES, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def test_the_references_examples_load_and_play(examples):
    cards = load_cards(Smite2, *examples)
    assert f"    {cards['Agni'].describe(cards)}\n" in REFERENCE
    assert cards["Phoenix"].hp == 15
    assert "Labyrinth" in cards.of(Deck)
    check_game(Smite2, matches=3, cards=examples, options="copies=1")


def test_the_reference_has_every_word_of_the_vocabulary():
    verbs = [effect.__struct_config__.tag for effect in get_args(Effect)]
    for word in (*verbs, *get_args(Trigger), *get_args(Target)):
        assert f"`{word}`" in REFERENCE
