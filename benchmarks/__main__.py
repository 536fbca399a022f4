"""Runs the measures, and prints each beside its target."""

import os
import platform
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import (
    cards,
    core,
    evening,
    network,
    pairing,
    pictures,
    play,
    slow_lines,
    understanding,
)
from referee.app import logs

MEASURES = {
    "round-trip": network.round_trip,
    "move-cost": core.move_cost,
    "random-play": play.random_play,
    "conversation": core.conversation,
    "story-length": core.story_length,
    "pictures": pictures.pictures,
    "understanding": understanding.understanding,
    "cards": cards.cards,
    "many-matches": network.many_matches,
    "long-match": core.long_match,
    "lines": core.lines,
    "pairing": pairing.pairing,
    "slow-lines": slow_lines.slow_lines,
    "thinking": network.thinking,
    "idle": network.idle,
    "busy-irc": evening.busy_irc,
    "busy-matrix": evening.busy_matrix,
}


def main(
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(MEASURES))] = None,
) -> None:
    logs.configure("error")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names or MEASURES:
        # Beside the checkout, because the usual temporary folder may be in memory.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
            for figure in MEASURES[name](Path(folder)):
                print(figure, flush=True)


typer.run(main)
