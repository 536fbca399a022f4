"""The built-in commands. Each reads its arguments, and calls the engine or shows something."""

from referee.core.chat.commands import (
    cards,
    choices,
    decks,
    endings,
    help,
    learning,
    lobby,
    operators,
    records,
    status,
    tournament,
    votes,
)
from referee.core.contract.command import Command
from referee.core.contract.hooks import hookimpl

_RESERVED = """new, create, join, bot, computer, order, start, begin, rematch, again, matches, list,
leave, resign, concede, forfeit, surrender, cancel, abort, sheet, stats, board, status, turn, whose,
moves, hand, log, card, cards, decks, deck save, decks save, deck forget, deck delete, decks forget,
undo, draw, pause, resume, unpause, kick, claim, handover, free, yes, y, agree, accept, no, n,
decline, record, top, ratings, leaderboard, help, commands, games, rules, rule, more, ping"""
RESERVED = frozenset(map(str.strip, _RESERVED.split(",")))
"""The first release's names. Add none: a later command must not take a name from a plugin."""


@hookimpl
def referee_commands() -> list[Command]:
    modules = (lobby, tournament, endings, status, choices, cards, decks, votes, records, help)
    return [command for module in (*modules, learning, operators) for command in module.commands]


def built_in(name: str) -> Command:
    """Return the built-in command declared with this name, even if a plugin has taken it."""
    return next(command for command in referee_commands() if name in command.names)
