"""How units are called, in the story of a move and on the sheet."""

from collections.abc import Iterable

from referee import listing
from smite2.state import Board, Unit


def needs_tag(board: Board, unit: Unit) -> bool:
    """Return whether a same-named unit on its side differs in damage, bonuses or readiness."""
    for friend in board.players[unit.owner].units:
        if friend.card == unit.card and friend is not unit and friend.likeness() != unit.likeness():
            return True
    return False


def tagged(board: Board, unit: Unit) -> str:
    return f"{unit.card}#{unit.tag}" if needs_tag(board, unit) else unit.card


def counted(things: Iterable[str]) -> str:
    """List the things, counting those that repeat: `Thor and Clay Soldier x3`."""
    things = list(things)
    return listing([times(thing, things.count(thing)) for thing in dict.fromkeys(things)])


def times(thing: str, count: int) -> str:
    return thing if count == 1 else f"{thing} x{count}"
