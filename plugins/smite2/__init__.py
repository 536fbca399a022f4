"""The Smite 2 card game, as a Referee plugin."""

from referee import hookimpl
from smite2.game import Smite2

__all__ = ["Smite2"]


@hookimpl
def referee_games() -> list[type[Smite2]]:
    return [Smite2]
