"""Sets the scene for a test, with alice in seat 0 and bob in seat 1."""

from pathlib import Path

from referee.testing import ChatTable
from smite2 import Smite2
from smite2.state import Unit

FIXTURES = Path(__file__).with_name("fixtures.toml")
PLACES = "Plain, Hill, Marsh, Coast, Dune"
ALICE, BOB = 0, 1


def choosing(options="", *, seed=1, cards=(), fixtures=FIXTURES):
    """A match that waits for both decks."""
    table = ChatTable(Smite2, seed=seed, cards=[fixtures, *cards])
    table.start("alice", "bob", options=options)
    return table


def dealt(alice="40 Grunt", bob="40 Grunt", *, options="", location="Plain", **settings):
    """alice's first turn."""
    table = choosing(f'first=creator location="{location}" {options}', **settings)
    table.whisper("alice", f"deck {alice}, {PLACES}")
    table.whisper("bob", f"deck {bob}, {PLACES}")
    return table


def scene(*, alice=(), bob=(), hand=(), level=10, fallen=0, **settings):
    """alice's turn, with these ready units, this hand, and `fallen` of bob's structures down."""
    table = dealt(**settings)
    with table.editing() as state:
        state.piles[ALICE].hand = list(hand)
        state.board.players[ALICE].level = level
        for seat, names in ((ALICE, alice), (BOB, bob)):
            units = state.board.players[seat].units
            for name in names:
                tag = 1 + sum(unit.card == name for unit in units)
                units.append(Unit(name, seat, state.board.new_id(), tag))
        for structure in state.board.players[BOB].structures[:fallen]:
            structure.hp = structure.lowest_hp = 0
    return table


def side(table, player):
    """The player's line of the stat sheet."""
    lines = table.say(player, "!sheet").splitlines()
    return next(line for line in lines if line.startswith(f"{player} ("))


def units(table, player):
    """The units and items on the player's line of the stat sheet."""
    return side(table, player).split(" | ")[4:]


def next_round(table):
    """From alice's turn to her next."""
    return table.play("alice", "end") + "\n" + table.play("bob", "end")


def card_file(folder, text):
    path = folder / "cards.toml"
    path.write_text(f'game = "smite2"\n{text}', encoding="utf-8")
    return path
