"""The hooks by which plugins are found. Entry points go in the group `referee`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pluggy

from referee.core.contract.command import Command
from referee.core.contract.game import AnyGame
from referee.core.contract.results import Result

hookimpl = pluggy.HookimplMarker("referee")
_hookspec = pluggy.HookspecMarker("referee")


@_hookspec
def referee_games() -> Iterable[type[AnyGame]]:
    """Contribute games."""
    return ()


@_hookspec(firstresult=True)
def referee_game_in(folder: Path) -> type[AnyGame] | None:
    """Contribute the game that a folder with a `game.toml` describes, or raise `FileFaults`."""


@_hookspec(firstresult=True)
def referee_write_game(folder: Path, title: str, cards: Path) -> str | None:
    """Write such a folder for a file of cards, and return what was understood of them."""


@_hookspec
def referee_transports() -> Iterable[type[Any]]:
    """Contribute kinds of network, as subclasses of `NetworkSettings`."""
    return ()


@_hookspec
def referee_commands() -> Iterable[Command]:
    """Contribute chat commands."""
    return ()


@_hookspec
def referee_match_finished(result: Result) -> None:
    """React to a match's result. This hook is called once the match has ended and is saved."""
