"""The SoaH City Card Game, as a Referee plugin."""

from referee import hookimpl
from sccg.game import Sccg

__all__ = ["Sccg"]


@hookimpl
def referee_games() -> list[type[Sccg]]:
    return [Sccg]
