"""Positions of both shipped games, with their real cards and alice to move."""

from referee.testing import ChatTable
from sccg import Sccg
from smite2 import Smite2
from smite2.state import Unit


def pick(**settings):
    table = ChatTable(Sccg, **settings)
    table.start("alice", "bob")
    return table


def opening():
    table = pick()
    table.play("alice", "pick Sonic, Tails, Knuckles, Amy, Cream")
    table.play("bob", "pick Knuckles, Eggman, Metal Sonic, Shadow, Rouge")
    return table


def fight(**settings):
    """Sonic, Tails in Power Gloves and Amy, against Knuckles, Eggman and Metal Sonic."""
    table = pick(**settings)
    table.play("alice", "pick Sonic, Tails, Amy, Shadow, Rouge")
    table.play("bob", "pick Knuckles, Eggman, Metal Sonic, Shadow, Rouge")
    table.play("alice", "Tails equip Power Gloves")
    table.play("bob", "Eggman speed-defend 1")
    return table


def deck():
    table = ChatTable(Smite2)
    table.start("alice", "bob", options='first=creator location="Mid Lane"')
    return table


def board(hand=("Nu Wa",), alice=("Swordsman",), bob=("Swordsman",)):
    """Level 7. A unit that shares its name with an earlier one has taken 1 damage."""
    table = deck()
    table.play("alice", "deck Swarm")
    table.play("bob", "deck Swarm")
    with table.editing() as state:
        state.piles[0].hand = list(hand)
        state.board.players[0].level = 7
        for seat, names in enumerate((alice, bob)):
            for at, name in enumerate(names):
                tag = names[: at + 1].count(name)
                unit = Unit(name, seat, state.board.new_id(), tag, damage=min(1, tag - 1))
                state.board.players[seat].units.append(unit)
    return table


def block():
    table = board()
    table.play("alice", "end")
    table.play("bob", "Swordsman attack tower")
    return table
