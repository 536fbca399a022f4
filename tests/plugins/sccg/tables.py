"""Tables that are ready to play, and ways to look at them and rig them."""

from pathlib import Path

from referee.testing import ChatTable
from sccg import Sccg

FIXTURES = Path(__file__).with_name("fixtures.toml")
NAMES = ("alice", "bob", "carol", "dave")
TEAMS = {"alice": "red", "bob": "blue", "carol": "red", "dave": "blue"}
ROSTER = "Runner, Wall, Medic, Spare, Buddy"


def picking(players=2, options="", teams=None):
    table = ChatTable(Sccg, seed=1, cards=[FIXTURES])
    table.start(*NAMES[:players], options=options, teams=teams or {})
    return table


def round_one(*rosters, options="", teams=None):
    rosters = rosters or (ROSTER, ROSTER)
    table = picking(len(rosters), options, teams)
    for name, roster in zip(NAMES, rosters, strict=False):
        table.play(name, f"pick {roster}")
    return table


def round_two(*rosters, options="", teams=None):
    """alice has three moves, and nobody has done anything yet."""
    table = round_one(*rosters, options=options, teams=teams)
    with table.editing() as state:
        state.round, state.moves_left = 2, 3
    return table


def singles(*characters, options="", teams=None):
    """Round two, with one character each and no reserves."""
    return round_two(*characters, options=f"field=1 reserves=0 {options}", teams=teams)


def player(table, name):
    return table.state.players[NAMES.index(name)]


def fighter(table, name, character):
    return _fielded(table.state, name, character)


def rig(table, name, /, *characters, **stats):
    with table.editing() as state:
        for character in characters:
            for stat, value in stats.items():
                setattr(_fielded(state, name, character), stat, value)


def _fielded(state, name, character):
    return next(f for f in state.players[NAMES.index(name)].field if f.character == character)
