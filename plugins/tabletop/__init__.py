"""A card table for any game, whose players apply the rules themselves, as a Referee plugin."""

from pathlib import Path

from referee import hookimpl
from tabletop import folders
from tabletop.game import Tabletop

__all__ = ["Tabletop", "referee_game_in"]


@hookimpl
def referee_games() -> list[type[Tabletop]]:
    return [Tabletop]


@hookimpl
def referee_game_in(folder: Path) -> type[Tabletop]:
    return folders.game_in(folder)


@hookimpl
def referee_write_game(folder: Path, title: str, cards: Path) -> str:
    return folders.write_game(folder, title, cards)
