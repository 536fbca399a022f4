"""The built-in commands. Each reads its arguments, and calls the engine or shows something."""

from referee.core.chat.commands import (
    by_hand,
    card_listings,
    club,
    decks,
    help,
    learning,
    lobby,
    operators,
    past_matches,
    pictures,
    sets,
    status,
    tournament,
    votes,
)
from referee.core.contract.command import Command
from referee.core.contract.hooks import hookimpl

AFTER_MOVES = frozenset(
    name.split()[0]
    for each in (*by_hand.commands, *sets.commands, *pictures.commands)
    for name in each.names
)
"""The commands that give way to a move of the same verb, as `!roll` does in a game of dice."""


@hookimpl
def referee_commands() -> list[Command]:
    modules = [lobby, tournament, status, card_listings, decks, sets, votes, by_hand]
    modules += [club, past_matches, pictures, help, learning, operators]
    return [command for module in modules for command in module.commands]


def built_in(name: str) -> Command:
    """Return the built-in command declared with this name, even if a plugin has taken it."""
    return next(command for command in referee_commands() if name in command.names)
