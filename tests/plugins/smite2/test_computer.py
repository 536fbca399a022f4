"""What the evaluation makes a `normal` computer player do."""

from referee.testing import ChatTable
from smite2 import Smite2
from smite2.state import Unit
from tests.plugins.smite2.tables import ALICE, BOB, FIXTURES, PLACES


def against_computer(*, mine=(), theirs=(), their_hand=(), fallen=0):
    """alice's turn, against a computer player of level 9 that has nothing left to draw."""
    table = ChatTable(Smite2, cards=[FIXTURES])
    for line in ("!new smite2 first=creator location=Plain", "!bot normal", "!start"):
        table.say("alice", line)
    table.whisper("alice", f"deck 40 Grunt, {PLACES}")
    with table.editing() as state:
        state.piles[BOB].hand, state.piles[BOB].deck = list(their_hand), []
        state.board.players[BOB].level = 9
        for seat, names in ((ALICE, mine), (BOB, theirs)):
            player = state.board.players[seat]
            player.units = [Unit(name, seat, state.board.new_id(), 1) for name in names]
            for structure in player.structures[:fallen]:
                structure.hp = structure.lowest_hp = 0
    return table


def test_it_plays_its_cards_before_it_attacks_and_attacks_before_it_ends():
    table = against_computer(mine=["Knight"], theirs=["Colossus"], their_hand=["Grunt"])
    with table.editing() as state:
        state.board.players[ALICE].structures[0].hp = 50  # Or it would rather take the tower.
    reply = table.play("alice", "end")
    assert reply.index("plays Grunt") < reply.index("Colossus hits Knight") < reply.index("Round 2")


def test_it_keeps_an_item_that_would_do_it_harm():
    table = against_computer(theirs=["Grunt"], their_hand=["Quake"])
    assert "Quake" not in table.play("alice", "end")


def test_it_blocks_to_save_its_titan():
    table = against_computer(mine=["Knight"], theirs=["Squire", "Grunt"], fallen=3)
    assert "Nothing reaches" in table.play("alice", "Knight attack Titan")


def test_it_goes_for_a_titan_that_cannot_be_saved():
    table = against_computer(mine=["Knight"], theirs=["Colossus"], fallen=3)
    assert "Colossus attacks alice's Titan" in table.play("alice", "end")
