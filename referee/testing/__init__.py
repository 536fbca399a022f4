"""The kit for testing a game: a table whose tests read as chat, and a check of the contract.

Pytest imports this package in every project, so its parts are loaded only when asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from referee.testing.checks import GameFault, check_game
    from referee.testing.table import ChatTable, Reply, load_cards

__all__ = ["ChatTable", "GameFault", "Reply", "check_game", "load_cards"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "checks" if name in ("GameFault", "check_game") else "table"
    return getattr(import_module(f"{__name__}.{home}"), name)
