"""The kit for testing a game: a table whose tests read as chat, and a check of the contract."""

from referee.testing.checks import GameFault, check_game
from referee.testing.table import ChatTable, Reply, load_cards

__all__ = ["ChatTable", "GameFault", "Reply", "check_game", "load_cards"]
