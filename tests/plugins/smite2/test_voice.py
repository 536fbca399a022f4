"""What is read out to the room says whose it is."""

import re

import pytest

from referee.testing import ChatTable, load_cards
from smite2 import Smite2
from smite2.card_types import GameCard
from smite2.effects import (
    Damage,
    Draw,
    Summon,
    Surcharge,
    rules_text,
)
from smite2.selectors import naming_nobody, naming_players
from tests.harness import positions


def test_a_played_card_names_its_owner():
    reply = positions.board(["Hecate"]).play("alice", "play Hecate")
    assert "alice's Spells cost 1 less" in reply


@pytest.mark.parametrize("voice", [naming_players("alice", "bob"), naming_nobody()])
def test_no_card_speaks_to_the_room_as_you(voice):
    cards = load_cards(Smite2).of(GameCard).values()
    personal = [card for card in cards if re.search(r"\b[Yy]ou", card.text())]
    assert personal
    for card in personal:
        assert not re.search(r"\b[Yy]ou", card.text(voice)), card.name


@pytest.mark.parametrize(
    ("effect", "aloud"),
    [
        (Surcharge(amount=1, only="Item"), "your's Items cost 1 more."),
        (Draw(when="friend-dies"), "When a unit of {0}'s dies: {0} draws 1 card."),
        (Damage(amount=1, to="weakest-enemy"), "When played: deal 1 to your's weakest unit."),
        (Summon(token="Enemy Spy"), "When played: summon Enemy Spy."),
    ],
)
def test_a_name_is_only_text(effect, aloud):
    assert rules_text([effect], naming_players("{0}", "your")) == aloud


def test_the_goal_is_said_at_the_start_and_each_structure_as_it_comes_up():
    assert "destroy the enemy's Tier 1, Tier 2, Phoenix and Titan" in ChatTable(Smite2).start(
        "alice", "bob"
    )
    table = positions.board(bob=())
    with table.editing() as state:
        state.board.players[1].structures[0].hp = 1
    reply = table.play("alice", "Swordsman attack tower")
    assert "Tier 2 is next. After it is attacked: deal 1 to each attacking unit." in reply
