"""What is read out to the room says whose it is."""

import re

import pytest

from referee.testing import ChatTable, load_cards
from smite2 import Smite2
from smite2.pool import pool_of
from smite2.voice import for_anyone, for_owner
from tests.harness import positions


def test_a_played_card_names_its_owner():
    reply = positions.board(["Hecate"]).play("alice", "play Hecate")
    assert "alice's Spells cost 1 less" in reply


def test_no_card_speaks_to_the_room_as_you():
    for text in pool_of(load_cards(Smite2)).texts.values():
        for aloud in (for_owner(text, "alice", "bob"), for_anyone(text)):
            assert not re.search(r"\byou", aloud, re.IGNORECASE), aloud


@pytest.mark.parametrize(
    ("text", "aloud"),
    [
        ("Enemy Items cost 1 more.", "your's Items cost 1 more."),
        ("When a unit of yours dies: draw 1 card.", r"When a unit of \1's dies: \1 draws 1 card."),
        ("Deal 1 to the weakest enemy unit.", "Deal 1 to your's weakest unit."),
    ],
)
def test_a_name_is_only_text(text, aloud):
    assert for_owner(text, r"\1", "your") == aloud


def test_the_goal_is_said_at_the_start_and_each_structure_as_it_comes_up():
    assert "destroy the enemy's Tier 1, Tier 2, Phoenix and Titan" in ChatTable(Smite2).start(
        "alice", "bob"
    )
    table = positions.board(bob=())
    with table.editing() as state:
        state.board.players[1].structures[0].hp = 1
    reply = table.play("alice", "Swordsman attack tower")
    assert "Tier 2 is next. After it is attacked: deal 1 to each attacking unit." in reply
