"""The hooks by which plugins are found. Entry points go in the group `referee`."""

from collections.abc import Iterable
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
