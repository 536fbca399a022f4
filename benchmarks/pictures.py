"""What a picture costs to make and to send."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.common import GAMES, Core, Figure
from referee.core.replay import recording_of
from referee.pictures.rendering import picture_of_match


def pictures(folder: Path) -> Iterator[Figure]:
    """Draw the table after each of 60 random moves. The first also loads the fonts."""
    for game in GAMES:
        core, seconds, sizes = Core(folder / game), [], []
        for live in islice(core.moments(core.start(game)), 60):
            recording = recording_of(core.referee.store, core.referee.games, live.match)
            began = time.perf_counter()
            sizes.append(len(picture_of_match(recording).content))
            seconds.append(time.perf_counter() - began)
            core.move(live)
        what, slowest = f"{game}: a picture of two players", f"slowest {max(seconds[1:]) * 1e3:.0f}"
        yield Figure(f"{what}, median", median(seconds) * 1e3, "ms", slowest, at_most=100)
        yield Figure(f"{what}, largest", max(sizes) / 1e3, "kB", at_most=100)
